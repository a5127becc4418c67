# Words by the part that they play around a number. A word may stand in several lists.
# A word in no list is unknown, and where it could qualify a number, that number is never accused.

# May stand between a metric's name and its value.
link: [of, is, was, are, were, be, been, at, score, scores, value, values, equals, equal to, only, just,
       being, stands at, reaches, reached, reaching, hits, hit, now, still, also, de, est, es, "=", ":",
       "==", "(", "-", "–", "—", "→", "->", "=>", "[", "|", "'", "\"", "%", obtained, achieved, metric, a,
       an, the, rate, comes to, came to, remains, remained, stays, stayed, between, von, ist, beträgt, van,
       di, del, fue, foi, sebesar, adalah, 为, 是, 达到, は, 는, 은]
# May stand between a value and the name that follows it.
lead: [of, in, on, in terms of, for, as, the, de, d', "'", overall, average, mean, classification, prediction, "-"]
# Ends what is said about one number and starts the next.
separator: [",", ";", "/", "|", "&", "—", and, or, but, while, whereas, although, though, then, followed by,
            which, so, because, since, respectively, yet, indicating, meaning, showing, suggesting, et, y,
            indicates, indicate, means, suggests, reflects, reflecting, implies, implying, confirms, confirming,
            demonstrating, highlighting, signifies, signifying, represents, representing, tells, "…"]
# Starts a clause with a subject of its own.
new_clause: [";", while, whereas, but, although, though]
reason: [because, since, so]
determiner: [the, a, an, our, my, its, this, that]
# Joins a name to its value, as a label or as a verb.
states: [":", "=", "==", is, was, of, are, were]
# Joins a label to its value in a line of its own.
points_to: [":", "=", "-", "–", "—", "→", "->"]
# Joins a setting to its value: `threshold was set to 0.3`.
sets: ["=", ":", "(", of, at, is, was, to, set, value, "≥", ">=", ">", "#", "-", "≈", "~", about]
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
              during, per, by, via, excluding, including, if, "@", sur, pour]
approximate: [about, around, approximately, approx, roughly, nearly, almost, close to, near, circa, ca, some,
              "~", "≈", "∼", "≃", environ]
above: [above, over, more than, greater than, higher than, better than, exceeds, exceed, exceeded, exceeding,
        in excess of, upwards of, beyond, north of, ">", "≥", ">="]
below: [below, under, less than, lower than, smaller than, "<", "≤", "<="]
or_above: [or more, or higher, or above, or better, or greater, and above]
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
# Says that a result was measured, whatever was wished earlier in the clause.
reports: [achieved, achieves, achieving, obtained, obtains, reached, reaches, attained, attains, got, gets, gave,
          gives, yielded, yields, scored, wins, won, delivered, delivers, produced, produces, had, has]
# A difference between two values: `3 points better`, `a gap of 0.08`.
change: [improvement, improvements, improv, increase, decrease, reduction, gain, gains, drop, gap, difference,
         differences, diff, delta, Δ, change, boost, uplift, decline, degradation, advantage, jump, rise,
         increment, decrement]
moves: [falls, fell, drops, dropped, rises, rose, climbs, climbed, improves, improved, increases, increased,
        decreases, decreased, declines, declined, gains, gained, loses, lost, jumps, jumped]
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
significant: [significantly, significant]
mean: [mean, average, avg, averaged, averaging, on average, over runs, across runs, over seeds, across seeds]
median: [median]
deviation: [std, sd, stdev, std dev, standard deviation, standard deviations, s.d, σ]
standard_error: [standard error, standard errors, sem, stderr, std err, s.e]
interval: [ci, cis, confidence interval, confidence intervals, interval, intervals]
actual: [actual, true, truth, ground truth, reference, observed, real, actually]
predicted: [predicted, pred, prediction, predictions, classified as]
catches: [catches, caught, detects, detected, finds, found, identifies, identified, recovers, recovered]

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

# Whose number it is, when it is not the author's present one.
cited: [et al, et. al, state of the art, sota, literature, prior work, previous work, related work, related works,
        prior studies, previous studies, other studies, original paper, their, they, the authors, published,
        reported by, reported in, according to, leaderboard, kaggle, winner of, background, references,
        existing methods, existing work, paper]
earlier: [previous, previously, earlier, initial, initially, originally, original, old, older, before,
          first attempt, first version, first run, preliminary, pilot, at first, formerly, used to, prior,
          untuned, changelog]
