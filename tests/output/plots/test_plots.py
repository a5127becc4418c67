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
from tests.support import table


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


@pytest.mark.parametrize("classes", [5, 43])
def test_many_classes_with_alike_names_stay_legible(project, classes):
    names = [f"Speed limit sign for all vehicles ({n} km/h) on the road" for n in range(classes)]
    truth = np.arange(classes).repeat(120)
    scores = np.eye(classes)[np.where(truth == 3, 0, truth)]
    columns = dict(zip(names, scores.T, strict=True))
    project.write("test.csv", table(y_true=np.array(names)[truth], **columns))
    declared = {"truth": "y_true", "score": {name: name for name in names}}
    project.manifest(f"task: multiclass\npredictions: [{{file: test.csv, columns: {declared}}}]")
    plots = {plot.name: plot.figure() for plot in plots_of(load_evaluations(".")[0])}
    for name in ("confusion-matrix", "classes", "roc-curve"):
        plots[name].draw_without_rendering()

    bars = [text.get_text() for text in plots["classes"].axes[0].get_yticklabels()]
    assert (len(set(bars)), "(3 km/h)" in bars[0]) == (classes, True)
    matrix = plots["confusion-matrix"].axes[0]
    for texts in (matrix.get_xticklabels(), matrix.get_yticklabels(), matrix.texts):
        boxes = [text.get_window_extent() for text in texts]
        assert [box.count_overlaps(boxes) for box in boxes] == [1] * len(boxes)
        assert min(text.get_size() for text in texts) >= 5
    (legend,), (curves,) = plots["roc-curve"].legends, plots["roc-curve"].axes
    assert "(3 km/h)" in legend.get_texts()[0].get_text()
    assert not legend.get_window_extent().overlaps(curves.get_window_extent())
