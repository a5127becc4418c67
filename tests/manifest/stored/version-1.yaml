# Frozen: every later release must read this file as it is. Add a new file rather than edit it.
version: 1
task: binary
positive: 1
classes: {0: legitimate, 1: [fraud, fraudulent]}
primary:
  metric: fbeta
  variant: binary
  class: fraud
  params: {beta: 2}
  reason: A miss costs more than a false alarm.
  decided: before_training
threshold: {value: 0.50, chosen_on: validation, reason: It gave the lowest cost.}
split:
  name: test
  method: time
  uses: 1
  seed: 42
  prevalence: 0.05
  train: {file: data/train.xlsx, sheet: Rows, columns: {time: booked}}
baseline: majority
costly_error: false_negative
review_capacity: 100
columns: {truth: is_fraud, id: [shop, txn], group: customer, time: paid, slices: [region]}
predictions:
  - model: Gradient Boosting
    aliases: [GBM]
    file: results/gbm.csv
    columns: {score: p_fraud, prediction: flag, count: n}
  - model: Rules
    split: validation
    file: [results/rules-a.xlsx, results/rules-b.xlsx]
    sheet: 2024
    truth_file: data/validation.csv
    threshold: none
    missing: wrong
reports: [report.md, "slides/*.pptx"]
claims:
  - {metric: recall, class: fraud, value: 0.80}
  - metric: precision_at_k
    variant: binary
    params: {k: 100}
    evaluation: cards
    model: Rules
    split: validation
    threshold: 0.3
    slice: north
    fold: 2
    value: 41%
evaluations:
  - {name: cards, aliases: [card payments]}
  - name: receipts
    task: detection
    detection: {protocol: ultralytics, iou_type: segm}
    primary: {metric: other, name: Dice, reason: The masks matter.}
    baseline: {name: Template matching, source: The vendor's manual}
    split: cv
    columns: {fold: part, run: seed, query: page, model: net, split: subset}
    predictions: [{file: "runs/{evaluation}/{model}/seed{run}.json", truth_file: masks.json}]
    reports: appendix.md
    claims: [{metric: map, params: {iou: 0.5, area: small, max_dets: 10}, value: 0.31}]
    metric_aliases: {map: overlap score}
    pins: [{text: "0.44", metric: mar}]
  - name: reasons
    task: multilabel
    classes: [stolen, "no"]
    threshold: {value: {stolen: 0.2, "no": 0.7}}
    columns: {truth: [stolen, "no"], score: {stolen: p1, "no": p2}}
metric_aliases: {recall: [catch rate]}
pins:
  - {text: 0.90, metric: f1, variant: macro, model: Rules, split: validation}
rules: {missing-error-analysis: "off", miscalibrated: error, missing-spread: {min_examples: 2000}}
waivers:
  - {rule: too-good, reason: The task is synthetic., text: 0.999}
extends: policy-1.yaml
