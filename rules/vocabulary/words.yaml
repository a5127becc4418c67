# Words by the part that they play around a number. A word may stand in several lists.
# A word in no list is unknown. That casts doubt only where the word could narrow a result.

# May stand between a metric's name and its value.
link: [of, is, was, are, were, be, been, at, score, scores, value, values, equals, equal to, only, just,
       being, stands at, reaches, reached, reaching, hits, hit, now, still, also, de, est, es, "=", ":",
       "==", "(", "-", "–", "—", "→", "->", "=>", "[", "|", "'", "\"", "%", percent, percentage, pct, obtained, achieved, metric, a,
       an, the, rate, comes to, came to, remains, remained, stays, stayed, between, von, ist, beträgt, van,
       di, del, fue, foi, sebesar, adalah, 为, 是, 达到, は, 는, 은]
# May stand between a value and the name that follows it.
lead: [of, in, on, in terms of, for, as, the, de, d', "'", overall, average, mean, classification, prediction, "-"]
# Ends what is said about one number and starts the next.
separator: [",", ";", "/", "|", "·", "&", "—", and, or, but, while, whereas, although, though, then,
            followed by, which, so, because, since, respectively, yet, indicating, meaning, showing, suggesting,
            et, y, indicates, indicate, means, suggests, reflects, reflecting, implies, implying, confirms,
            confirming, demonstrating, highlighting, signifies, signifying, represents, representing, tells, "…"]
# Starts a clause with a subject of its own.
new_clause: [";", while, whereas, but, although, though]
reason: [because, since, so]
determiner: [the, a, an, our, my, its, this, that]
# The other function words of English, which no noun phrase goes on through.
grammar: [these, those, it, it's, we, us, i, me, you, your, them, s, there, here, to, from, as, do, does, did, can, both,
          each, same, such, very, quite, rather, well, even, again, however, therefore, thus, hence, moreover,
          furthermore, meanwhile, together, too, out, up, down, into, what, how, where, who, one, i.e, etc, as expected,
          in addition, in fact, in general, in particular, in contrast, in short, in total, in turn, in the end,
          y, le, la, les, un, une, el, los]
# Joins a name to its value, as a label or as a verb.
states: [":", "=", "==", is, was, of, are, were]
# Joins a label to its value in a line of its own.
points_to: [":", "=", "-", "–", "—", "→", "->"]
# Joins a setting to its value: `threshold was set to 0.3`.
sets: ["=", ":", "(", of, at, is, was, to, up to, down to, set, value, "≥", ">=", ">", "#", "-", "≈", "~", about]
# After a number, makes it a part of something: `20% of the patients`.
partitive: [of, de, des, du, der, dos]
operator: ["+", "-", "–", "/", "×", "·", "÷", "∑", "∏", "∫", "√", "‖"]
# Stands only in a formula.
notation: ["÷", "∑", "∏", "∫", "√", "‖"]
conjunction: [",", "/", "&", and, or, et, y]
contrast: [vs, versus, v, compared to, compared with, against, than, relative to, over, instead of,
           rather than, up from, down from]
# What follows one of these may narrow a number to a part of the data or to another set-up.
preposition: [on, for, with, within, in, at, among, across, without, after, before, using, under, when,
              during, per, by, via, excluding, including, if, "@", sur, pour, between, amongst, except, given]
# Of those, the ones that do so in a heading or a caption too.
restricts: [on, for, among, amongst, within, without, excluding, except, under, when, before]
# Narrows a result whatever follows it.
excludes: [without, excluding, except, within, if, when]
# After a preposition, points at the work itself: `in this thesis`.
here: [this, our, my, the present]
approximate: [about, around, approximately, approx, roughly, nearly, almost, close to, near, circa, ca, some,
              "~", "≈", "∼", "≃", environ]
above: [above, over, more than, greater than, higher than, better than, exceeds, exceed, exceeded, exceeding,
        in excess of, upwards of, beyond, north of, ">", "≥", ">="]
below: [below, under, less than, lower than, smaller than, "<", "≤", "<="]
or_above: ["+", or more, or higher, or above, or better, or greater, and above]
or_below: [or less, or lower, or below, and below]
# A wish, a requirement or an illustration, which is no claim.
target: [target, targets, targeted, targeting, goal, goals, aim, aims, aimed, aiming, must, should, shall,
         require, requires, required, requirement, requirements, need, needs, needed, want, wanted, hope,
         hoped, desired, objective, at least, at most, no less than, no more than, constraint, subject to,
         success criterion, success criteria, acceptance criteria, suppose, imagine, hypothetical, ideally, ideal, if, unless, until, whether,
         threshold for, tuned for, strive, intend, plan to, is needed, is required]
# Makes a target of the number before it.
wished: [target, goal, requirement, constraint, is needed, is required, is desired, would be, would mean,
         would indicate, signifiera]
# A difference between two values: `3 points better`, `a gap of 0.08`.
change: [improvement, improvements, improv, increase, decrease, reduction, gain, gains, drop, gap, difference,
         differences, diff, delta, Δ, change, boost, uplift, decline, degradation, advantage, jump, rise,
         increment, decrement]
comparative: [better, worse, higher, lower, more, less, greater, smaller, larger, above, below, ahead, behind,
              relative, absolute, higher than, lower than, better than, worse than, more than, less than,
              more accurate than, less accurate than]
points: [points, point, pts, pt, pp, percentage points, percentage point, p.p]
beats: [outperforms, outperform, outperformed, outperforming, beats, beat, beating, surpasses, surpassed,
        surpassing, better than, superior to, improves on, improves upon, improves over, improved on,
        improved over, ahead of, outscores, more accurate than, stronger than, edges out]
trails: [worse than, underperforms, underperformed, inferior to, outperformed by, beaten by, lags behind,
         trails, less accurate than, weaker than]
best: [best, highest, top performing, best performing, strongest, winner, wins, peak, peaks, peaked, max,
       maximum, up to, as high as]
worst: [worst, lowest, weakest, min, minimum]
hedge: [may, might, could, seems, seem, appears, appear, slightly, marginally, narrowly, numerically,
        nominally, possibly, perhaps, comparable, similar, similarly, within noise, overlap, overlapping,
        tie, tied, suggests, barely, inconclusive, indistinguishable]
negation: [not, no, never, neither, nor, n't, cannot, fails to, failed to, hardly]
ranks_first: [best, highest, lowest, best performing, wins, strongest]
upward: [higher, greater, larger, highest, higher than, greater than]
downward: [lower, smaller, lowest, lower than, smaller than]
the_rest: [all other, all the other, every other, the others, all others, the rest]
for_better: [better, stronger, superior]
for_worse: [worse, weaker, inferior]
# An opinion of a value: `an excellent AUC`.
rating: [excellent, outstanding, perfect, good, great, strong, solid, substantial, acceptable, moderate, modest, fair,
         high, low, weak, poor, slight, bad, fail, impressive]
several: [three, four, five, six, seven, eight, nine, ten, eleven, twelve, twenty]
significant: [significantly, significant]
mean: [mean, average, avg, averaged, averaging, on average, over runs, across runs, over seeds, across seeds]
median: [median]
deviation: [std, sd, stdev, std dev, standard deviation, standard deviations, s.d, σ]
standard_error: [standard error, standard errors, sem, stderr, std err, std error, s.e]
interval: [ci, cis, confidence interval, confidence intervals, interval, intervals]
actual: [actual, true, truth, gold, ground truth, reference, observed, real, actually]
predicted: [predicted, pred, prediction, predictions, classified as]

scoring: [evaluated, evaluate, evaluating, tested, scored, measured, computed, reported, assessed, validated,
          scoring, evaluation]
# Speaks of every number that follows: `all results are from the validation set`.
throughout: [all results, all metrics, all scores, all numbers, all figures, all models, all reported, every model,
             each model, all classifiers, each classifier, models, throughout, scoring]
# What scikit-learn's cross-validation prints. Beside these, `test` is the test fold.
fold_scores: [fit time, score time, rank test score, mean test score]
# What a set holds: `the test set contains 200 rows`.
holds: [has, have, had, holds, contains, contained, containing, consists, consisted, consisting, comprises,
        comprised, comprising, includes, included]
# Heads the part of a report that repeats its headline numbers.
summary: [abstract, summary, conclusion, conclusions, tl;dr, tldr, key results, key findings, highlights]
# Heads a column of models.
model_header: [model, models, method, methods, classifier, algorithm, approach, system, modele, modelo]
# Takes a number that only names something: `Table 4.1`.
numbered: [table, tab, figure, fig, section, sec, chapter, appendix, equation, eq, page, slide, listing, tableau]
author: [we, our, i, my]
# Stands for the author's own model as the subject of a sentence.
subject: [we, our, us, i, my, it, its, model, classifier, regressor, detector, network, system, pipeline,
          predictor, method, approach, algorithm, estimator, architecture]
# Names a model by its having been chosen, which any declared one may have been.
chosen: [final model, best model, selected model, chosen model]
# Name the results as a whole, the data as a whole, and the result that counts.
results: [result, results, performance, performances, metrics, measure, measures, statistics, findings, numbers, outcome,
          output, report, analysis, comparison, discussion, overview, introduction, experiment, experiments, eval]
data: [data, dataset, datasets, data set, data sets, set, sets, split, splits, subset, sample, task, benchmarks]
headline: [final, main, key, primary, current, latest, selected, chosen, default, declared, optimal, resulting,
           corresponding, respective]
# What the tools for detection print around a metric of boxes.
box: [box, b, area]
repeats: [folds, seeds, runs, repetitions]
# Speaks of each class apart.
each_class: [per class, class wise, each class, every class]
by_class: [classes, labels, multi class, multi label, one vs rest, one versus rest, ovr]

# Whose number it is, when it is not the author's present one.
cited: [et al, et. al, state of the art, sota, literature, prior work, previous work, related work, related works,
        prior studies, previous studies, other studies, original paper, the authors, published, taken from,
        quoted from, copied from, reported by, reported in, according to, leaderboard, winner of, existing methods,
        existing work]
supposed: [would, would be, would mean, would indicate, could, might, may, will, expect, expects, expected to,
           anticipate, future work, hypothesis, hypothesize, hypothesise, hypothesized]
illustrates: [e.g, for example, for instance, typically, usually, estimated, expected]
tuning: [ablation, ablations, grid search, random search, hyperparameter search, hyperparameter tuning,
         tuning, sweep, optuna, best score, learning curve, training log, training history]

overall: [overall, all, combined, total, pooled, global, whole, entire, full, aggregate, all classes]

# Statistical methods that a report may name.
mcnemar: [mcnemar, mcnemar's]
delong: [delong, delong's]
wilson: [wilson]
clopper_pearson: [clopper pearson, exact binomial]
wald: [wald, normal approximation]
bootstrap: [bootstrap, bootstrapped, bootstrapping, bootstrap by group, bootstrap by query]
welch_t: [welch, welch's]
corrected_t: [corrected resampled, nadeau]
other_test: [t test, wilcoxon, permutation test, sign test, mann whitney, anova, chi squared, friedman]
adjusted: [holm, bonferroni, benjamini, fdr, one sided, one tailed]

# Never ends a sentence when a full stop follows.
abbreviation: [vs, al, fig, figs, tab, eq, sec, approx, ca, cf, resp, no, avg, std, dev, acc, prec, rec, sens,
               spec, val, bal, rs, adj, pos, neg, pred, incl, e.g, i.e, max, min]

# Adds nothing after a metric's name: `MSE loss`.
suffix: [loss, error, rate, coefficient, correlation, score, metric, value]
matrix: [confusion, confusion matrix, confusion matrices, confusion table, matrice de confusion, contingency table]
