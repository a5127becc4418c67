"""A number under a variant is right, one between the variants doubtful, and any other wrong."""

import numpy as np
import pytest
import sacrebleu
from rouge_score.rouge_scorer import RougeScorer
from rouge_score.scoring import BootstrapAggregator

from metricaudit.metrics.estimators.texts import translation
from tests.metrics.estimators.test_texts import corpus


def one_line_each(seed, rows):
    answers, (references,) = corpus(seed, rows=rows)
    shouted = [text.upper() if row % 9 == 0 else text for row, text in enumerate(answers)]
    return ([" ".join(text.split()) for text in side] for side in (shouted, references))


ANSWERS, REFERENCES = one_line_each(0, 60)
SYSTEMS = {"Marian": ANSWERS, "Moses": [" ".join(answer.split()[3:]) for answer in ANSWERS]}


def bleu(model="Marian", **options):
    return sacrebleu.corpus_bleu(SYSTEMS[model], [REFERENCES], **options).score


@pytest.fixture
def audit(project):
    def run(report, systems=SYSTEMS, references=REFERENCES):
        for name, texts in {**systems, "ref": references}.items():
            project.write(f"{name}.txt", "".join(f"{text}\n" for text in texts).encode())
        entries = ", ".join(
            f"{{model: {name}, file: {name}.txt, truth_file: ref.txt}}" for name in systems
        )
        project.manifest(f"task: text\npredictions: [{entries}]\nreports: [report.md]")
        project.write("report.md", report)
        return project.check()

    return run


def table(marian, moses):
    return f"| Model | BLEU |\n|---|---|\n| Marian | {marian:.2f} |\n| Moses | {moses:.2f} |\n"


def outcomes(audit):
    doubted = {
        claim
        for one in audit["findings"]
        if one["rule"] == "doubtful-number"
        for claim in one["claims"]
    }
    return ["doubtful" if one["id"] in doubted else one["verdict"] for one in audit["claims"]]


def test_the_variant_of_a_right_number_is_named_once(audit):
    found = audit(table(bleu(lowercase=True), bleu("Moses", lowercase=True)))
    assert outcomes(found) == ["verified", "verified"]
    assert {claim["params"]["scoring"] for claim in found["claims"]} == {"lower case"}
    (note,) = (one for one in found["findings"] if one["rule"] == "other-convention")
    assert "BLEU (lower case)" in note["message"] and f"{bleu():.2f}" in note["message"]


BETWEEN = bleu() + 0.37 * (bleu(lowercase=True) - bleu())


@pytest.mark.parametrize(
    ("value", "outcome"), [(BETWEEN, "doubtful"), (bleu() * 1.5, "mismatch"), (2.5, "mismatch")]
)
def test_a_lone_number_is_wrong_only_outside_the_variants(audit, value, outcome):
    assert outcomes(audit(f"Marian reaches a BLEU of {value:.2f}.")) == [outcome]


@pytest.mark.parametrize("options", [{}, {"lowercase": True}])
def test_a_neighbour_settles_the_variant(audit, options):
    found = audit(table(BETWEEN, bleu("Moses", **options)))
    assert outcomes(found) == ["mismatch", "verified"]
    assert found["claims"][0]["recomputed"] == pytest.approx(bleu(**options) / 100)


def test_three_digits_beside_a_failure_may_match_by_chance(audit):
    report = (
        f"| Model | BLEU |\n|---|---|\n| Marian | {bleu(lowercase=True):.1f} |\n| Moses | 2.5 |"
    )
    assert outcomes(audit(report))[0] == "doubtful"


def test_a_signature_settles_the_variant(audit):
    line = "```\nBLEU|nrefs:1|case:{}|eff:no|tok:13a|smooth:exp|version:2.3.1 = {:.2f}"
    line += " 60.1/40.2/30.3/20.4 (BP = 1.000 ratio = 1.008)\n```"
    assert outcomes(audit(line.format("lc", bleu(lowercase=True)))) == ["verified"]
    assert outcomes(audit(line.format("mixed", bleu(lowercase=True)))) == ["mismatch"]


def test_a_difference_follows_the_variant_of_the_values(audit):
    ours, theirs = (bleu(model, tokenize="none") for model in SYSTEMS)
    sentence = f"\nMarian beats Moses by {ours - theirs:.2f} BLEU points."
    assert outcomes(audit(table(ours, theirs) + sentence)) == ["verified"] * 3
    assert outcomes(audit(sentence)) == ["doubtful"]


def test_two_variants_may_stand_side_by_side(audit):
    head = "| Model | BLEU | BLEU (uncased) |\n|---|---|---|\n"
    row = head + "| Marian | {:.2f} | {:.2f} |"
    assert outcomes(audit(row.format(bleu(), bleu(lowercase=True)))) == ["verified", "verified"]
    assert outcomes(audit(row.format(bleu(), BETWEEN))) == ["verified", "doubtful"]


def test_rouge_as_its_library_prints_it(audit):
    np.random.seed(0)
    scorer, scores = RougeScorer(["rouge1", "rouge2"], use_stemmer=True), BootstrapAggregator()
    for pair in zip(REFERENCES, ANSWERS, strict=True):
        scores.add_scores(scorer.score(*pair))
    rows = "".join(
        f"| R-{kind[-1]} | {' | '.join(f'{100 * part:.2f}' for part in ends.mid)} |\n"
        for kind, ends in scores.aggregate().items()
    )
    found = audit(f"| Metric | Precision | Recall | F1 |\n|---|---|---|---|\n{rows}")
    assert len(found["claims"]) == 6 and set(outcomes(found)) <= {"verified", "close"}
    assert [claim["params"].get("part") for claim in found["claims"][:3]] == [
        "precision",
        "recall",
        None,
    ]


def test_bertscores_f1_is_not_ours(audit):
    found = audit(
        "## BERTScore\n\n| Model | Recall | F1 |\n|---|---|---|\n| Marian | 0.951 | 0.953 |"
    )
    assert outcomes(found) == ["unchecked", "unchecked"]


def test_only_what_a_number_needs_is_computed(audit):
    answers, references = one_line_each(7, 1000)
    values = [sacrebleu.corpus_bleu(answers, [references], lowercase=case).score for case in (0, 1)]
    counted = []
    for value in values:
        translation._bleu_counts.cache_clear()
        found = audit(f"The BLEU is {value:.2f}.", {"Marian": answers}, references)
        assert outcomes(found) == ["verified"]
        counted.append(translation._bleu_counts.cache_info().misses)
    # The default, then the right variant too, and one before it that a sample rules out.
    assert counted[0] <= 1000 < counted[1] <= 2300


def test_rouges_short_names_and_a_list_of_its_kinds(audit):
    found = audit(
        "Marian has ROUGE-1/2/L of 41.2/20.3/35.4, and an R-L of 35.4 with `rw-r-- 1 12`."
    )
    metrics = [claim["metric"] for claim in found["claims"]]
    assert metrics == ["rouge_1", "rouge_2", "rouge_l", "rouge_l"]
