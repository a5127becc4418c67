# Words that help one stage each. Unlike those in words.yaml they stay unknown, so that they still
# cast doubt where they may qualify a number, as in `the tuned random forest`.

# Explains a metric's scale: `an AUC of 0.5 means chance`.
explains: [ranges, range, ranging, lies, between, perfect, perfectly, random, randomly, worst, possible,
           closer, means, meaning, indicates, indicate, indicating, represents, representing,
           signifies, implies, corresponds, equivalent, denotes, being, considered]
# The split that follows one of these is where the model was made, not where it was scored.
fitting: [trained, retrained, fit, fitted, refit, fitting, tuned, tune, fine tuned, chosen,
          chose, selected, picked, optimized, optimised, calibrated, pretrained, learned, built, used, reserved, allocated]
# Says that a number is the size of a set.
size: [size, n, count, number, total, instances, images]
# Makes a part of the count before it: `9 test images per class`.
partial: [per, each, that, which, were, are, with, where, whose]
# What the classes of a task are called.
kinds: [classes, categories, labels, genres, species, breeds, emotions, activities, topics, digits]
# With one of `kinds`, says that a table shows only some of its rows.
excerpt: [top, selected, some, subset, excerpt, truncated, first, few, best, worst, weakest, hardest, frequent,
          common, largest, smallest]
# What an author chooses by a metric, and the words for so choosing: `the depth that maximises F1`.
tunable: [learning rate, lr, alpha, lambda, gamma, dropout, depth, weight, weight decay, temperature, batch size]
selects: [optimal, optimum, maximise, maximize, maximises, maximizes, maximised, maximized, maximising, maximizing,
          minimise, minimize, minimises, minimizes, minimised, minimized, minimising, minimizing, optimising,
          optimizing, optimises, optimizes]
# Is said of a metric's values, and is not one: `the variance of the accuracy`.
statistic: [variance, p value]
# Marks a number as the size of a difference, wherever it stands before it.
margin: [margin, gap, gaps, difference, differences]
# After a class's name, makes it the name of the task: `fraud detection`.
task: [detection, classification, prediction, recognition, identification, screening, diagnosis, analysis, data, dataset]
# Say that answers were right or wrong: `it labels 93% of the images correctly`.
right: [correctly, correct, right, accurately, successfully]
wrong: [wrong, wrongly, incorrect, incorrectly, mistakes, misclassifications, errors]
# `the predictions are off by 3 kg`, and `it explains 80% of the variation`.
astray: ["off", wrong, away]
variation: [variance, variation, variability]
# Speaks of an earlier state of the work, and what there can be an earlier one of.
earlier: [previous, previously, earlier, initial, initially, originally, original, old, older, first attempt,
          first version, first run, preliminary, pilot, at first, formerly, used to, prior, untuned, changelog, before]
version: [version, attempt, prototype, draft, release, iteration, run]
# Stands for people or models that were named before.
they: [they, their]
# Heads a part of the report that is about other people's work.
others_section: [background, references, bibliography]
# How the words begin that mark a later version of a model.
revised: [tuned, tuning, hyperparameter, retuned, fine, optimi, calibrated, retrain, smote]
# After `the`, stand for the first and the second of two models.
former: [former, first]
latter: [latter, second]
# May stand between a class and its count: `50 of them are fraud`.
counting: [them, class, make, up, share, prevalence]
# After a number, names cross-validation: `five folds`.
folds: [fold, folds]
# Before `threshold`, says that it is the declared one.
settled: [default, selected, chosen, declared]
# Makes `from 0.7 to 0.8` a range, and not a change.
spans: [ranged, ranges, ranging]
# May stand between `by` and a difference: `by a mere 2 points`.
softens: [up to, only, just, a, an, further, another, mere]
# Makes a condition of its whole clause, whatever verb follows.
supposes: [if, unless, until, whether, suppose]
# Joins a count to its total: `40 out of the 50`.
out_of: [of, out, the, every, in, all, "/"]
# After `of`, stands for examples that were counted before: `50 of them`.
of_them: [them, which, whom]
# Makes a count one of many: `12 errors per day`.
each: [each, every, per]
# May stand between a set's name and its size.
before_size: [":", "=", "(", ",", of, is, was, with, a, the, in, set, only]
# After `best`, says that models are ranked: `the best performance`.
ranked_by: [performance, results, result, score]
# Head a column of sizes, a column of results, and a row or column of sums.
size_header: [n, count, size, test samples, test images]
score_header: [score, scores, fold, class]
total: [total, all, sum]
sum: [total, totals, sum]
# Forms that several stages look for.
indefinite: [a, an]
copula: [is, was]
# Before `best`, says that it is not the best of the models: `its best epoch`, `the second best`.
not_overall: [its, s, second, third, next, "-"]
# Before a count, makes it a part of the examples: `the first 20 images`.
only_some: [only, just, first, last]
# Before a split's name, says where a result was measured: `during validation`.
measured_on: [on, during, in, for, at]
# Joins a name to a value that is not its number: `epoch of 0.9`, unlike `epoch 9`.
gives_value: [of, at, is, was, to]
# May stand between a share and its class: `5% of them are fraud`.
before_class: [of, the, them, are, were, is, was]
# Before and after `loss`, make it something else than a value that training reached.
before_other_loss: [weight, hair, hearing, vision, blood, bone, memory, packet, signal, data, information, power, energy,
                    heat, yield, crop, forest, job, customer, revenue, profit, financial, economic, monetary, credit,
                    net, gross, expected, stop, win, performance, quality, no, without]
after_other_loss: [function, functions, fn, weight, weights, weighting, weighted, term, terms, coefficient, coef, factor,
                   scale, scaling, gain, type, ratio, rate, given, landscape, aversion, alpha, gamma, lambda, margin,
                   temperature]
# Before `loss`, says what a model was trained by: `the accuracy with focal loss`.
by_means: [with, using, use, uses, used, under, via, w, "+"]
# In a label, says that its numbers describe the set-up or the data, and are no results.
no_result: [rank, ranking, year, date, size, sizes, params, parameters, param, flops, gflops, macs, gmacs, version, id,
            index, "#", n, count, counts, number, num, samples, examples, instances, images, layers, depth, width,
            dim, dimension, dimensions, heads, resolution, length, shots, weight, weights, momentum, epsilon, eps,
            sigma, price, prevalence, base rate, share, proportion, fraction, p value, pval,
            df, coefficient, coef, importance, smoothing, subsample, regularization, regularisation, patience,
            warmup, decay, python, cuda, gpu, gpus, ram, vram]
# In the title of a table that names no metric, says that it holds no results, or that it does.
set_up_title: [hyperparameter, hyperparameters, hyper, parameters, configuration, configurations, config, settings,
               setup, statistics, stats, requirements, dependencies, prerequisites, price, prices, pricing,
               distribution, demographics, characteristics, importance, importances, coefficients, correlation,
               correlations, variance, anova, specifications, specs, hardware, example, sample]
results_title: [result, results, performance, evaluation, evaluations, evals, benchmark, benchmarks, comparison,
                leaderboard, ablation, scores, metrics]
# Heads a column that names what each row measures.
measure_header: [metric, metrics, measure, measures, benchmark, benchmarks]
# After `loss` in a title, says that the numbers under it are what each loss is multiplied by.
loss_factors: [weight, weights, weighting, gains, coefficients]
