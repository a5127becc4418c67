# Headers in predictions files. Case, spaces, hyphens and underscores do not matter.

# A role that the manifest leaves out is filled when exactly one header is among these.
certain:
  truth: [y_true, "true", truth, ground_truth, gt, gold, actual, y_test, y_actual, true_label,
          true_labels, true_class, true_value, actual_label, actual_class, actual_value, label,
          labels, target, targets, y, observed, reference, references, relevance]
  prediction: [y_pred, pred, preds, prediction, predictions, predicted, y_hat, y_predicted,
               pred_label, predicted_label, pred_class, predicted_class, predicted_value]
  score: [y_score, y_scores, y_prob, y_proba, y_probs, y_pred_proba, y_pred_prob, score, scores, prob,
          probs, proba, probability, probabilities, pred_proba, pred_prob, predicted_probability,
          logit, logits]
  id: [id, image_id, sample_id, row_id, example_id, uid]
  query: [query, query_id, qid]

# `init` and `--predictions` look for these words inside a header.
hints:
  truth: ["true", truth, gt, gold, actual, actuals, observed, obs, real, reference, groundtruth]
  outcome: [label, labels, target, targets, y, class, outcome, is, has, test]
  prediction: [pred, preds, predict, prediction, predictions, predicted, hat, yhat, ypred, forecast,
               flag, output, baseline, estimate, estimated]
  score: [prob, probs, proba, probas, probability, probabilities, p, logit, logits]
  weak_score: [score, scores, risk, confidence]
  derived: [error, err, residual, residuals, diff, correct, abs, loss, match, lower, upper, std]

# Whole headers that `init` takes for the other roles.
others:
  fold: [fold, cv_fold, fold_id, kfold]
  run: [run, seed, run_id]
  model: [model, model_name, classifier]
  split: [split, set, subset, partition]
  count: [count]

splits:
  test: [test, testing, holdout, held_out, eval]
  validation: [validation, val, valid, dev]
  train: [train, training]
  cv: [cv, oof, out_of_fold]

# Labels that mean the positive and the negative class.
positive: ["1", "yes", "y", positive, pos]
negative: ["0", "-1", "no", "n", negative, neg]
