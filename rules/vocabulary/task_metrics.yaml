# Names that mean another metric, or mean one at all, in a project of one task. The kinds of names
# are those of metrics.yaml. `replaces` is the key that a manifest may give for it.

ranking:
  map_at_k:
    replaces: map
    names: [map score, mean average precision, mean avg precision]
    capitals: [MAP, mAP, MaP]
    before_at: [ap, average precision]
    labels: [map]
  precision_at_k:
    before_at: [p, prec, precision]
  recall_at_k:
    before_at: [r, rec, recall]
  hits_at_k:
    before_at: [success, s, accuracy, acc]
  mrr:
    before_at: [rr]

text:
  rouge_1:
    capitals: [R-1, RG-1]
    labels: [r 1]
  rouge_2:
    names: [r 2, rg 2]
  rouge_l:
    capitals: [R-L, RG-L]
    labels: [r l]
  rouge_lsum:
    names: [r l sum]
  bleu:
    names: [bleu score]
    labels: [b 4]
  f1:
    names: [token f1, token level f1, token f1 score, word f1, squad f1, answer f1, qa f1]
  ser:
    names: [ser]
  exact_match:
    names: [exact match accuracy, exact match ratio, exact match rate, em accuracy]
    labels: [exact]

tagging:
  f1:
    names: [entity f1, entity level f1, span f1, span level f1, chunk f1, slot f1, ner f1, seqeval f1]
  precision:
    names: [entity precision, entity level precision, span precision]
  recall:
    names: [entity recall, entity level recall, span recall]
  accuracy:
    names: [token accuracy, token level accuracy, tag accuracy, tagging accuracy, word accuracy]

scores:
  accuracy:
    names: [pass rate, solve rate, success rate, resolve rate, resolved rate]
  hausdorff:
    labels: [hd]
  assd:
    labels: [asd, msd]
