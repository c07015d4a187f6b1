"""Runs migrations on the connection, and in the transaction, that `schema.upgrade` passes."""

from alembic import context

from bocajarro_assets.store.schema import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
