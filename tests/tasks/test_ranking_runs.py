"""Runs with their judgements, held to trec_eval."""

import json
from statistics import fmean

import numpy as np
import pytest
import pytrec_eval

from metricaudit.core.reading import Reading
from metricaudit.core.source import Source
from metricaudit.manifest.load import load_manifest
from metricaudit.tasks.load import load_results

MEASURES = {
    "map": ("map_at_k", None),
    "map_cut_5": ("map_at_k", 5),
    "ndcg": ("ndcg", None),
    "ndcg_cut_10": ("ndcg", 10),
    "recip_rank": ("mrr", None),
    "Rprec": ("r_precision", None),
    "P_5": ("precision_at_k", 5),
    "P_30": ("precision_at_k", 30),
    "recall_10": ("recall_at_k", 10),
    "success_5": ("hits_at_k", 5),
}
MANIFEST = "task: ranking\nreports: [report.md]\npredictions: [{file: %s, truth_file: %s}]"


def collection(seed=0, skill=1.0):
    """With ties, grades, unjudged and unretrieved documents, and queries in only one file."""
    judging, ranking = np.random.default_rng(seed), np.random.default_rng([seed, int(skill * 9)])
    qrels, run = {}, {}
    for query in range(1, 25):
        judged = judging.choice(40, judging.integers(1, 20), replace=False)
        grades = {f"d{doc}": int(judging.choice([0, 0, 1, 2, 3])) for doc in judged}
        found = [f"d{doc}" for doc in ranking.choice(45, ranking.integers(3, 35), replace=False)]
        scores = {doc: round(skill * grades.get(doc, 0) + ranking.normal(), 1) for doc in found}
        if query > 2:
            qrels[str(query)] = grades
        if query < 23:
            run[str(query)] = dict(sorted(scores.items(), key=lambda item: -item[1]))
    return qrels, run


def lines(nested, form, header=""):
    return header + "".join(
        form.format(query=query, doc=doc, rank=rank, value=value) + "\n"
        for query, values in nested.items()
        for rank, (doc, value) in enumerate(values.items(), 1)
    )


def write_trec(project, qrels, run, name="run.txt"):
    project.write("qrels.txt", lines(qrels, "{query} 0 {doc} {value}"))
    project.write(name, lines(run, "{query} Q0 {doc} {rank} {value} tag"))
    project.manifest(MANIFEST % (name, "qrels.txt"))


def trec_eval(qrels, run, measure, **options):
    by_query = pytrec_eval.RelevanceEvaluator(qrels, {measure}, **options).evaluate(run)
    return [values[measure] for values in by_query.values()]


def ours(project, measure, **params):
    manifest = load_manifest(Source.at(project.folder / "metricaudit.yaml"))
    results = load_results(manifest.folder, manifest.evaluations[0], [])
    metric, k = MEASURES[measure]
    return results.value(results.complete(Reading(metric).with_params(k=k, **params)))


def verdicts(project, report, *arguments):
    project.write("report.md", report)
    return project.check(*arguments)["claims"]


@pytest.mark.parametrize("seed", range(4))
def test_every_measure_equals_trec_eval(project, seed):
    qrels, run = collection(seed)
    write_trec(project, qrels, run)
    for measure in MEASURES:
        assert ours(project, measure) == pytest.approx(fmean(trec_eval(qrels, run, measure)), 1e-9)


@pytest.mark.parametrize(
    ("form", "options"),
    [("level_2", {"relevance_level": 2}), ("judged_only", {"judged_docs_only_flag": True})],
)
@pytest.mark.parametrize("measure", ["map", "P_5", "recip_rank"])
def test_options_equal_those_of_trec_eval(project, measure, form, options):
    qrels, run = collection()
    write_trec(project, qrels, run)
    expected = fmean(trec_eval(qrels, run, measure, **options))
    assert ours(project, measure, form=form) == pytest.approx(expected, 1e-9)


def test_missing_wrong_counts_unanswered_queries_as_0(project):
    qrels, run = collection()
    write_trec(project, qrels, run)
    project.manifest(MANIFEST % ("run.txt", "qrels.txt, missing: wrong"))
    assert ours(project, "map") == pytest.approx(sum(trec_eval(qrels, run, "map")) / len(qrels))


@pytest.mark.parametrize(
    ("run_form", "qrels_form"),
    [
        (("{query}\t0\t{doc}\t{rank}\t{value}\tmy run\r",), ("{query}\t 0 {doc}\t{value}",)),
        (("{query} {doc} {value}",), ("{query} {doc} {value}",)),
        (
            ("{query},{doc},{value},{rank}", "qid,docno,score,rank\n"),
            ("{query}\t{doc}\t{value}", "query-id\tcorpus-id\tscore\n"),
        ),
        (
            ("{query};{doc};{value}", "query;id;y_score\n"),
            ("{query},{doc},{value}", "query,id,relevance\n"),
        ),
        (None, None),
    ],
)
def test_other_forms_give_the_same(project, run_form, qrels_form):
    qrels, run = collection()
    project.write("run.csv", lines(run, *run_form) if run_form else json.dumps(run))
    project.write("qrels.csv", lines(qrels, *qrels_form) if qrels_form else json.dumps(qrels))
    project.manifest(MANIFEST % ("run.csv", "qrels.csv"))
    assert ours(project, "ndcg") == pytest.approx(fmean(trec_eval(qrels, run, "ndcg")), 1e-9)


