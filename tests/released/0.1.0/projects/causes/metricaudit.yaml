version: 1
evaluations:
  - name: binary
    task: binary
    classes: {0: legitimate, 1: fraud}
    threshold: 0.5
    predictions:
      - {model: Forest, file: binary.csv, columns: {score: forest}}
      - {model: SVM, file: binary.csv, columns: {score: svm}}
      - {model: Forest, split: validation, file: binary.csv, columns: {score: validation}}
    reports: [binary.md]
  - {name: prices, task: regression, predictions: [{file: prices.csv}], reports: [prices.md]}
  - {name: squared, task: regression, predictions: [{file: prices.csv}], reports: [squared.md]}
  - {name: classes, task: multiclass, predictions: [{file: classes.csv}], reports: [classes.md]}
  - name: search
    task: ranking
    columns: {query: query}
    predictions: [{file: search.csv}]
    reports: [search.md]
  - name: folds
    task: regression
    split: cv
    columns: {fold: fold}
    predictions: [{file: folds.csv}]
    reports: [folds.md]
