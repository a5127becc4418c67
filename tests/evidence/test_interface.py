"""Evidence that has values and no rows, as a lock or a log has, is enough for `verify`."""

from metricaudit.core.source import Source
from metricaudit.evidence.interface import Evidence
from metricaudit.manifest.load import load_manifest
from metricaudit.metrics.tallies import NoValue
from metricaudit.verify.verify import verify_claims
from tests.claims.reading import statements


class Listed(Evidence):
    def __init__(self, evaluation, values):
        super().__init__(evaluation, ["SVM"], ["0", "1"])
        self.values = values

    def splits(self):
        return ["test"]

    def value(self, reading):
        if reading.split != "test" or reading.metric not in self.values:
            raise NoValue("it is not listed")
        return self.values[reading.metric]


def test_two_methods_make_a_kind_of_evidence(project):
    path = project.manifest("task: binary\npredictions: [{model: SVM, file: test.csv}]\n")
    [evaluation] = load_manifest(Source.at(path)).evaluations
    evidence = Listed(evaluation, {"accuracy": 0.9124, "recall": 0.8})
    report = statements(
        "The accuracy is 0.912 ± 0.01.\n\nThe recall is 0.75.\n\nThe MCC is 0.5.\n\n"
        "The test set has 200 rows."
    )
    verdicts = verify_claims(report, lambda claim: [evidence])
    assert {
        verdict.claim.number.text: (verdict.status, verdict.reason) for verdict in verdicts
    } == {
        "0.912": ("verified", None),
        "0.01": ("unchecked", "there are no predictions"),
        "0.75": ("mismatch", None),
        "0.5": ("unchecked", "it is not listed"),
        "200": ("unchecked", "there are no rows to count"),
    }
