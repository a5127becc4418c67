# Drafted by `metricaudit init`. Correct what is wrong, then run `metricaudit check`.
version: 1
task: multiclass
split: test

# Your choice. Consider accuracy: no class is rare, and the largest class is 50% of the data.
# primary: {metric: accuracy, reason: ""}  # and say why
# baseline: majority  # or the name of a model below

predictions:
  - file: test.csv
    columns: {truth: y_true, prediction: y_pred}

reports:
  - report.md
