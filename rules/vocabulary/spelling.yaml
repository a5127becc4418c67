# A word that is one slip away from one of these is read as it: `accurracy`.
often_misspelt: [accuracy, precision, sensitivity, specificity]
# As near to them, but words in their own right.
not_misspelt: [accurate, inaccuracy, imprecision, sensitive, sensibility, insensitivity]
