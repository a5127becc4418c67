# Names that mean another metric, or mean one at all, in a project of one task. The kinds of names
# are those of metrics.yaml. `replaces` is the key that a manifest may give for it.

ranking:
  map_at_k:
    replaces: map
    names: [map, mean average precision, mean avg precision, map cut]
    before_at: [ap, average precision]
  precision_at_k:
    before_at: [p, prec, precision]
  recall_at_k:
    before_at: [r, rec, recall]
  hits_at_k:
    before_at: [success, s, accuracy, acc]
  mrr:
    before_at: [rr]
