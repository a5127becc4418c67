# Words that the readers of reports look for. Case does not matter.

# A caption starts with one of these and a number.
table_captions: [table, tab., tableau, tabla, tabelle, tabela, tabel]
figure_captions: [figure, figura, fig., fig, abbildung]

# What a table has in place of a number.
missing_values: [n/a, na, nan]

# In a header whose columns are only one space apart, these belong to the word before: `F1 score`.
header_endings: [score]

# Where a line of a PDF ends after one of these, its hyphen is kept: `cross-validation`.
hyphenated_prefixes: [cross, macro, micro, weighted, held, fold, "false", "true", f, k, r]
