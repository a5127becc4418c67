# always_run: a commit that only deletes a file passes no file names, and would skip the hook.
# verbose: a hook that passes would otherwise hide its warnings.
- id: metricaudit
  name: metricaudit
  description: Block wrong numbers in a report. What it still lacks is only a warning.
  entry: metricaudit check --changed --draft
  language: python
  require_serial: true
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: metricaudit-strict
  name: metricaudit (strict)
  description: Block wrong numbers in a report, and a report that fails the checklist.
  entry: metricaudit check --changed
  language: python
  require_serial: true
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
