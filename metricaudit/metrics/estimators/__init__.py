"""How each metric is computed: a tally of the rows, and a formula on it."""
