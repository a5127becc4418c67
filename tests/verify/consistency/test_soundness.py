"""Numbers that some predictions did give are never called impossible."""

import math
import warnings
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as sk

from metricaudit.verify.consistency.search import Constraint, fitting_region
from tests.verify.support import accused_in


def printed(value, digits, is_truncated):
    exact = Fraction(value).limit_denominator(10**12) * 10**digits
    return f"{(math.trunc(exact) if is_truncated else round(exact)) / 10**digits:.{digits}f}"


def labels_of(matrix):
    """Truth, prediction and weight of each cell."""
    return *np.indices(matrix.shape).reshape(2, -1), matrix.ravel()


def binary_values(tp, fn, fp, tn):
    """By the textbook formulas. An undefined value is 0."""

    def over(a, b):
        return a / b if b else 0

    total, f1 = tp + fn + fp + tn, over(2 * tp, 2 * tp + fp + fn)
    chance = (tp + fn) * (tp + fp) + (tn + fp) * (tn + fn)
    spread = math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    precision, npv = over(tp, tp + fp), over(tn, tn + fn)
    return {
        ("accuracy", None, "Accuracy"): (tp + tn) / total,
        ("precision", 0, "Precision"): precision,
        ("recall", 0, "Recall"): tp / (tp + fn),
        ("specificity", 0, "Specificity"): tn / (tn + fp),
        ("fpr", 0, "FPR"): fp / (tn + fp),
        ("npv", 0, "NPV"): npv,
        ("f1", 0, "F1"): f1,
        ("f1", "macro", "Macro-F1"): (f1 + over(2 * tn, 2 * tn + fp + fn)) / 2,
        ("precision", "weighted", "Weighted precision"): (precision * (tp + fn) + npv * (tn + fp))
        / total,
        ("balanced_accuracy", None, "Balanced accuracy"): (tp / (tp + fn) + tn / (tn + fp)) / 2,
        ("mcc", None, "MCC"): over(tp * tn - fp * fn, spread),
        ("kappa", None, "Kappa"): over((tp + tn) * total - chance, total**2 - chance),
    }


def random_matrix(random, classes):
    """Often with empty cells, and never with an empty row."""
    shape = classes, classes
    matrix = random.integers(0, 10 ** random.integers(1, 5), shape) * (random.random(shape) < 0.8)
    matrix[np.arange(classes), random.integers(classes, size=classes)] += 1
    return matrix


def sections(make, seed, count):
    random = np.random.default_rng(seed)
    return "".join(f"## Part {index}\n\n{make(random)}\n\n" for index in range(count)).encode()


@pytest.mark.parametrize("is_truncated", [False, True])
def test_binary_metrics_beside_their_counts(project, is_truncated):
    def make(random):
        tp, fn, fp, tn = random_matrix(random, 2).ravel().tolist()
        digits = int(random.integers(2, 5))
        lines = [
            f"- {name}: {printed(value, digits, is_truncated)}"
            for (*_, name), value in binary_values(tp, fn, fp, tn).items()
            if random.random() < 0.5
        ]
        lines += [f"- TP: {tp}", f"- FN: {fn}", f"- FP: {fp}", f"- TN: {tn}"]
        counts = f"The binary test set has {tp + fn} positives and {fp + tn} negatives."
        return "\n".join([counts, "", *lines])

    assert accused_in(project, sections(make, is_truncated, 40)) == []


def test_binary_metrics_averaged_over_folds(project):
    def make(random):
        folds = [random_matrix(random, 2).ravel().tolist() for _ in range(3)]
        values = [binary_values(*fold) for fold in folds]
        lines = [
            f"- {key[2]}: {printed(np.mean([value[key] for value in values]), 3, False)}"
            for key in values[0]
        ]
        tp, fn, fp, tn = np.sum(folds, axis=0)
        counts = f"There are {tp + fn} positives and {fp + tn} negatives. Means over the folds:"
        return "\n".join([counts, "", *lines])

    assert accused_in(project, sections(make, 2, 40)) == []


