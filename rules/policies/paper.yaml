# For research papers: the checks on numbers, comparisons and leakage, without the advice on what a
# report should hold. Each field has its own customs for that.
version: 1
rules:
  accuracy-on-imbalanced: off
  incomplete-detection-metrics: off
  incomplete-regression-metrics: off
  majority-dominated-average: off
  metric-ignores-cost: off
  miscalibrated: off
  missing-baseline: off
  missing-class-distribution: off
  missing-confusion-matrix: off
  missing-error-analysis: off
  missing-per-class-table: off
  missing-primary-metric: off
  missing-ranking-metric: off
  missing-spread: off
  missing-test-setup: off
  missing-threshold: off
  one-sided-metric: off
  outlier-errors: off
  roc-auc-on-imbalanced: off
  unexplained-choice: off
  unnamed-variant: off
