# House rules for reports on screening tests, where a missed case costs more than a false alarm.
# Use it with `metricaudit check --policy medical-screening.yaml`.
version: 1

# A finding is mended or explained to the supervisor, and not silenced in the report.
allow_waivers: false

rules:
  # Sensitivity and specificity say what the test does to patients. The predictive values say what
  # a result means at this prevalence.
  required-metrics:
    with_interval: [recall, specificity]
    metrics: [precision, npv]
  # The disease is rare, so even a large test set holds few cases.
  missing-spread: {min_examples: 10000}
  # A clinician reads a score as a risk.
  miscalibrated: error
  # Predictive values from an enriched test set do not hold in the clinic.
  resampled-test-set: error
  metric-ignores-cost: error
  suspicious-threshold: error
  missing-test-setup: error
  missing-confusion-matrix: warning
  missing-error-analysis: warning
