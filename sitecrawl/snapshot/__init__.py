"""The SQLite file that holds the frontier and everything the files are made from."""
