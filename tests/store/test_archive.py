import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import make_url, text

from bocajarro_assets.backup.kept_rows import kept_tables
from bocajarro_assets.errors import BocajarroError
from bocajarro_assets.settings import Settings
from bocajarro_assets.store import schema
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.tables import metadata


def test_migrations_build_exactly_the_declared_tables(archive):
    kept_tables()  # Imports every feature's tables.
    with archive.read() as connection:
        context = MigrationContext.configure(
            connection, opts={"version_table": schema.VERSION_TABLE}
        )
        assert compare_metadata(context, metadata) == []
        assert schema.stored_revision(connection) == schema.REVISION


def test_an_archive_from_a_later_release_is_refused(archive):
    with archive.write() as connection:
        connection.execute(text(f"UPDATE {schema.VERSION_TABLE} SET version_num = '9999'"))
    with pytest.raises(BocajarroError, match="Upgrade Bocajarro"):
        Archive(archive.settings)


def test_a_lock_has_one_holder_at_a_time(archive):
    with Archive(archive.settings) as other:
        with archive.lock("2024-077"):
            with other.lock("2024-077", wait=False) as taken:
                assert not taken
            with other.lock("2024-078", wait=False) as taken:
                assert taken
        with other.lock("2024-077", wait=False) as taken:
            assert taken


@pytest.mark.parametrize(
    ("login", "options", "password"),
    [
        ("ana:secreto", "", "secreto"),
        ("ana:secreto@oculto", "", "secreto@oculto"),
        ("ana:secreto%40oculto", "", "secreto@oculto"),
        ("ana:secreto/oculto?#:%", "?sslmode=disable", "secreto/oculto?#:%"),
        ("ana", "?password=secreto", "secreto"),
        ("ana", "?sslmode=disable&password=secreto@oculto", "secreto@oculto"),
    ],
)
def test_an_unreachable_server_is_named_without_its_password(tmp_path, login, options, password):
    settings = Settings(
        home=tmp_path, database_url=f"postgresql://{login}@127.0.0.1:1/boc{options}"
    )
    with pytest.raises(BocajarroError, match="Can't open the archive") as raised:
        Archive(settings)
    assert "postgresql://ana@127.0.0.1:1/boc:" in str(raised.value)
    assert "secreto" not in str(raised.value) and "oculto" not in str(raised.value)
    again = make_url(Settings(database_url=settings.database_url).database_url)
    assert (again.password or again.query["password"]) == password
