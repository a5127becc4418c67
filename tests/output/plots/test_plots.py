"""What is drawn is held to scikit-learn's own curves."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn import metrics
from sklearn.calibration import calibration_curve

from metricaudit.cli.inputs import load_evaluations
from metricaudit.output.plots.by_task import plots_of
from tests import projects


def drawn(project, design):
    project.manifest(design(project, np.random.default_rng(0)))
    found = {}
    for plot in plots_of(load_evaluations(".")[0]):
        plot.draw(found.setdefault(plot.name, Figure().add_subplot()))
    return found


def line(axes, name):
    return next(line.get_xydata() for line in axes.lines if line.get_label().startswith(name))


@pytest.mark.parametrize(
    ("design", "names"),
    [
        (
            projects.multiclass,
            "confusion-matrix classes roc-curve precision-recall-curve reliability",
        ),
        (projects.multilabel, "classes roc-curve precision-recall-curve"),
        (projects.regression, "predicted-against-actual residuals"),
        (projects.ranking, "depth"),
        (projects.detection, "classes overlap"),
        (projects.folds, "confusion-matrix"),
    ],
)
def test_each_task_gets_the_plots_that_its_predictions_allow(project, design, names):
    assert list(drawn(project, design)) == [*names.split(), "models"]


def test_binary_plots_agree_with_scikit_learn(project):
    plots, rows = drawn(project, projects.binary), pd.read_csv("test.csv")
    truth, score, flagged = rows.y, rows.gbm, rows.gbm >= 0.4

    for name, area in (
        ("roc-curve", metrics.roc_auc_score),
        ("precision-recall-curve", metrics.average_precision_score),
    ):
        x, y = line(plots[name], "Gradient Boosting").T
        assert np.trapezoid(y, x) == pytest.approx(area(truth, score))
    point = [metrics.recall_score(truth, flagged), metrics.precision_score(truth, flagged)]
    assert line(plots["precision-recall-curve"], "Operating point")[0] == pytest.approx(point)

    cut, value = line(plots["threshold-sweep"], "F1")[30]
    assert value == pytest.approx(metrics.f1_score(truth, score >= cut))

    cells = [int(text.get_text()) for text in plots["confusion-matrix"].texts]
    assert cells == metrics.confusion_matrix(truth, flagged).ravel().tolist()

    observed, expected = calibration_curve(truth, score, n_bins=10)
    dots = plots["reliability"].collections[0].get_offsets()
    assert np.asarray(dots) == pytest.approx(np.column_stack([expected, observed]))

    top_tenth = rows.nlargest(60, "gbm").y.sum() / truth.sum()
    assert line(plots["gains-and-lift"], "Gain")[10] == pytest.approx([0.1, top_tenth])


def test_residuals_are_actual_minus_predicted(project):
    plots, rows = drawn(project, projects.regression), pd.read_csv("test.csv")
    expected = np.column_stack([rows.forest, rows.price - rows.forest])
    assert plots["residuals"].lines[0].get_xydata() == pytest.approx(expected)
