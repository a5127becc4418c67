"""Tables of recomputed numbers, shared by `metrics`, the review and the write-up."""
