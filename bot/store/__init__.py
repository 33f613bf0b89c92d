"""Tables, queries and migrations, in SQL that SQLite and PostgreSQL both take."""
