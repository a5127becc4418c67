# Words in the cells of predictions files, in lower case.

# What stands for a missing value. Some of these can also be the name of a class.
missing: [na, n/a, none, "null", nan, <na>, inf, -inf]
spreadsheet_errors: ["#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?"]

# How the truth starts in a last row that sums the others up.
summaries: [total, totals, subtotal, subtotals, grand total, grand totals, sum, grand sum,
            mean, grand mean, average, grand average, avg, grand avg, accuracy]

# Usual headers that may as well be the first of a list of labels.
header_or_label: [target, gold, reference, id]
