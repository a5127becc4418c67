"""What the other numbers of a report show about each one."""
