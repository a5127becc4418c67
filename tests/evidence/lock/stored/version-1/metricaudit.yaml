version: 1
task: binary
classes: {0: legitimate, 1: fraud}
threshold: 0.5
baseline: majority
predictions: [{file: test.csv, model: Forest}]
reports: [report.md]
claims: [{metric: mcc, value: 0.656}]
