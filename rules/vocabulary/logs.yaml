# The words of logs. Letter case, spaces, hyphens, underscores and camelCase do not matter.

# --- What is measured, besides the names in metrics.yaml.
losses: [loss, losses]
# These make a list or a table a history.
training_losses: [loss, losses, train loss, train losses, training loss, val loss, val losses, valid loss,
                  validation loss]
other_metrics: [dice, iou, miou, bleu, sacrebleu, rouge, meteor, wer, cer, perplexity, ppl, psnr, ssim, fid,
                exact match, top 1, top 5, silhouette, smape, accs, aucs, fscore]
# In metrics.yaml, but too common in other files to make one a log.
everyday: [lift, sens, aps, apm, apl, mar, oa, prec, pcc]

# --- Fields that say whose results a record holds.
models: [model, model name, model type, model id,
         algorithm, classifier, estimator, regressor, method, architecture, arch, backbone,
         base model, model name or path, pretrained, run name, experiment, experiment name, modelo, models,
         model names]
# The one that was chosen, in a file that may hold all the others too.
chosen_models: [best model, best model name, best, selected model, champion, champion model, final model, winner]
name_fields: [name, type]
settings_files: [config, cfg, config file, config name]
subjects: [name, split, set, subset, phase, stage, mode, eval split, evaluation split, dataset, data, dataset name,
           task, target, class, class name, label, category, variant, metric, metric name, approach, strategy,
           scenario, language, group, classes, class names, labels, target names, metrics]
splits: [train, training, val, valid, validation, dev, test, holdout, cv]
# Their number names a record anywhere, as in `fold 2`.
counters: [fold, seed, run, trial, repeat, class id, horizon]
# Their number names a row among others.
row_settings: [k, top k, threshold, thresh, cutoff, lr, learning rate, batch size, alpha, c, gamma, lambda,
               max depth, depth, n estimators, dropout, rank, shots, n shot, year, window, noise, fraction]
# A list of these labels the lists beside it.
axes: [folds, seeds, ks, k, k values, threshold, thresholds, train sizes]
epochs: [epoch, epoch num, epoch number, current epoch, epoca, época]
# Before `epoch`, these name a setting or an outcome, and not the time of a line.
other_epochs: [best, max, total, num]
after_training: [test, final, best]
# Said of a result, these name a moment of training.
first: [initial, first, start, starting, beginning]
last: [final, last, end, ending]
learning_rates: [lr, learning rate]
steps: [step, global step, iteration, iter, round]
# Text that labels nothing.
remarks: [notes, note, comment, comments, description, timestamp, date, time, created at, path, file,
          model path, checkpoint, device, status, params, best params, interpretation]
indexes: ["", index, unnamed 0]
plain_values: [value, values]
plain_titles: [classification report, confusion matrix, report, metrics, results, detailed classification report]

# --- What a list runs over.
histories: [history, histories, epoch, epochs, per epoch, learning curve, learning curves, training curve,
            training curves, loss curve, loss curves]
folds: [fold, folds, cv, kfold, cross val, cross validation, fit time, score time]
repeats: [seed, seeds, runs, trials, repeats, bootstrap]
per_class: [per class, class, classes, classwise, per label, per category]
summaries: [mean, std, avg, average]
intervals: [ci, interval, ci95, range, bounds]

# --- Parts of a file that hold no results.
curves: [curve, curves, confusion, cm, importance, importances, coefficients, mapping, mappings, label2id,
         id2label, to id, to idx, histogram, bins]
rates: [fpr, tpr]
thresholds: [threshold, thresholds]
settings: [config, configuration, params, parameters, hyperparameters, hyperparams, hparams, best params, args,
           param grid, training args, training config, model config, settings]
examples: [predictions, y true, y pred, y score, y prob, probabilities, samples, examples]
# A record with one of these is an example.
example_fields: [y true, y pred, prediction, predicted, pred, predicted label, true label, actual, ground truth,
                 text, sentence, question, answer, response, query, query id, image, image id,
                 image path, image name, sample id, example id, doc id, patient id, case id, user id, bbox]

# --- scikit-learn's classification report.
report_columns: [precision, recall, f1 score, f1, support]
report_totals: [accuracy]
report_fillings: [precision, recall, support]  # the accuracy is taken from the F1 column alone
report_averages: [macro avg, weighted avg, micro avg]

# --- The search.
# In a file's name: the file is a log, whatever it calls its numbers.
log_files: [metrics, metric, results, result, scores]
# In a path: the file is opened before others, and named if it cannot be read.
likely_paths: [metrics, metric, results, result, eval, evaluation, history, report, reports, summary, comparison,
               performance, benchmark, leaderboard, log, logs, trainer state, runs, experiments, ablation]
# In a file's name, with none of `log_files`: it is no log.
other_files: [config, configs, cfg, params, hparams, hyperparameters, hyp, args, opt, settings, package, tokenizer,
              vocab, merges, tokens, requirements, license, schema, environment, tsconfig, docker compose, dvc,
              sweep, thresholds, predictions, preds, submission, readme, metricaudit, changelog, mkdocs, openapi,
              labels, annotations, importance, importances, confusion, roc curve, pr curve, recall curve,
              calibration curve]
databases: [mlflow, mlruns]
other_folders: [tests, testdata, test data, mocks, config, configs, conf, cfg, locales]
