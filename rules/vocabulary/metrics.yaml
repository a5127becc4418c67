# The names that reports give to metrics. Spaces, hyphens, underscores and camelCase do not matter.
#   names     count anywhere, in any letter case
#   capitals  count anywhere, but only as they are written here
#   labels    count only as a table header, or before `:` or `=`
#   beside    count only next to a number, or in a comparison: `93% accurate`
#   before_at count only before `@`: `pass@1`
#   micro     are names that tell the reader that the average is micro
#   exact     are names that tell the reader that every label of an example must be right
#   bare      are names that leave the variant open, which `unnamed-variant` reports
#   agreement says that it can be measured between any two things, such as two raters
#   vouches   says that, in a table that names it, other metrics' `labels` count too
# A key may add a parameter: `fbeta beta=2`.

accuracy:
  vouches: true
  names: [accuracy, accuracies, acc, accu, accur, classification rate, correct classification rate,
          recognition rate, correctly classified instances,
          exactitude, exactitud, acuracia, akurasi, accuratezza, 准确率, 정확도, 正解率]
  exact: [subset accuracy, exact match ratio, exact match accuracy]
  capitals: [OA]
  beside: [accurate]
balanced_accuracy:
  names: [balanced accuracy, balanced acc, bal acc, bal accuracy, bacc, balanced classification rate,
          unweighted average recall]
  capitals: [UAR]
  labels: [ba]
error_rate:
  names: [error rate, err rate, misclassification rate, misclassification error, classification error,
          zero one loss, incorrectly classified instances]
precision:
  vouches: true
  names: [precision, precession, prec, positive predictive value, positive predicted value, pos pred value, ppv,
          precisao, presisi, precisione, 精确率, 정밀도, 適合率]
  labels: [p, pre, pr, box p]
  beside: [precise]
recall:
  vouches: true
  names: [recall, sensitivity, sensitivities, true positive rate, tp rate, tpr, sens, rappel,
          sensibilite, sensibilidad, sensibilidade, 召回率, 재현율, 再現率]
  labels: [r, rec, sen, se, sn]
  beside: [sensitive]
specificity:
  vouches: true
  names: [specificity, specificities, true negative rate, tn rate, tnr, specificite, especificidad,
          especificidade]
  labels: [spec, spe, sp]
  beside: [specific]
npv:
  names: [negative predictive value, negative predicted value, neg pred value, npv]
fpr:
  names: [false positive rate, false positives rate, fp rate, fpr, false alarm rate, fall out]
fnr:
  names: [false negative rate, false negatives rate, fn rate, fnr, miss rate]
f1:
  vouches: true
  names: [f1, f1 score, f1 measure, f score, f measure, f one, fl score]
  labels: [f]
  micro: [fb1]
fbeta:
  names: [f beta, fβ]
fbeta beta=2:
  names: [f2, f2 score, f2 measure]
fbeta beta=0.5:
  names: [f0.5, f0.5 score, f0.5 measure]
mcc:
  names: [mcc, matthews correlation coefficient, matthews correlation, matthews corrcoef, matthews corr,
          matthew's correlation coefficient, matthew's correlation, matthews coefficient,
          mathews correlation coefficient]
