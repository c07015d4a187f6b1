import pytest

from bocajarro_assets.errors import UsageError
from bocajarro_assets.settings import load_settings


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"MIRROR": ""}, "accepted only with BOCAJARRO_MIRROR"),
        ({"RATE": "2,5"}, "BOCAJARRO_RATE: "),
        ({"RATE": "inf"}, "BOCAJARRO_RATE: "),
        ({"MIRROR": "127.0.0.1:8000"}, "must be an origin"),
        ({"DATABASE_URL": "mysql://ana:secreto@127.0.0.1/boc"}, "must start with postgresql://"),
    ],
)
def test_a_wrong_setting_is_named(monkeypatch, variables, message):
    for name, value in variables.items():
        monkeypatch.setenv(f"BOCAJARRO_{name}", value)
    with pytest.raises(UsageError, match=message) as raised:
        load_settings()
    assert "secreto" not in str(raised.value)


def test_settings_survive_the_trip_to_a_child_process(monkeypatch):
    monkeypatch.setenv("BOCAJARRO_DATABASE_URL", " postgres://127.0.0.1/boc ")
    settings = load_settings()
    assert settings.database_url == "postgresql+psycopg2://127.0.0.1/boc"
    for name, value in settings.environment().items():
        monkeypatch.setenv(name, value)
    assert load_settings() == settings
