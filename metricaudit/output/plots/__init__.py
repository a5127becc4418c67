"""The plots of a review and of a write-up."""
