"""Class labels: how they are spelled, which classes there are, and whose each score is."""
