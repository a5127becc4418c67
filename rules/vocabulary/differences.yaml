# Words beside a difference in percent that say which form it has. `--fix` keeps that form.
absolute: [absolute, absolutely, abs, points, point, pts, pp]
relative: [relative, relatively, rel]
errors: [error, errors, mistakes]
# After one of those words, it only names the rival: `3% relative to BERT`.
before_rival: [to]
