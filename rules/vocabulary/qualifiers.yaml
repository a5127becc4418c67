# Words that say what a number is about.

variant:
  macro: [macro avg, macro average, macro averaged, macro averaging, macro mean,
          unweighted average, unweighted mean, class averaged, averaged over classes, averaged across classes,
          averaged over the classes, averaged over all classes, averaged across all classes,
          mean per class, average per class, avg per class, mean class, average class, mean class wise,
          average class wise]
  micro: [micro avg, micro average, micro averaged, micro averaging]
  weighted: [weighted avg, weighted average, weighted averaged, weighted averaging, avg / total,
             support weighted, weighted mean]
  samples: [samples avg, samples average, sample averaged, example based]
  binary: [positive class, pos class]
# These are a variant only beside a metric's name.
variant_beside_metric:
  macro: [macro]
  micro: [micro]
  weighted: [weighted, wtd]
  samples: [samples]
  binary: [binary]

split:
  test: [test set, testing set, test data, testing data, test dataset, testing dataset, test split,
         test data set, testing data set, test partition, test cohort, test fold, test samples,
         test images, testing images, test examples, test cases, test period, test results,
         test performance, test comparison, test metrics, test evaluation, test time, test scores, données de test,
         jeu de test, ensemble de test, conjunto de prueba, conjunto de teste, data uji, 测试集]
  held-out: [held out, hold out, held out set, hold out set, unseen data, unseen test, out of sample]
  validation: [validation set, validation data, validation dataset, validation split, val set, dev set,
               development set, validation data set, validation samples, validation images,
               validation results, validation performance, validation metrics, validation fold,
               validation cohort, validation partition, val split, val data, valid set,
               held out validation, validation hold out, hold out validation, 验证集]
  train: [training set, train set, training data, train data, training dataset, train dataset,
          training split, train split, training data set, training samples, training images,
          training examples, in sample, training performance, training metrics, 训练集]
  cv: [cross validation, cross validated, cv, k fold, out of fold, oof, cross val, leave one out, loocv,
       across folds, over folds, x validation, k fold cv, cross validate, validation croisée,
       validación cruzada, 交叉验证]
# These name a split only beside a metric's name, in a label, or after `on`.
split_beside_metric:
  test: [test, testing]
  validation: [validation, val, valid, dev]
  train: [train, training, trn]

# The two classes of any binary task.
label:
  positive: [positive, positives]
  negative: [negative, negatives]

# What a detection is matched by.
iou_type:
  bbox: [bbox, type=bbox]
  segm: [segm, type=segm, mask]
  keypoints: [keypoints, type=keypoints]

area:
  small: [area=small, small objects]
  medium: [area=medium, medium objects]
  large: [area=large, large objects]

# A word that takes a number which is no result: `threshold 0.3`, `fold 2`.
setting:
  threshold: [threshold, thresholds, thresh, thr, cut off, cut point, decision threshold,
              probability threshold, classification threshold, operating point, operating threshold,
              seuil, umbral, τ]
  fold: [fold]
  run: [seed, run, random seed, random state]
  step: [epoch, epochs, step, steps, iter, iteration, batch, trial, round, checkpoint]
  label: [class, label, classe, clase, category, digit]
  top: [top]
  k: [k]
  beta: [beta, β]
  bins: [bins, n bins]
  iou: [iou, iou threshold]
  max_dets: [max dets]

count:
  tp: [tp, true positive, true positives]
  fp: [fp, false positive, false positives, false alarms]
  fn: [fn, false negative, false negatives]
  tn: [tn, true negative, true negatives]
  support: [support, sup]

# Other things that reports measure. A number that follows one is not the value of an earlier metric.
quantity: [incidence, likelihood, rand index, adjusted rand index, cost, costs, penalty, time, runtime, latency,
           speed, throughput, fps, memory, size, parameters, params, flops, gflops, learning rate, lr, dropout,
           momentum, weight decay, alpha, lambda, gamma, sigma, epsilon, eps, temperature, depth, weight,
           weights, coefficient, coefficients, coef, importance, correlation, corr, prevalence, base rate, rate,
           ratio, share, proportion, fraction, probability, probabilities, confidence, conf, variance, p value,
           statistic, gini, ks, geo, iba, g mean, nrmse, nmae, adjusted r2, adj r2, adjusted r squared,
           adj r squared, pseudo r2, pseudo r squared, median absolute error, medae, max error,
           explained variance, entropy, bias, margin, profit, revenue, price, savings, duration, age, count,
           counts, number, total, instances, images, rank, slope, intercept, odds ratio, hazard ratio,
           detection rate, detection prevalence, no information rate, acc > nir, mixed precision,
           half precision, single precision, double precision, full precision, floating point precision,
           numerical precision, sensitivity analysis, precision recall curve, precision recall curves,
           precision recall trade off, precision medicine, precision agriculture, product recall, coverage,
           error, errors, residual, residuals, skew, skewness, kurtosis, version, batch size, fit time,
           score time, aic, bic, f statistic, t statistic, f value, chi square, df, sparsity, overlap,
           agreement, similarity, distance, reward, utilization, utilisation, efficiency, speedup, divergence]

# What is counted in `1,000 test images`.
example: [examples, samples, rows, records, cases, observations, data points, instances, images, items,
          patients, subjects, participants, people, customers, users, transactions, documents, texts,
          sentences, reviews, tweets, messages, emails, articles, recordings, clips, scans, exams,
          entries, pairs, houses, students, individuals, tracings, molecules, compounds, videos]

currency: [€, £, ₹, ¥, ₩, usd, eur, gbp, inr, sgd, rs, rm, rp]
unit: [kg, g, mg, t, tons, tonnes, ha, m, cm, mm, km, µm, μm, nm, miles, ft, s, sec, seconds, ms, min, mins, minutes,
       h, hr, hrs, hours, days, weeks, months, years, yrs, cycles, units, dollars, usd, eur, euros, gbp,
       pounds, rupees, inr, sgd, yuan, kw, kwh, mw, mwh, gw, gwh, wh, billion, crore, w, degrees, °c, °f, c, ev, mev, kcal, mol, mpa,
       bpm, mmhg, db, ppm, mph, mpg, px, pixels, stars, thousand, million, lakh, lakhs, k, €, £, ₹]

# Values of a slice column that name a slice only together with the column: `smoker: yes`.
yes_or_no: [true, false, yes, no]