supposed: [would, would be, would mean, would indicate, could, might, expect, expected, expects, will, e.g, for example, for instance, typically,
           usually, future work, estimated, may, hypothesis, hypothesize, hypothesise, hypothesized]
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

# Stands for the author's own model as the subject of a sentence.
subject: [we, our, us, i, my, it, its, model, classifier, regressor, detector, network, system, pipeline,
          predictor, method, approach, algorithm]
# Adds nothing after a metric's name: `MSE loss`.
suffix: [loss, error, rate, coefficient, correlation, score, metric, value]
matrix: [confusion matrix, confusion matrices, confusion table, matrice de confusion, contingency table]

# Ordinary words that change nothing about a number.
neutral: [
  as mentioned before, mentioned earlier, as described, described, mentioned, in terms of, train test split, train/test split, acceptable, notable, overall performance, stands, stood, showing, found,
  observe, observed, observes, becomes, became, recording, registers, registered, boasts, able, successfully,
  slight, near perfect, higher level, exceptional, satisfying, fair, reliable, stable, consistent, clear,
  this, that, these, those, it, its, it's, we, our, us, i, my, me, you, your, s, there, here, to, from, as, has,
  have, had, having, do, does, did, can, both, each, same, such, very, quite, rather, really, well, even, again,
  however, therefore, thus, hence, moreover, furthermore, additionally, meanwhile, finally, together, alone, too,
  out, up, down, into, what, how, where, who, one, case, terms, term, addition, fact, particular, general, turn,
  contrast, comparison, summary, conclusion, conclusions, end, practice, short, detail, details, i.e, see, cf,
  model, models, classifier, classifiers, regressor, detector, network, system, method, methods, approach,
  algorithm, algorithms, pipeline, predictor, estimator, architecture, solution, clf, name, type,
  data, dataset, data set, set, sets, split, splits, subset, sample, task, problem, project, study, work,
  experiment, experiments, experimental, result, results, performance, performances, evaluation, evaluations,
  eval, metrics, measure, measures, statistics, stats, report, reports, scoring, analysis, findings, finding,
  key, main, primary, secondary, headline, core, highlights, highlight, insights, insight, takeaways, takeaway,
  abstract, introduction, overview, discussion, outcome, outcomes, output, outputs, numbers, glance, tl, dr,
  table, tab, figure, fig, section, appendix, ref, matrix, confusion, curve, plot, example, current, latest,
  quantitative, detailed, executive, achievements, interpretation, observations, notes, note, comment, comments,
  description, meaning, status, conditions, point estimate, estimate,
  final, selected, chosen, default, declared, optimal, operating, resulting, corresponding, respective, reported,
  measured, recomputed, computed, calculated, evaluated, tested, trained, fitted, fit, given, shown, following,
  high, low, good, great, strong, solid, weak, poor, modest, moderate, decent, excellent, impressive, respectable,
  reasonable, remarkable, outstanding, perfect, competitive, satisfactory, promising, robust, superior, mere,
  achieve, achieves, achieving, attain, attains, attained, attaining, obtain, obtains, obtaining, get, gets, got,
  getting, give, gives, gave, giving, yield, yields, yielded, yielding, reach, scored, show, shows, showed,
  deliver, delivers, delivered, delivering, produce, produces, produced, producing, record, recorded, post, posts,
  return, returns, returned, provide, provides, provided, demonstrate, demonstrates, demonstrated, exhibit,
  exhibits, exhibited, maintain, maintains, maintained, maintaining, keep, keeps, kept, hold, holds, manage,
  manages, managed, perform, performs, performed, performing, resulted, lead, leads, led, offer, offers, make,
  makes, made, use, uses, used, measuring, evaluate, evaluating, predict, predicts, predicting, classify,
  classifies, climbed, climbs, rose, rises, fell, falls, drops, dropped, improved, improves, improve, improving,
  increased, increases, decreased, decreases, reduced, reduces, raises, raised, lifts, lifted, went, goes, comes,
  came, sits, lands, landed, ends, ended, settles, turned out, classes, labels, per class, class wise, multi class,
  multi label, regression, detection, ovr, one vs rest, one versus rest, percent, percentage, pct, n, box, bbox, b,
  as expected, this paper, this report, target variable, target class, target column, target value, etc,
  area, iou, y, le, la, les, un, une, du, des, el, los, del, modele, modelo]
