"""A report's numbers as it lays them out, for the checks that need only the report."""
