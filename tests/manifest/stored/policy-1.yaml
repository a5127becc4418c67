# Frozen: every later release must read this file as it is. Add a new file rather than edit it.
version: 1
allow_waivers: false
rules:
  missing-confusion-matrix: error
  outlier-errors: off
  required-metrics: {severity: warning, metrics: [recall, specificity]}
