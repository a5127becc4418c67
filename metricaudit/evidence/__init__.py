"""What a claim is held against: the value of a reading, or why there is none."""
