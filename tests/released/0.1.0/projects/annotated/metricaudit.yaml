version: 1
extends: house.yaml
task: binary
classes: {0: legitimate, 1: fraud}
threshold: 0.5
columns: {count: n}
predictions:
  - {model: Forest, file: test.csv, columns: {score: forest}}
  - {model: SVM, file: test.csv, columns: {score: svm}}
reports: [report.md, appendix.tex, notes.ipynb]
metric_aliases: {recall: [catch rate]}
pins:
  - {text: we clear 96.8%, metric: specificity, model: Forest}
rules: {miscalibrated: note}
waivers:
  - {rule: wrong-number, text: MCC is 0.31, reason: Quoted from the proposal.}
  - {rule: missing-primary-metric, reason: The client chooses it.}
