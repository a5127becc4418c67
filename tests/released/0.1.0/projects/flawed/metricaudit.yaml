version: 1
task: binary
positive: 1
classes: {0: other, 1: eight}
primary: {metric: accuracy, reason: It is the usual one.}
threshold: 0.5
split: {name: test, method: stratified}
columns: {id: id}
predictions:
  - {model: Logistic regression, file: results/test.csv}
reports: [report.md]
