"""The SQL behind a store. Nothing here sorts text in the database, so no collation matters."""