def test_a_run_of_ranks_alone(project):
    write_trec(project, {"1": {"b": 1}}, {})
    project.write("run.txt", "1\ta\t1\n1\tb\t2\n1\tc\t3\n")
    assert ours(project, "recip_rank") == 0.5


@pytest.mark.parametrize(
    ("run", "says"),
    [
        ("1 Q0 a 1 2 x\n" * 3 + "1 Q0 b\n", "run.txt:4"),
        ("1 Q0 a 1 2 x\n" * 3 + "1 Q0 b 2 high x\n", "run.txt:4"),
        ("q1 Q0 a 1 2 x\n", "no query of this run is in qrels.txt"),
        ("1 Q0 a.html 1 2 x\n", "no document of this run is in qrels.txt"),
    ],
)
def test_a_faulty_run_is_refused(project, run, says):
    write_trec(project, {"1": {"a": 1}}, {})
    project.write("run.txt", run)
    result = project.run("metrics")
    assert result.exit_code == 2
    assert says in result.stderr


def test_the_names_of_retrieval(project):
    qrels, run = collection()
    write_trec(project, qrels, run)
    names = {"MAP": "map", "MAP@5": "map_cut_5", "P@5": "P_5", "R@10": "recall_10", "AP": "map"}
    names |= {"Success@5": "success_5", "R-precision": "Rprec", "nDCG@10": "ndcg_cut_10"}
    report = "".join(
        f"- {name}: {fmean(trec_eval(qrels, run, measure)):.4f}\n"
        for name, measure in names.items()
    )
    assert [claim["verdict"] for claim in verdicts(project, report)] == ["verified"] * len(names)


def test_map_is_also_an_everyday_word(project):
    qrels, run = collection()
    write_trec(project, qrels, run)
    first, second = (fmean(trec_eval(qrels, run, measure)) for measure in ("map", "P_5"))
    report = "Each term is put in a map with 0.5 as its weight.\n\n| Measure | Score |\n|---|---|\n"
    report += f"| Map | {first:.4f} |\n| P@5 | {second:.4f} |"
    assert [claim["verdict"] for claim in verdicts(project, report)] == ["verified"] * 2


def test_a_pasted_printout_is_read_without_its_single_queries(project):
    qrels, run = collection()
    write_trec(project, qrels, run)
    printout = [f"{'map':22}\t7\t0.0123"]
    printout += [f"{name:22}\tall\t{fmean(trec_eval(qrels, run, name)):.4f}" for name in MEASURES]
    claims = verdicts(project, "\n".join(["```", *printout, "```"]))
    assert [claim["verdict"] for claim in claims] == ["verified"] * len(MEASURES)


def test_runs_are_guessed_compared_and_locked(project):
    qrels, weak = collection(skill=0)
    strong = collection(skill=2)[1]
    write_trec(project, qrels, weak, "runs/bm25.trec")
    write_trec(project, qrels, strong, "runs/dense.trec")
    (project.folder / "metricaudit.yaml").unlink()
    first, second = (fmean(trec_eval(qrels, run, "map")) for run in (strong, weak))
    report = f"| Model | MAP |\n|---|---|\n| dense | {first:.4f} |\n| BM25 | {second + 0.05:.4f} |"
    assert [claim["verdict"] for claim in verdicts(project, report)] == ["verified", "mismatch"]

    project.run("lock")
    [test] = project.json("compare", "dense", "bm25")["tests"]
    gaps = np.subtract(*(trec_eval(qrels, run, "ndcg") for run in (strong, weak)))
    error = gaps.std(ddof=1) / len(gaps) ** 0.5
    assert test["difference"] == pytest.approx(gaps.mean())
    assert test["high"] - test["low"] == pytest.approx(2 * 2.09 * error, 0.15)  # Student's t
    assert "20 queries" in project.run("writeup").stdout
    assert project.run("review", "--output", "pages").exit_code < 2
    assert "none of them in" in "".join(p.read_text() for p in project.folder.rglob("*.html"))

    for run in project.folder.glob("runs/*"):
        run.unlink()
    assert [claim["verdict"] for claim in project.check()["claims"]] == ["logged", "mismatch"]


def test_map_in_a_manifest_is_that_of_ranking(project):
    write_trec(project, *collection())
    project.manifest(MANIFEST % ("run.txt", "qrels.txt") + "\nprimary: map")
    assert project.json("metrics")["metrics"][0]["metric"] == "map_at_k"
