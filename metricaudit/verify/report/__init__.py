"""Hold a report against itself: its averages, differences, bold cells and repeated results."""
