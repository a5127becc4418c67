# What a report states in ordinary words. A fact holds when one sentence, heading or table row has a
# word from every list of one of its patterns. `*` ends a stem. In angle brackets is a kind of word
# that the other vocabularies define, or <number>, <percent>, <whole> or <fraction> for a number
# that is no metric's value. <counted_class> is a class beside such a number, and <many_classes> is
# three or more of them, as in `16 genres`.
# These are generous on purpose: no rule may call a thing missing that the report states.

threshold:
  - [[<threshold>]]
  - [[threshold*, cutoff*, cut off*, cut at, operating point, decision boundary, seuil], [<fraction>, <percent>, default, half]]
  - [[probabilit*, score, scores, output*, prediction*, sigmoid, confidence, risk],
     [above, over, exceed*, at least, or more, or higher, or above, greater, higher than, ">", "≥", ">="], [<number>],
     [flag*, classif*, label*, positive, predict*, count*, call*, consider*, treat*, alarm*, assign*, deem*]]
  - [[argmax, arg max]]

class_distribution:
  - [[<support>]]
  - [[<matrix>], [<whole>]]
  - [[<counted_class>]]
  - [[class, classes, label, labels, categor*, minority, majority, imbalance*, unbalanced], [<percent>, <whole>],
     [distribut*, balance*, imbalance*, unbalanced, rate, ratio, share, proportion*, count, counts, each, per,
      minority, majority, belong*, vs]]
  - [[prevalence, base rate, class ratio, positive rate, event rate, no information rate], [<number>]]
  - [[balanced, evenly, equally, equal number*, same number], [class*, data*, set, label*, categor*, distribut*, split]]
  - [[<percent>], [of], [<example>, data*, population, set], [are, were, is, was, have, had, belong*, label*, did]]
  - [[<percent>], [rate, churn*, default*, fraud*, spam, malignant, benign, survived, died]]
  - [[<several_counts>], [<example>, <split>, data*], [of which, of whom, including, contain*, consist*, compris*, ":"]]
  - [[class*, label*, target, categor*], [distribution*, balance, counts, frequenc*], [figure, fig, table, plot, shown, below, ":"]]

test_size:
  - [[test*, held out, hold out, holdout, evaluat*, validation, unseen], [<whole>], [<example>, size, n, set, data*, shape, contain*]]
  - [[test*, held out, hold out, holdout], [<percent>, <number>], [split*, size, set aside, reserv*, remaining, for, of the]]
  - [[<support>]]
  - [[<matrix>], [<whole>]]
  - [[split*], [<whole>, <percent>, <ratio>]]
  - [[test*], [<percent>, <ratio>], [train*, partition*, divid*]]
  - [[<cv>], [<whole>], [<example>]]

split_method:
  - [[split*, divid*, partition*, held out, hold out, holdout, set aside, reserv*, test*, sampl*],
     [random*, stratif*, chronolog*, temporal*, by time, by date, time based, by patient, by subject, by user,
      by group, group*, official, standard, predefined, provided, seed, shuffl*, last, latest, most recent, later,
      years, separate, independent, external, disjoint]]
  - [[split*, divid*, partition*, set aside, reserv*, held out], [<percent>, <number>]]
  - [[<percent>], [train*], [test*, validat*]]
  - [[<percent>], [for testing, for test, for the test, as the test, as test, as a test, for validation, for evaluation]]
  - [[<test>], [<whole>], [<train>]]
  - [[<test>], [<percent>], [<example>, data*]]
  - [[split in, split into, split as, divided into, partitioned into], [data*, <example>, set, sets]]
  - [[train*], [test*], [<year>]]
  - [[<cv>, train test split]]

confusion_matrix:
  - [[<matrix>, confusion, conf mat*, confmat, confused with]]
  - [[<cell>], [<whole>]]

primary_metric:
  - [[primary, main, key, headline, principal, chosen, chief, preferred, most important, official], [metric*, measure*, criterion, endpoint, outcome, score]]
  - [[<metric>], [primary, prioriti*, optimi*, focus*, headline, we use, i use, we used, i used, we chose, i chose, we choose,
      chosen, selected, is used, was used, be used, are used, were used, evaluated by, evaluated using, evaluated with,
      evaluated on, measured by, measured using, ranked by, as metric*, as the metric, evaluation metric*, we report, matters,
      maximi*, minimi*, operative, selecting, select, tuned for, tuned on, best by, judged, decisive, emphasi*, main, concern*,
      will use, will be using, performance metric*, scoring metric*, as our metric]]
  - [[<metric>], [best model, selection, choose, chose, pick*, compar*], [based on, lowest, highest, according to, score, by]]

# Strict, since `init` declares the metric that it names.
named_primary:
  - [[primary metric, main metric, headline metric, principal metric, primary evaluation metric, main evaluation metric,
      primary measure, primary endpoint], [<metric>]]
rejected_metric:
  - [[not, never, wrong, poor, bad, misleading, unsuitable, inappropriate], [<metric>]]

metric_reason:
  - [[<metric>, metric*, measure*], [because, since, as it, as they, so that, due to, given, reason*, why, matter*, important, cost*, imbalance*,
      unbalanced, suit*, appropriate, misleading, penali*, robust, interpretab*, prioriti*, account*, standard, reflect*, captur*,
      ensur*, treats, weighs, in order to, therefore, chosen, chose, insensitive, same unit*,
      measures, preferred, informative, critical, crucial, essential, relevant, useful, helps, allows, unlike, independent of]]
  - [[miss*, false negative*, false positive*, false alarm*], [cost*, expensive, worse, matter*, harm*, danger*]]