kappa:
  agreement: true
  names: [kappa, cohen's kappa, cohens kappa, cohen kappa, kappa coefficient, kappa statistic,
          cohen's κ, κ]
kappa weights=quadratic:
  agreement: true
  names: [qwk, quadratic kappa, quadratic weighted kappa, quadratically weighted kappa,
          quadratic weighted cohen's kappa]
kappa weights=linear:
  agreement: true
  names: [linear kappa, linear weighted kappa, linearly weighted kappa]
roc_auc:
  vouches: true
  names: [roc auc, auc roc, auroc, aucroc, roc area, area under the roc curve, area under roc curve,
          area under the roc, area under roc, area under the receiver operating characteristic curve,
          area under the receiver operating characteristic, area under the receiver operating curve,
          area under the receiver operator curve, area under the receiver operator characteristic,
          c statistic, c index, concordance statistic, concordance index, roc score]
  bare: [auc, area under the curve, area under curve]
  labels: [roc]
pr_auc:
  names: [pr auc, auc pr, auprc, aupr, aucpr, prc auc, auc prc, prc area, average precision,
          avg precision, precision recall auc, area under the precision recall curve,
          area under precision recall curve, area under the pr curve, area under pr]
  capitals: [AP]
  labels: [prc]
log_loss:
  names: [log loss, logarithmic loss, mlogloss, negative log likelihood]
  capitals: [NLL]
brier:
  names: [brier, brier score, brier loss, brier score loss]
ece:
  names: [ece, expected calibration error, calibration error]
top_k_accuracy:
  names: [top k accuracy]
precision_at_k:
  vouches: true
ndcg:
  vouches: true
  names: [ndcg, normalized discounted cumulative gain, normalised discounted cumulative gain, ndcg cut]
mrr:
  names: [mrr, mean reciprocal rank, recip rank]
map_at_k:
  names: [map cut]
r_precision:
  names: [rprec, r precision]
hits_at_k:
  before_at: [hit, hits, hit rate, hit ratio, hr]
lift:
  names: [lift]
gain:
  names: [cumulative gain, cumulative gains]
mae:
  names: [mae, mean absolute error, mean abs error, average absolute error]
mse:
  names: [mse, mean squared error, mean square error, mean sq error]
rmse:
  names: [rmse, root mean squared error, root mean square error, root mse, rms error,
          root mean square deviation, rmsep, rsme]
r2:
  names: [r2, r squared, r square, rsq, r2 score, coefficient of determination]
mape:
  names: [mape, mean absolute percentage error, mean absolute percent error]
hamming_loss:
  names: [hamming loss]
wape:
  names: [wape, wmape, weighted mape, weighted absolute percentage error,
          weighted mean absolute percentage error]
smape:
  names: [smape, symmetric mape, symmetric mean absolute percentage error]
msle:
  names: [msle, mean squared log error, mean squared logarithmic error]
rmsle:
  names: [rmsle, root mean squared log error, root mean squared logarithmic error]
pearson:
  agreement: true
  names: [pearson, pearson's r, pearson r, pearson correlation, pearson's correlation,
          pearson correlation coefficient]
  capitals: [PCC]
spearman:
  agreement: true
  names: [spearman, spearman's rho, spearman rho, spearman correlation, spearman's correlation,
          spearman's ρ, spearman rank correlation, spearman's rank correlation]
map:
  vouches: true
  names: [mean average precision]
  capitals: [mAP, MAP]
  labels: [map]
map area=small:
  capitals: [APs, APS, APsmall]
map area=medium:
  capitals: [APm, APM, APmedium]
map area=large:
  capitals: [APl, APL, APlarge]
mar:
  names: [mean average recall]
  capitals: [mAR]

# These are never recomputed.
mean_score: {}  # a manifest names each one
win_rate:
  names: [win rate]
lc_win_rate:
  names: [lc win rate, length controlled win rate]
hd95:
  names: [hd95, 95hd, 95 hd, hausdorff 95, hausdorff distance 95, 95 hausdorff distance,
          95% hausdorff distance, 95th percentile hausdorff distance]
hausdorff:
  names: [hausdorff, hausdorff distance]
assd:
  names: [assd, average surface distance, average symmetric surface distance, mean surface distance]
loss:
  names: [loss, losses, cross entropy, cross entropy loss, binary cross entropy, binary cross entropy loss,
          categorical cross entropy, categorical cross entropy loss, dice loss, iou loss, ssim loss, lpips loss]
perplexity:
  names: [perplexity, perplexities, ppl]
dice:
  names: [dice, dice coefficient, dice coef, dice coeff, dice index, dice similarity, dice similarity coefficient,
          mdice]
  capitals: [DSC]
iou:
  names: [iou, miou, intersection over union, jaccard, jaccard index, jaccard coefficient, jaccard similarity]
bleu:
  names: [bleu, bleu 4, sacre bleu]
bleu_1:
  names: [bleu 1]
bleu_2:
  names: [bleu 2]
bleu_3:
  names: [bleu 3]
chrf:
  names: [chrf, chrf2]
chrf word_order=2:
  names: [chrf++, chrf2++]
meteor:
  names: [meteor]
rouge:
  names: [rouge]
rouge_1:
  names: [rouge 1, rouge 1 f, rouge 1 f1, rouge 1 f measure]
rouge_2:
  vouches: true
  names: [rouge 2, rouge 2 f, rouge 2 f1, rouge 2 f measure]
rouge_l:
  names: [rouge l, rouge l f, rouge l f1, rouge l f measure]
rouge_lsum:
  names: [rouge l sum]
cider:
  names: [cider]
bertscore:
  names: [bertscore, bertscore f1]
exact_match:
  names: [exact match]
  capitals: [EM]
pass_at_k:
  before_at: [pass]
wer:
  names: [wer, word error rate]
cer:
  names: [cer, character error rate, char error rate]
ser:
  names: [sentence error rate]
ter:
  names: [translation edit rate]
  capitals: [TER]
eer:
  names: [eer, equal error rate]
psnr:
  names: [psnr, peak signal to noise ratio]
ssim:
  names: [ssim, structural similarity, structural similarity index]
fid:
  names: [fid, fréchet inception distance]
lpips:
  names: [lpips]
mase:
  names: [mase, mean absolute scaled error]
gmap:
  names: [gmap, gm map]
bpref:
  names: [bpref]
silhouette:
  names: [silhouette, silhouette coefficient]
