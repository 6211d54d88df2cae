"""What people see on standard error."""