threshold_reason:
  - [[threshold*, cutoff*, cut off*, operating point],
     [because, since, so that, to maximi*, maximi*, minimi*, optimi*, chosen, chose, select*, tuned, picked, cost*, balanc*,
      youden*, capacity, in order to, to catch, to keep, to reach, trade*, prioriti*, rationale, favo*, lowered, raised, to improve]]

error_analysis:
  - [[error analysis, failure*, misclassif*, mistak*, confused, confuses, confusing, struggl*, mispredict*, mislabel*, wrongly,
      incorrectly, underpredict*, overpredict*, under predict*, over predict*, underestimat*, overestimat*, residual*, hardest,
      weakest, weaker, most errors, largest errors, worst, gets wrong, got wrong, fails on, fails to, failed to, misses, missed]]
  - [[errors, false positive*, false negative*, false alarm*], [most, mostly, main*, occur*, come, came, concentrat*, due to, caused, common,
      tend*, because, where, when, among, between, often, large*, high*, many]]

spread_named:
  - [[<deviation>, <standard_error>, <interval>, variance, error bar*]]

spread_given:
  - [[<deviation>, <standard_error>, <interval>], [<fraction>, <result>]]

binary:
  - [[binary classif*, binary task, binary problem, binary target, binary outcome, binary label*, binary predict*,
      binary decision, binary model, binary cross*, two class*, two categories]]

several_classes:
  - [[multiclass, multi class, multilabel, multi label, softmax, three way, three class, <many_classes>]]

# A public data set, whose split and classes the reader can look up.
named_benchmark:
  - [[mnist, cifar, conll, imagenet, coco, pascal voc, glue, squad, gtsrb, gtsdb, svhn, uci har, mit bih, librispeech,
      cityscapes, kitti, fer, imdb, sst, snli, mnli, newsgroups, chestx*, leaderboard, official split]]
  - [[kaggle, competition, challenge], [test, testing, submission*]]

pictured_matrix:
  - [[<matrix>, confusion, conf mat*, confmat], [figure, fig, png, jpg, jpeg, svg, pdf, plot*, heatmap, image, shows, shown, below]]

# A metric is named beside a number, whether or not that was read as its value.
metric_valued:
  - [[<metric>], [<number>, <result>]]

# Defines the metrics that it names as macro averages.
class_mean:
  - [[each class, per class, every class, class wise, chacune des classes, chaque classe, cada clase],
     [then averag*, and averag*, the average, the mean, their mean, their average, moyenne, promedio],
     [comput*, calcul*]]
  - [[mean f, average f], [<notation>]]

official_split:
  - [[official, benchmark, leaderboard, coco, imagenet, glue, squad]]

folds:
  - [[<cv>, fold, folds, runs, seeds, repeat*, repetitions, trials, averaged over, averaged across, mean over, mean across,
      average over, average across, average of, bootstrap*, resampl*, per subject, per patient, per image, per user]]

# Folds that served only to choose a setting say nothing of how the results were measured.
tuning:
  - [[chose, choose, chosen, select*, tune*, tuning, search*, hyperparameter*, optimi*, pick*]]

# Results that count something smaller than an example.
finer_units:
  - [[pixel*, token*, segmentation, multilabel, multi label, entity, entities, frame, frames, window*, character*, voxel*]]

negated_errors:
  - [[neg, negative, negated, cross val*, grid search*, best score, <cv>]]

roc:
  - [[roc, auroc, receiver operat*, tpr, true positive rate, c statistic, c index, concordance]]

baseline:
  - [[baseline*, base line, benchmark*, dummy, no skill, chance, random guess*, no information rate, null model,
      null accuracy, always predict*, always answer*, always guess*, persistence, state of the art, sota, zero r],
     [<fraction>, <percent>, <result>]]

per_class_table:
  - [[per class, class wise, classwise, each class, classification report], [precision, recall, sensitivity, report], [figure, fig, png, appendix]]

# What a report on a benchmark of language models owes its reader.
subset:
  - [[subset*, subsampl*, sub sampl*, random sample, randomly sampled, randomly selected, smoke test]]
  - [[limit*, first, sampled, sample of, only, out of], [<whole>], [<example>, question*, problem*, prompt*, item*, doc*]]
  - [[limit], [<whole>, <number>]]

unanswered:
  - [[empty, blank, unparse*, unparsable, invalid, malformed, truncated, cut off, refus*, unanswered, failed, timed out, nan, undefined],
     [answer*, output*, response*, completion*, generation*, prediction*, call*, judg*, annotat*, mask*, case*]]
  - [[pars*, extract*], [fail*, error*, could not]]

answer_filter:
  - [[strict, flexible, flex, filter*, extract*, lenient]]

best_of_n:
  - [[best of, oracle, any of, at least one, at least once]]

# The results are those of public benchmarks, each with its own metric, split and classes.
benchmark_study:
  - [[benchmarks, benchmark data*, benchmark task*, benchmark suite*, benchmarking data*, public datasets, standard datasets]]
  - [[datasets, data sets, corpora, benchmark], [<citation>]]

classifying:
  - [[classif*, <kinds>, <matrix>, diagnos*]]

# Answers that are right or wrong, and of no class.
open_answers:
  - [[question answer*, qa, vqa, multiple choice, reasoning, llm, llms, language model*, prompt*]]

boxes:
  - [[detector*, object detect*, bounding box*, boxes, yolo*, iou, intersection over union, coco, instance segment*]]

ranked_lists:
  - [[retriev*, query, queries, re identif*, reid, recommend*, hashing, multilabel, multi label, ranking, gallery]]

iou_stated:
  - [[iou, ious, tiou, intersection over union, overlap], [<number>, <result>], [<metric>, threshold*]]
