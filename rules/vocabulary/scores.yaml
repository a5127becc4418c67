# Files of per-example scores. Case, spaces, hyphens and underscores in a header do not matter.

# In a score's name, these say nothing beyond its metric.
fillers: [score, scores, mean, avg, average, value, rate, mm, "%", "↑", "↓"]
