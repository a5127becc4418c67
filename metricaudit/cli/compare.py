from typing import Annotated, Literal

from typer import Argument, Option

from metricaudit.cli.console import inform, say, say_json, with_clear_errors
from metricaudit.cli.inputs import load_evaluations
from metricaudit.core.errors import AuditError, suggest
from metricaudit.metrics.listing import leading_reading, primary_reading
from metricaudit.metrics.results import Results
from metricaudit.metrics.uncertainty.alignment import Unpaired
from metricaudit.metrics.uncertainty.paired import PairedTest
from metricaudit.output.escaping import for_terminal
from metricaudit.output.paired_tests import comparison_fields, comparison_sentence, comparison_tests
from metricaudit.output.result import SCHEMA_VERSION


@with_clear_errors
def compare(
    a: Annotated[str, Argument(help="A declared model.")],
    b: Annotated[str, Argument(help="Another, or `majority`, `mean` or `median`.")],
    manifest: Annotated[str, Option(metavar="PATH", help="Default: the nearest manifest.")] = ".",
    format: Annotated[Literal["text", "json"], Option(help="How to print the tests.")] = "text",
) -> None:
    """Test whether two models really differ, on the same examples."""
    evaluations = load_evaluations(manifest)
    first, second = _model_named(a, evaluations), _model_named(b, evaluations)
    if first == second:
        raise AuditError("a model cannot be compared with itself", help="Name two models.")
    notices: list[str] = []
    tests = [
        (results, test)
        for results in evaluations
        if {first, second} <= {*results.models, *results.traits.baselines}
        for test in _tests(results, first, second, notices)
    ]
    if not tests:
        raise AuditError(f"no evaluation has predictions for both {first} and {second}")
    inform(notices)
    if format == "json":
        fields = [comparison_fields(results, test) for results, test in tests]
        say_json({"schema_version": SCHEMA_VERSION, "tests": fields})
    else:
        say(for_terminal(comparison_sentence(results, test)) for results, test in tests)


def _tests(results: Results, first: str, second: str, notices: list[str]) -> list[PairedTest]:
    if results.headline.split not in results.splits():
        message = f"there are no {results.headline.split} predictions"
        help = f"To compare on another split, write `split: {results.splits()[0]}`."
        raise AuditError(message, results.evaluation.where("split"), help)
    if primary_reading(results) is None:
        stand_in = results.title(leading_reading(results))
        notices.append(f"no primary metric is declared that can be recomputed; using {stand_in}")
    try:
        return comparison_tests(results, first, second, notices)
    except Unpaired as why:
        help = "A paired test needs both models scored on the same examples."
        raise AuditError(str(why), results.evaluation.where("predictions"), help) from None


def _model_named(name: str, evaluations: list[Results]) -> str:
    """A declared name, else an alias, else a trivial baseline. Case counts only to break a tie."""
    known = {model: model for results in evaluations for model in results.models}
    for results in evaluations:
        for entry in results.evaluation.entries:
            if entry.model:
                known |= {alias: entry.model for alias in entry.aliases if alias not in known}
        for baseline in results.traits.baselines:
            known.setdefault(baseline, baseline)
    if name in known:
        return known[name]
    for spelling, model in known.items():
        if spelling.casefold() == name.casefold():
            return model
    raise AuditError(f"`{name}` is not a declared model", help=suggest(name, known))
