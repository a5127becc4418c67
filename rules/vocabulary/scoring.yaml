# Words that tell the variants of one metric apart, as in `BLEU` beside `BLEU (lowercased)`.
words: [cased, uncased, lowercase, lowercased, lower, case, insensitive, sensitive, lc, tokenized,
        tokenised, detokenized, detokenised, tok, detok, stemmed, stemming, unstemmed, strict, lenient,
        relaxed, normalized, normalised, norm, raw, orthographic, punctuation, punct, sentence, corpus,
        utterance, token, entity, span]

# sacreBLEU's default settings, as its signature gives them.
signature: {case: mixed, tok: 13a, smooth: exp, nc: "6", space: "no"}
