version: 1
task: binary
positive: 1
classes: {0: benign, 1: malignant}
primary:
  metric: f1
  variant: macro
  reason: A missed cancer and a needless biopsy both do harm.
  decided: before_training
threshold: {value: 0.5, chosen_on: default}
split:
  name: test
  method: stratified
  seed: 0
  uses: 1
  train: {file: results/train.csv}
baseline: majority
columns: {truth: malignant, id: id}
predictions:
  - {model: Logistic regression, file: results/test.csv, columns: {score: logistic}}
  - {model: Decision tree, file: results/test.csv, columns: {score: tree}}
reports: [report.md]
