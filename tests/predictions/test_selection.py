"""`where` keeps some rows, for any task."""

import pytest

from tests.predictions.samples import declare, numbers
from tests.support import table

TRUTH, ANSWERS, SITES = [1, 0, 1, 0, 1, 0], [1, 0, 0, 0, 0, 1], list("aaabbc")
HEAD = "task: binary\nwhere: {site: a}\n"


@pytest.mark.parametrize(
    ("kept", "accuracy"), [("A", 2 / 3), ("b", 1 / 2), ("[a, c]", 2 / 4), ("[a, b]", 3 / 5)]
)
def test_an_entry_overrides_the_default(project, kept, accuracy):
    project.write("p.csv", table(y_true=TRUTH, y_pred=ANSWERS, site=SITES))
    declare(project, f"file: p.csv, where: {{site: {kept}}}", HEAD)
    assert numbers(project)["accuracy"] == pytest.approx(accuracy)


@pytest.mark.parametrize("ids", [{}, {"id": range(6)}])
@pytest.mark.parametrize("homes", ["p", "t", "pt"])
def test_the_column_may_be_in_either_file(project, homes, ids):
    for name, column in (("p", {"y_pred": ANSWERS}), ("t", {"y_true": TRUTH})):
        site = {"site": SITES} if name in homes else {}
        project.write(f"{name}.csv", table(**ids, **column, **site))
    declare(project, "file: p.csv, truth_file: t.csv", HEAD)
    assert numbers(project)["accuracy"] == pytest.approx(2 / 3)


def test_it_picks_one_of_several_answers_to_each_example(project):
    project.write("p.csv", table(y_pred=TRUTH + ANSWERS, site=["b"] * 6 + ["a"] * 6))
    project.write("t.csv", table(y_true=TRUTH))
    declare(project, "file: p.csv, truth_file: t.csv", HEAD)
    assert numbers(project)["accuracy"] == pytest.approx(3 / 6)


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("site: d", "no row of p.csv has `d` under `site`"),
        ("cite: a", "there is no column `cite`"),
        ("site: c, y_true: 1", "meets the conditions on `site` and `y_true`"),
    ],
)
def test_a_condition_that_nothing_meets_is_named(project, where, message):
    project.write("p.csv", table(y_true=TRUTH, y_pred=ANSWERS, site=SITES))
    declare(project, f"file: p.csv, where: {{{where}}}", "task: binary\n")
    result = project.run("metrics")
    assert result.exit_code == 2 and message in " ".join(result.stderr.split())
