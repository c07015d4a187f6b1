"""The archive database: tables, migrations, pages and the ledger."""
