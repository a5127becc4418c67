"""Items put in order by a score: in one list, or in a list for each query."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from metricaudit.core.errors import AuditError, suggest
from metricaudit.core.phrasing import listed, plural
from metricaudit.core.reading import Reading
from metricaudit.core.source import Source
from metricaudit.metrics.estimators.ordered_lists import ordered_lists
from metricaudit.metrics.mistakes import Mistake, example_name, worst_rows
from metricaudit.metrics.registry import Needs
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.predictions.answers import read_answers
from metricaudit.predictions.columns import Array, CellError, Labels, as_numbers
from metricaudit.predictions.examples import Examples
from metricaudit.predictions.judged_runs import judged_run
from metricaudit.predictions.labels.score_columns import score_form
from metricaudit.predictions.labels.spelling import Spellings, label_key, polarity
from metricaudit.predictions.load import OwnTables, RunFiles
from metricaudit.predictions.missing import settle_blanks
from metricaudit.predictions.ranked_lists import RankedLists
from metricaudit.predictions.readers.formats import open_table
from metricaudit.predictions.readers.table import Table
from metricaudit.predictions.readers.trec import open_retrieval
from metricaudit.predictions.roles import column_names
from metricaudit.predictions.rows import Rows
from metricaudit.predictions.sets import PredictionSet
from metricaudit.tasks import plain_words as words
from metricaudit.tasks.task import Task


def own_tables(files: RunFiles) -> OwnTables:
    """A run and its judgements, unless the manifest names their columns by position."""
    if not files.truth or any(map(str.isdecimal, column_names(files.entry.columns))):
        return [], []

    def opened(sources: list[Source], is_truth: bool) -> list[Table]:
        tables = [open_retrieval(source, is_truth) for source in sources]
        if not any(tables):
            return []
        return [table or open_table(source) for table, source in zip(tables, sources, strict=True)]

    return opened(files.predictions, is_truth=False), opened(files.truth, is_truth=True)


def from_rows(examples: Examples) -> PredictionSet:
    if not examples.is_joined:
        rows = examples.truth_rows
        return judged_run(
            examples, _relevance(rows.labels(str(examples.columns["truth"])), examples)
        )
    answers = read_answers(examples)
    truth = answers.truth
    if not isinstance(truth, Labels) or answers.score is None or answers.score.values.ndim > 1:
        message = "a ranking task takes one relevance and one score"
        help = "Name one `truth` and one `score` column, with one row per ranked item."
        raise AuditError(message, examples.rows.place(0), help)
    relevance = _relevance(truth, examples)
    examples.truth_rows.refuse(relevance < 0, "relevance must be 0 or more", "Correct the cell.")
    score, kind = score_form(answers.score.values, examples)
    data = examples.as_set(truth=relevance, score=score, score_kind=kind)
    return settle_blanks(data, answers.blank, examples)


def _relevance(truth: Labels, examples: Examples) -> Array:
    if examples.evaluation.positive is None:
        return _graded_relevance(truth, examples.truth_rows)
    return _named_relevance(truth, examples.evaluation.positive, examples)


def _named_relevance(truth: Labels, positive: str, examples: Examples) -> Array:
    """1 where the truth is the label that the manifest calls positive."""
    spellings = Spellings(examples.evaluation.classes)
    relevant = spellings.add(positive)
    relevance = truth.lookup([spellings.find(name) == relevant for name in truth.names], float)
    if not relevance.any():
        message = f"the positive class `{positive}` is not in the truth"
        help = suggest(positive, truth.names[:100])
        raise AuditError(message, examples.evaluation.where("positive"), help)
    return relevance


def _graded_relevance(truth: Labels, rows: Rows) -> Array:
    """From words such as yes and no, or from numbers."""
    meanings = [polarity(label_key(name)) for name in truth.names]
    if None not in meanings:
        return truth.lookup(meanings, float)
    try:
        relevance = as_numbers(truth)
    except CellError as error:
        help = "Give relevance as numbers, or name the relevant label under `positive`."
        raise rows.error(error.row, f"the truth {error.message}", help) from None
    rows.refuse(~np.isfinite(relevance), "relevance must be a number", "Correct the cell.")
    return relevance


def baseline_set(name: str, scored: Scored, results: Results) -> PredictionSet:
    """Tied scores share their places, so one score for all is a random order."""
    if scored.data.lists is not None:
        return scored.data.but(lists=scored.data.lists.in_random_order())
    return scored.data.but(score=np.broadcast_to(0.0, scored.data.rows))


def worst_mistakes(results: Results, scored: Scored, most: int) -> list[Mistake]:
    """The irrelevant items with the highest scores, among those that outrank a relevant one."""
    if scored.data.lists is not None:
        return list(_worst_queries(scored, scored.data.lists, most))
    data, scores = scored.data, scored.scores()
    query = np.zeros(data.rows, np.int8) if data.query is None else data.query.codes
    lowest_relevant = np.full(int(query.max()) + 1, np.inf)
    np.minimum.at(lowest_relevant, query[data.truth > 0], scores[data.truth > 0])
    wrong = np.flatnonzero((data.truth == 0) & (scores > lowest_relevant[query]))
    mistakes = []
    for row in wrong[np.argsort(-scores[wrong], kind="stable")[:most]].tolist():
        above = scored.rows.weights[(query == query[row]) & (scores > scores[row])].sum()
        where = "" if data.query is None else f" of query {data.query.at(row)}"
        place = f"place {above + 1:,.0f}{where}"
        name = example_name(data, row)
        mistakes.append(Mistake(row, name, "not relevant", place, float(scores[row])))
    return mistakes


def _worst_queries(scored: Scored, run: RankedLists, most: int) -> Iterator[Mistake]:
    """Those whose first relevant document stands lowest, or was not retrieved."""
    lists = ordered_lists(scored)
    first_hit, is_hit = np.full(lists.queries, np.inf), lists.relevance > 0
    np.minimum.at(first_hit, lists.query[is_hit], lists.rank[is_hit] + 1)
    for row in worst_rows((first_hit > 1) & (lists.relevant > 0), first_hit, most):
        assert scored.data.query is not None
        relevant = run.relevant.ids[run.relevant.query == row].present()
        found = f"none of them in {plural(int(lists.sizes[row]), 'place')}"
        if np.isfinite(first_hit[row]):
            found = f"the first at place {first_hit[row]:,.0f}"
        name = f"query {scored.data.query.at(row)}"
        yield Mistake(row, name, f"relevant: {listed(relevant, most=3)}", found, None)


def plain_words(results: Results) -> Iterator[str]:
    has_lists = results.scored(results.headline).data.query is not None
    k = results.evaluation.review_capacity or (5 if has_lists else 10)
    params = (("k", k),)
    where = "of a list, on average" if has_lists else "of the list"
    relevant = words.some(words.value_of(results, "precision_at_k", params=params), "items")
    at_random = words.value_of(results, "precision_at_k", model="majority", params=params)
    yield (
        f"{words.model_name(results)} puts items in order. In the first {k:,} places {where}, "
        f"{relevant} are relevant; a random order gives {words.out_of(at_random)}."
    )
    found = words.some(words.value_of(results, "recall_at_k", params=params), "relevant items")
    yield f"Those places hold {found}."


TASK = Task(
    name="ranking",
    from_rows=from_rows,
    own_tables=own_tables,
    has_one_score=True,
    has_queries=True,
    gives=(Needs.SCORES, Needs.RANKED_LIST),
    usual_primary=Reading("ndcg"),
    why_primary="it rewards relevant items near the top",
    key_metrics=("ndcg", "map_at_k", "mrr", "precision_at_k", "recall_at_k"),
    baselines=("majority",),
    baseline_title="Random-order",
    baseline_set=baseline_set,
    plots=("depth_curve", "gains_and_lift"),
    plain_words=plain_words,
    worst_mistakes=worst_mistakes,
)
