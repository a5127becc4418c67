version: 1
rules:
  missing-baseline: warning
  missing-error-analysis: off
  required-metrics: {severity: note, metrics: [npv]}
