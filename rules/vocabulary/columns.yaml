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
  tokens: [tokens, token, words, word]
  sentence: [sentence_id, sent_id, sentence_idx, sentence, sentence#, sent, sentence_number, doc_id]

# The columns of a run and of its judgements, the likeliest first.
runs:
  query: [query_id, qid, topic_id, topic, question_id, user_id, query, user]
  id: [doc_id, docno, document_id, corpus_id, passage_id, pid, did, item_id, id, doc, document, item]
  truth: [relevance, rel, label, grade, judgement, judgment, relevant, rating, score]
  score: [score, similarity, sim, rank]

# `init` and `--predictions` look for these words inside a header.
hints:
  truth: ["true", truth, gt, gold, actual, actuals, observed, obs, real, reference, references,
          groundtruth, ytrue, ytest, expected, measured, experimental, relevance]
  # These name the truth in a data set, and the prediction in a submission.
  outcome: [label, labels, target, targets, y, class, outcome]
  yes_or_no: [is, has]
  prediction: [pred, preds, predict, predicts, prediction, predictions, predicted, hat, yhat, ypred,
               forecast, forecasts, forecasted, oof]
  score: [prob, probs, proba, probas, probability, probabilities, logit, logits, softmax, sigmoid,
          yprob, yscore]
  # Features have such names too, so the values must bear these out.
  weak_prediction: [flag, flagged, output, outputs, baseline, estimate, estimated, fitted, decision,
                    guess]
  weak_score: [score, scores, risk, confidence, conf, p]
  derived: [error, errors, err, residual, residuals, resid, diff, difference, delta, correct,
            incorrect, wrong, misclassified, abs, loss, match, lower, upper, lo, hi, std, sd, var,
            variance, uncertainty, entropy, rank, bin, bucket, band, decile, threshold, shap, lag,
            ms, latency, interval, ci, time, at, date, timestamp, seconds, ratio, top2, top3, top4,
            top5]
  # These say nothing of which model a column or a file belongs to.
  filler: [value, values, name, names, idx, index, id, encoded, of, the, and, with, for, "on", vs,
           ground, standard, positive, pos, binary, result, results, data, dataset, set, model,
           models, final, best, all, full, out, run, runs, artifacts, report, reports, metrics,
           tables, evaluation, experiments, src, csv, processed, scored, submission, submissions,
           annotations, function, top1, notebook, notebooks]

# Whole headers that `init` takes for the other roles.
others:
  fold: [fold, cv_fold, fold_id, kfold]
  run: [run, seed, run_id]
  model: [model, model_name, classifier, algorithm, method, model_type, model_id, estimator,
          architecture]
  split: [split, set, subset, partition, phase, dataset, data_set, data, type, stage, usage, source]
  count: [count]
  # Rows that differ in one of these are seldom all scored together...
  stage: [epoch, checkpoint, iteration, repeat, is_test, is_train, train, test, split]
  # ...and these are often reported one by one.
  setting: [dataset, data_set, horizon, scenario, experiment, condition, prompt, task]
  query: [query, query_id, qid]
  id: [id, idx, uid, file, filename, file_name, image, image_name, path, image_path]

# A table with one of these headers sums results up, and holds no predictions.
summaries: [accuracy, precision, recall, f1, f1_score, auc, roc_auc, r2, rmse, support, tp, fp, fpr,
            tpr, bin, decile, metric, importance, val_loss, true_positives, prob_true]

# The first cell of a last row that sums the others up.
totals: [total, totals, grand_total, sum, mean, average, avg, median, overall]

# Classes that are often left out of an average.
background: [neutral, o, other, others, none, no_relation, "na", background, bg, void, pad, padding,
             ignore, unlabeled, unlabelled, no_emotion, no_finding, "-1", "255"]

# What a model's parser writes when it gets no answer.
non_answers: [unparseable, unparsable, unparsed, parse_error, invalid, error, failed, unknown, none,
              "null", nan, abstain, refusal, no_answer]

# Words in the name of a file.
files:
  # In a report's title, the word before one of these is the positive class.
  search: [prediction, predictor, detection, detector]
  predictions: [submission, scored, inference, output, outputs, score, scores, result, results]
  # A name that starts so is of a model's input, whatever its folder is called.
  features: [x, features, embeddings]
  truth: [solution, solutions, answers, annotations]
  # Some of the rows, or no model's answers at all.
  partial: [sample, samples, example, examples, demo, dummy, template, misclassified,
            misclassifications, errors, mistakes, wrong, incorrect, "false", worst, top, preview,
            head, old, backup, bak, calibration, curve, confusion, summary, importance, history]
  run: [seed, run, trial, rep]
  judgements: [qrel, qrels, judgements, judgments, cranqrel, relevance]
  trec: [trec, res, runs, ranking]
  not_run: [py, ipynb, java, class, sh, bat, md, tex, pdf, html, png, jpg, svg, json, jsonl, zip]
  fold: [fold]
  part: [part, shard, chunk, batch]
  class_names: [classes, class_names, labels, label_names, label_map, id2label]
  report: [readme, report, paper, thesis, dissertation, manuscript, main, results, writeup, slides,
           presentation, poster, card, findings, evaluation, analysis, article, rapport, informe,
           bericht, relatorio, laporan]
  report_folder: [report, reports, paper, thesis, manuscript, writeup]
  # A text file with one of these is for reading, as `classification_report.txt` is.
  printout: [report]
  # Found anywhere in the name of a small file, these mark it as saved metrics.
  saved_output: [metric, score, result, eval, report, performance, comparison]
  # The parts of one person's project, which are never the names of a class's submissions.
  project_part: [report, slides, code, src, docs, results, data, paper, notebooks]
  picture: [fig, figs, figure, figures, plot, plots, img, images, charts]
  not_report: [license, licence, copying, notice, changelog, changes, history, contributing, conduct,
               security, authors, citation, requirements, constraints, todo, template, rubric,
               assignment, instructions, proposal, plan, planning, ideas, roadmap,
               agents, old, backup, bak]

# Folders that hold other people's work, or earlier work.
skipped_folders: [venv, node_modules, site-packages, __pycache__, __macosx, third_party, vendor,
                  external, references, literature, related_work, old, archive, archived, backup,
                  deprecated, legacy, wandb, mlruns, fixtures, templates, htmlcov, _build]

splits:
  test: [test, testing, holdout, held_out, eval]
  validation: [validation, val, valid, dev]
  train: [train, training]
  cv: [cv, oof, out_of_fold]
# These name a split only where no other word does.
vague_splits: [eval]

# Words in the name of a model.
models:
  baseline: [baseline]
  dummy: [dummy]
  numbered: [model]  # `model2` is one name
  endings: [classifier, regressor]
  # A model whose name holds one of these regexes is there to be beaten.
  trivial: [dummy, majority, baseline, constant, trivial, always, 'zero.?r\b']

# Labels that mean the positive and the negative class.
positive: ["1", "yes", "y", positive, pos]
negative: ["0", "-1", "no", "n", negative, neg]

# SQuAD's exact match and token F1 leave these words out.
articles: [a, an, the]

# Words in the name of a file or a column of generated text, beside those under `hints`.
texts:
  answer: [hyp, hyps, hypo, hypos, hypothesis, hypotheses, generated, generation, generations, gen,
           decoded, output, outputs, out, ours, sys, system, candidate, candidates, cand, mt, asr,
           translated, response, responses, completion, completions]
  reference: [ref, refs, tgt, trg, golden, human]
  either: [answer, answers, summary, summaries, highlights, translation, translations, transcript,
           transcripts, transcription, transcriptions, caption, captions, sentence, text, tags, result,
           results]
  input: [source, src, input, inputs, question, questions, prompt, context, article, document, tokens]
# Files that hold neither texts nor tags one a line.
other_suffixes: [py, ipynb, sh, pl, r, js, ts, c, cpp, h, java, md, rst, tex, bib, sty, cls, html, css,
                 xml, yaml, yml, toml, cfg, ini, lock, log, pdf, docx, pptx, png, jpg, jpeg, gif, svg,
                 wav, mp3, flac, zip, csv, json, jsonl, parquet, xlsx, npy, npz, pkl, pt, pth, bin]
