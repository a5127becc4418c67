"""Which metric each figure of a sentence is the value of."""
