"""Hold numbers to the readings that a lock gives them."""
