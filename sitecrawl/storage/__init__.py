"""An output folder, on this machine or behind fsspec. SQLite is only ever opened on local disk."""
