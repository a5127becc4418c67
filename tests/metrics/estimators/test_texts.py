"""Each metric of text, and each of its variants, against the library that people use for it."""

import random
import string
import warnings
from statistics import fmean

import jiwer
import numpy as np
import pytest
import sacrebleu
from rouge_score.rouge_scorer import RougeScorer

from metricaudit.core.reading import Reading
from metricaudit.manifest.model import Evaluation
from metricaudit.metrics.uncertainty.intervals import interval
from metricaudit.metrics.uncertainty.paired import paired_test
from metricaudit.predictions.columns import objects
from metricaudit.predictions.sets import PredictionSet
from metricaudit.tasks import TASKS
from metricaudit.tasks.load import results_of

WORDS = [
    "The",
    "the",
    "a",
    "cat",
    "cats",
    "runs",
    "running",
    "home,",
    "fast.",
    "Why?",
    "it's",
    "well-known",
    "3.5",
    "café",
    "猫",
    "(yes)",
]
SEEDS = range(3)


def corpus(seed, references=1, rows=40, noise=0.25):
    """Answers, of which some are empty, and one list per stream of references."""
    draw = random.Random(seed)
    originals = [draw.choices(WORDS, k=draw.randint(2, 25)) for _ in range(rows)]

    def noisy(words):
        kept = [word for word in words if draw.random() > noise / 2] or words
        text = " ".join(draw.choice(WORDS) if draw.random() < noise else word for word in kept)
        return text.replace(". ", ".\n")

    streams = [list(map(noisy, originals)) for _ in range(references)]
    return [noisy(words) if draw.random() > 0.1 else "" for words in originals], streams


def results(streams, **models):
    truth = objects(zip(*streams, strict=True))
    sets = [
        PredictionSet(
            TASKS["text"], name, "test", "a.txt", truth, None, prediction=objects(answers)
        )
        for name, answers in models.items()
    ]
    return results_of(Evaluation("text", {}), sets)


def ours(answers, streams, metric, scoring=None, **params):
    found = results(streams, model=answers)
    return found.value(found.complete(Reading(metric).with_params(scoring=scoring, **params)))


def by_row(answers, streams):
    return zip(answers, map(list, zip(*streams, strict=True)), strict=True)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("scoring", "options"),
    [
        (None, {}),
        ("no tokeniser", {"tokenize": "none"}),
        ("lower case", {"lowercase": True}),
        ("no tokeniser, lower case", {"tokenize": "none", "lowercase": True}),
        ("intl tokeniser", {"tokenize": "intl"}),
        ("zh tokeniser", {"tokenize": "zh"}),
        ("char tokeniser", {"tokenize": "char"}),
    ],
)
def test_bleu_is_sacrebleus(seed, scoring, options):
    # The noisiest has orders with no match, which are smoothed.
    answers, streams = corpus(seed, seed + 1, rows=(4, 40, 40)[seed], noise=(0.7, 0.2, 0.2)[seed])
    expected = sacrebleu.corpus_bleu(answers, streams, **options).score / 100
    assert ours(answers, streams, "bleu", scoring) == pytest.approx(expected)


@pytest.mark.parametrize("order", [1, 2, 3])
def test_bleu_of_a_lower_order(order):
    answers, streams = corpus(order, 2)
    expected = sacrebleu.BLEU(max_ngram_order=order).corpus_score(answers, streams).score
    assert ours(answers, streams, f"bleu_{order}") == pytest.approx(expected / 100)


@pytest.mark.parametrize("seed", SEEDS)
def test_means_of_sentences(seed):
    answers, streams = corpus(seed, seed + 1)
    for metric, score in (("bleu", sacrebleu.sentence_bleu), ("chrf", sacrebleu.sentence_chrf)):
        expected = fmean(score(*row).score for row in by_row(answers, streams)) / 100
        assert ours(answers, streams, metric, "mean of sentences") == pytest.approx(expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_bleu_as_nltk_computes_it(seed):
    from nltk.translate.bleu_score import SmoothingFunction, corpus_bleu, sentence_bleu

    answers, streams = corpus(seed, seed + 1)
    rows = [
        ([one.split() for one in true], given.split()) for given, true in by_row(answers, streams)
    ]
    floor = SmoothingFunction().method1
    with warnings.catch_warnings(action="ignore"):
        expected = {
            "NLTK's corpus BLEU": corpus_bleu(*zip(*rows, strict=True)),
            "mean of NLTK's sentence BLEU": fmean(sentence_bleu(*row) for row in rows),
            "mean of NLTK's smoothed sentence BLEU": fmean(
                sentence_bleu(*row, smoothing_function=floor) for row in rows
            ),
        }
    assert {name: ours(answers, streams, "bleu", name) for name in expected} == pytest.approx(
        expected
    )


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("params", "options"),
    [
        ({}, {}),
        ({"word_order": 2}, {"word_order": 2}),
        ({"scoring": "chrF++"}, {"word_order": 2}),
        ({"scoring": "chrF3"}, {"beta": 3}),
        ({"scoring": "lower case"}, {"lowercase": True}),
    ],
)
def test_chrf_is_sacrebleus(seed, params, options):
    answers, streams = corpus(seed, seed + 1)
    expected = sacrebleu.CHRF(**options).corpus_score(answers, streams).score / 100
    assert ours(answers, streams, "chrf", **params) == pytest.approx(expected)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("scoring", "stems", "part"),
    [(None, False, "fmeasure"), ("stemmed", True, "fmeasure"), ("recall", False, "recall")],
)
def test_rouge_is_rouge_scores(seed, scoring, stems, part):
    answers, streams = corpus(seed, seed + 1 if part == "fmeasure" else 1)
    kinds = {
        "rouge_1": "rouge1",
        "rouge_2": "rouge2",
        "rouge_l": "rougeL",
        "rouge_lsum": "rougeLsum",
    }
    scorer = RougeScorer(list(kinds.values()), use_stemmer=stems)
    rows = [scorer.score_multi(true, given) for given, true in by_row(answers, streams)]
    expected = {key: fmean(getattr(row[kind], part) for row in rows) for key, kind in kinds.items()}
    assert {key: ours(answers, streams, key, scoring) for key in kinds} == pytest.approx(expected)
    assert expected["rouge_l"] < expected["rouge_lsum"]


