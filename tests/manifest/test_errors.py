import pytest

from tests.manifest.loading import START, problems


def test_every_error_is_given_at_once_in_order(project):
    project.manifest("""
        task: binry
        treshold: 0.5
        predictions:
          - model: SVM
            colums: {truth: y}
        rules: {wrong-numbers: off}
    """)
    result = project.run("check")
    assert (result.exit_code, result.stdout) == (2, "")
    expected = [
        *("`task` cannot be `binry`", "metricaudit.yaml:2:7", "Did you mean `binary`?"),
        *("unknown key `treshold`", "metricaudit.yaml:3:1", "Did you mean `threshold`?"),
        *("`predictions[0].file` is missing", "metricaudit.yaml:5:5", "Add `file:"),
        *("`predictions[0].colums`", "metricaudit.yaml:6:5", "Did you mean `columns`?"),
        *("`wrong-numbers`", "metricaudit.yaml:7:9", "Did you mean `wrong-number`?"),
    ]
    places = [result.stderr.index(part) for part in expected]
    assert places == sorted(places)


@pytest.mark.parametrize(
    ("text", "message", "help"),
    [
        ("report: a.md", "unknown key `report`", "Did you mean `reports`?"),
        ("truth: y", "unknown key `truth`", "belongs under `columns`"),
        ("file: a.csv", "unknown key `file`", "in an entry under `predictions`"),
        ("allow_waivers: false", "unknown key", "in a policy file"),
        ("evaluations: [{name: a, rules: {}}]", "`evaluations[0].rules`", "at the top level"),
        ("primary: auc", "`primary` cannot be `auc`", "`roc_auc` or `pr_auc`"),
        ("primary: {metric: Macro-F1}", "`primary.metric` cannot", "Did you mean `f1`?"),
        ("primary: {variant: macro}", "`primary.metric` is missing", "metric: f1"),
        ("split: holdout", "`split` cannot be `holdout`", "test, validation"),
        ("split: {prevalence: 5}", "`split.prevalence` cannot be `5`", "at most 1"),
        ("review_capacity: 0", "cannot be `0`", "at least 1"),
        ("review_capacity: many", "cannot be `many`", "a whole number"),
        ("predictions: a.csv", "`predictions` cannot be `a.csv`", "- file:"),
        ("predictions: [a.csv]", "`predictions[0]` cannot be `a.csv`", "- file:"),
        ("predictions: [{file: ''}]", "`file` is empty", "Give a path"),
        ("threshold: .nan", "cannot be `.nan`", "such as 0.5"),
        ("threshold: .inf", "cannot be `.inf`", "such as 0.5"),
        ("threshold: 1e999", "cannot be `1e999`", "such as 0.5"),
        ("threshold: 0,5", "cannot be `0,5`", "decimal point"),
        ("split: {prevalence: .nan}", "cannot be `.nan`", "a number"),
        ("threshold: {value: 0,35}", "`35` stands alone", "decimals with a point"),
        ("columns: {slices: age, sex}", "`sex` stands alone", "brackets around a list"),
        ("columns: {truth:y}", "`truth:y` stands alone", "space after the colon"),
        ("claims: [{metric: f1, value: high}]", "`value` cannot be `high`", "0.80"),
        ("claims: [{metric: f1, value: 1, evaluation: b}]", "unknown evaluation `b`", "none"),
        ("pins: [{text: 1, evaluation: b}]", "unknown evaluation `b`", "none"),
        ("claims: [{metric: lift, value: 2, params: {k: ten}}]", "cannot be `ten`", "10%"),
        ("metric_aliases: {recal: catch rate}", "cannot be `recal`", "`recall`"),
        ("waivers: [{rule: too-good, reason: ' '}]", "`waivers[0].reason`", "Give a reason"),
        ("rules: {too-good: loud}", "cannot be `loud`", "error, warning, note, off"),
        ("evaluations: [{name: a}, {name: a}]", "two evaluations are named `a`", "Rename"),
        ("task: regression", "`task` is given twice", "Keep one"),
        ("classes: {1: a, '1': b}", "`1` is given twice", "Keep one"),
        ("positive:\t1", "not valid YAML", "not tabs"),
        ('reports: "docs\\paper.md"', "not valid YAML", "Windows path"),
        ('reports: ["docs\\report.md"]', "backslash is an escape", "Windows path"),
        ("reports: *.md", "not valid YAML", "starts with `*`"),
        ("reports: 'a.md\npositive: 1\n", "never closed", "Close it"),
        ("positive:1\nsplit: test", "this line has no key", "space after the colon"),
        ("---\ntask: binary", "a second document", "Remove the `---`"),
        ("primary: {reason: [a]: b}", "not valid YAML", "put quotes"),
        ("positive: \x07", "control character", "Delete it"),
        ("[a]: b", "a key must be plain text", "quotes"),
    ],
)
def test_a_mistake_is_named_with_its_line_and_a_way_out(text, message, help):
    (problem,) = problems(text)
    assert message in problem.message
    assert help in problem.help
    assert (problem.location.path, problem.location.line) == ("metricaudit.yaml", 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "this is not a manifest"),
        ("- a", "this is not a manifest"),
        ("task: binary", "`version` is missing"),
        ("version: 1", "`task` is missing"),
        ("version: 1\nevaluations: [{name: a}]", "`task` is missing"),
        ("version: one\ntask: binary", "unknown `version`"),
        ("version: 2\nnew_key: 1", "this release cannot read version 2"),
        (START + 'positive: "\\UFFFFFFFF"', "not valid YAML"),
        (START + "extends: house.yaml", "no such file"),
    ],
)
def test_a_fault_of_the_whole_file(text, message):
    (problem,) = problems(text, start="")
    assert message in problem.message


def test_an_error_in_a_policy_names_the_policy(project):
    project.write("house.yaml", "version: 1\nallow_waivers: never\ntask: binary\n")
    places = [str(problem.location) for problem in problems("extends: house.yaml")]
    assert places == ["house.yaml:2:16", "house.yaml:3:1"]