@pytest.mark.parametrize("is_truncated", [False, True])
def test_classification_reports(project, is_truncated):
    def make(random):
        matrix = random_matrix(random, int(random.integers(2, 6)))
        truth, predicted, weights = labels_of(matrix)
        with warnings.catch_warnings(action="ignore"):
            rows = sk.classification_report(
                truth, predicted, sample_weight=weights, output_dict=True
            )
        digits, total = int(random.integers(2, 5)), matrix.sum()
        lines = [f"{'':12} {'precision':>9} {'recall':>9} {'f1-score':>9} {'support':>9}", ""]
        for name, row in rows.items():
            *values, size = (None, None, row, total) if name == "accuracy" else row.values()
            cells = [
                "" if value is None else printed(value, digits, is_truncated) for value in values
            ]
            lines.append(f"{name:>12} " + " ".join(f"{value:>9}" for value in (*cells, int(size))))
        return "```\n" + "\n".join(lines) + f"\n\nConfusion matrix:\n{matrix}\n```"

    assert accused_in(project, sections(make, is_truncated, 25)) == []


def test_regression_errors_alone_and_over_folds(project):
    def make(random, folds):
        errors = random.standard_t(2, (folds, 4)) * 10.0 ** random.integers(-1, 4)
        mse = (errors**2).mean(axis=1)
        values = {"MAE": abs(errors).mean(), "MSE": mse.mean(), "RMSE": np.sqrt(mse).mean()}
        lead = "Means over the folds: " * (folds > 1)
        return lead + ", ".join(
            f"{name} {printed(value, 2, random.random() < 0.5)}" for name, value in values.items()
        )

    for folds in (1, 5):
        assert (
            accused_in(project, sections(lambda random, n=folds: make(random, n), folds, 40)) == []
        )


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.integers(1, 14), st.integers(1, 20), st.data())
def test_the_search_agrees_with_brute_force(positives, negatives, data):
    every = {
        (tp, fp): binary_values(tp, positives - tp, fp, negatives - fp)
        for tp in range(positives + 1)
        for fp in range(negatives + 1)
    }
    near = every[data.draw(st.sampled_from(list(every)))]
    keys = data.draw(st.lists(st.sampled_from(list(near)), min_size=1, max_size=4, unique=True))
    limits = {}
    for key in keys:
        # The ends are irrational enough that no metric falls on one.
        low = near[key] + data.draw(st.integers(-8, 2)) / 100 + math.pi / 1e4
        limits[key] = low, low + data.draw(st.sampled_from([0.015, 0.1]))
    expected = {
        cell
        for cell, values in every.items()
        if all(low <= values[key] < high for key, (low, high) in limits.items())
    }
    constraints = [Constraint(*key[:2], *ends) for key, ends in limits.items()]
    region = fitting_region(constraints, (positives, negatives))
    ranges = zip(region.least_tp, region.least_fp, region.most_fp, strict=True)
    assert {(tp, fp) for tp, least, most in ranges for fp in range(least, most + 1)} == expected


@settings(derandomize=True, max_examples=15, deadline=None, database=None)
@given(st.lists(st.integers(1, 5_000_000), min_size=4, max_size=4), st.integers(2, 7))
def test_the_search_keeps_the_true_matrix_among_millions_in_few_ranges(cells, digits):
    tp, fn, fp, tn = cells
    half = 10.0**-digits / 2
    constraints = [
        Constraint(*key[:2], value - half, value + half)
        for key, value in binary_values(*cells).items()
        if key[0] in ("precision", "mcc", "f1")
    ]
    region = fitting_region(constraints, (tp + fn, fp + tn))
    holds_tp = (region.least_tp <= tp) & (tp <= region.most_tp)
    assert (holds_tp & (region.least_fp <= fp) & (fp <= region.most_fp)).any()
    assert len(region.least_tp) <= 2048