def test_cocos_rouge_takes_the_best_precision_and_the_best_recall():
    precision, recall = 3 / 4, 2 / 2
    expected = (1 + 1.2**2) * precision * recall / (recall + 1.2**2 * precision)
    value = ours(["a b c d"], [["a b"], ["a b c x y z"]], "rouge_l", "as in the COCO caption tools")
    assert value == pytest.approx(expected)


def test_rouge_of_another_script():
    russian = ["кошка спит дома"]
    assert ours(russian, [russian], "rouge_1") == 0
    assert ours(["Кошка спит."], [russian], "rouge_1", "words of any script") == 2 * 2 / (2 + 3)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("metric", "rate"), [("wer", jiwer.wer), ("cer", jiwer.cer)])
def test_error_rates_are_jiwers(seed, metric, rate):
    answers, (truth,) = corpus(seed)
    assert ours(answers, [truth], metric) == pytest.approx(rate(truth, answers))
    mean = fmean(map(rate, truth, answers))
    assert ours(answers, [truth], metric, "as written, mean of utterances") == pytest.approx(mean)
    clean = jiwer.Compose([jiwer.ToLowerCase(), jiwer.RemovePunctuation()])
    cleaned = ([" ".join(text.split()) for text in clean(side)] for side in (truth, answers))
    expected = rate(*cleaned)
    assert ours(answers, [truth], metric, "lower case, no punctuation") == pytest.approx(expected)


def test_an_error_rate_may_exceed_one_and_takes_the_nearest_reference():
    assert ours(["a b c d"], [["x"]], "wer") == 4
    assert ours(["a b c d"], [["x"], ["a b c"]], "wer") == 1 / 3


def squad(answer, references):
    def words(text):
        bare = "".join(sign for sign in text.lower() if sign not in string.punctuation)
        return [word for word in bare.split() if word not in ("a", "an", "the")]

    def f1(given, true):
        shared = sum(min(given.count(word), true.count(word)) for word in set(given))
        return shared and 2 / (len(given) / shared + len(true) / shared)

    truths = list(filter(None, map(words, references)))
    return words(answer) in truths, max(f1(words(answer), true) for true in truths)


@pytest.mark.parametrize("seed", SEEDS)
def test_exact_match_and_f1_are_squads(seed):
    answers, streams = corpus(seed, seed + 1, noise=0.05)
    expected = np.mean([squad(*row) for row in by_row(answers, streams)], axis=0)
    assert 0 < expected[0] < expected[1] < 1
    assert [ours(answers, streams, key) for key in ("exact_match", "f1")] == pytest.approx(expected)


def test_a_question_with_no_answer_is_met_by_an_empty_one():
    answers, streams = ["", "Paris", ""], [["", "", "Rome"]]
    assert ours(answers, streams, "f1") == ours(answers, streams, "exact_match") == 1 / 3


def test_the_interval_of_bleu_is_that_of_resampling_sentences():
    answers, streams = corpus(0, rows=150)
    found = results(streams, model=answers)
    ends = interval(found, found.complete(Reading("bleu")))
    theirs = sacrebleu.BLEU().corpus_score(answers, streams, n_bootstrap=1000)
    assert (ends.high - ends.low) / 2 == pytest.approx(theirs._ci / 100, rel=0.15)


def test_two_systems_are_compared_sentence_by_sentence():
    answers, streams = corpus(0, rows=100)
    worse = [" ".join(answer.split()[:-1]) for answer in answers]
    found = results(streams, full=answers, cut=worse, copy=list(answers))
    chrf = found.complete(Reading("chrf"))
    test = paired_test(found, chrf, "cut")
    gap = (
        sacrebleu.corpus_chrf(answers, streams).score - sacrebleu.corpus_chrf(worse, streams).score
    )
    assert test.difference == pytest.approx(gap / 100)
    assert 0 < test.low < test.difference < test.high and test.p_value < 0.01
    assert paired_test(found, chrf, "copy").p_value == 1
