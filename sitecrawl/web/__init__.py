"""The standards, as pure functions: no network, disk or clock."""
