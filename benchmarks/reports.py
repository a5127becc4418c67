"""Reports for the benchmark's data, with every number from scikit-learn."""

from __future__ import annotations

import numpy as np
from sklearn import metrics


def binary_report(truth: np.ndarray, score: np.ndarray, count: np.ndarray, wrong: bool) -> str:
    """A sound report or, if `wrong`, one with three usual slips and a number that has no cause."""
    labels, weights = (score >= 0.5).astype(int), {"sample_weight": count}
    (tn, fp), (fn, tp) = metrics.confusion_matrix(truth, labels, **weights).astype(int)
    size, positives = tn + fp + fn + tp, fn + tp
    per_class = np.transpose(metrics.precision_recall_fscore_support(truth, labels, **weights))
    class_rows = "\n".join(
        f"| {name} | {precision:.3f} | {recall:.3f} | {f1:.3f} | {support:,.0f} |"
        for name, (precision, recall, f1, support) in zip(
            ("legitimate", "fraud"), per_class, strict=True
        )
    )
    f1 = metrics.f1_score(truth, labels, average="weighted" if wrong else "macro", **weights)
    roc_auc = metrics.roc_auc_score(truth, labels if wrong else score, **weights)
    pr_auc = metrics.average_precision_score(truth, score, **weights) + 0.071 * wrong
    brier = metrics.brier_score_loss(truth, score, **weights) ** (0.5 if wrong else 1)
    trivial = metrics.f1_score(truth, 0 * labels, average="macro", **weights)
    return f"""# Fraud detection

## Results

The test set is a stratified random split of {size:,} transactions: {positives:,} fraud and
{size - positives:,} legitimate. We use the default threshold of 0.5. We chose the primary metric
because misses and false alarms both cost money.

| Metric | Detector | Majority baseline |
|---|---|---|
| Macro-F1 | {f1:.3f} | {trivial:.3f} |
| PR-AUC | {pr_auc:.3f} | {positives / size:.3f} |
| ROC-AUC | {roc_auc:.3f} | 0.500 |

The Detector's accuracy is {(tp + tn) / size:.3f}, its Brier score is {brier:.3f} and its log loss
is {metrics.log_loss(truth, score, **weights):.3f}.

| Class | Precision | Recall | F1 | Support |
|---|---|---|---|---|
{class_rows}

| | Predicted legitimate | Predicted fraud |
|---|---|---|
| Actual legitimate | {tn:,} | {fp:,} |
| Actual fraud | {fn:,} | {tp:,} |

## Error analysis

Most false negatives are small payments, and most false positives are first purchases abroad.
"""


def class_report(truth: np.ndarray, labels: np.ndarray) -> str:
    table = np.transpose(metrics.precision_recall_fscore_support(truth, labels, zero_division=0))
    rows = "".join(
        f"| species{label} | {precision:.3f} | {recall:.3f} | {f1:.3f} | {support:.0f} |\n"
        for label, (precision, recall, f1, support) in enumerate(table)
    )
    f1 = metrics.f1_score(truth, labels, average="macro")
    return (
        f"# Results\n\nOn the test set macro-F1 is {f1:.3f}.\n\n"
        f"| Class | Precision | Recall | F1 | Support |\n|---|---|---|---|---|\n{rows}"
    )


def model_report(truth: np.ndarray, scores: dict[str, np.ndarray]) -> str:
    rows = "".join(
        f"| {name} | {metrics.f1_score(truth, score >= 0.5, average='macro'):.3f} "
        f"| {metrics.roc_auc_score(truth, score):.3f} "
        f"| {metrics.average_precision_score(truth, score):.3f} |\n"
        for name, score in scores.items()
    )
    return (
        "# Results\n\nTest results at a threshold of 0.5:\n\n"
        f"| Model | Macro-F1 | ROC-AUC | PR-AUC |\n|---|---|---|---|\n{rows}"
    )


def page_lines(truth: np.ndarray, score: np.ndarray, page: int) -> list[str]:
    """A page of a thesis: prose with numbers that are no claims, and one sentence of claims."""
    cut = round(0.1 + page % 80 / 100, 2)
    precision, recall, _, _ = metrics.precision_recall_fscore_support(
        truth, score >= cut, average="binary"
    )
    prose = [
        f"Batch {page}.{line} holds the payments of {line + 2} shops, taken over {line + 7} days "
        "and cleaned as described before."
        for line in range(40)
    ]
    claims = (
        f"At a threshold of {cut} the Detector has a precision of {precision:.3f} "
        f"and a recall of {recall:.3f} on the test set."
    )
    return [*prose[:20], "", claims, "", *prose[20:]]
