"""Each limit on how far or how much is read, at its last value and one past it."""

import pytest

from tests.claims.reading import DECLARED, claims, is_firm, statements, values


def doubt_of(text):
    return claims(text, DECLARED)[-1].doubt.id


def table(*rows):
    rule = ["---"] * len(rows[0])
    return "".join(f"| {' | '.join(row)} |\n" for row in (rows[0], rule, *rows[1:]))


def name_before_a_figure(count):
    return "tight" in claims(f"MAE {'also ' * count}is 4.5.")[0].cues


def name_of_a_loose_figure(count):
    return doubt_of(f"Accuracy {'very ' * count}climbs to 0.91.") != "far-metric"


def attribute_before_a_name(count):
    return values(f"The variance of {'the ' * count}AUC was 0.002.") == ""


def wish_before_a_figure(count):
    return values(f"We want {'very ' * count}high recall of 0.9.") == ""


def verb_of_a_paraphrase(count):
    return values(f"It labels 90% of {'the ' * count}images correctly.") != ""


def unknown_word_before_a_name(count):
    return doubt_of(f"The scaffold {'mean ' * count}AUC is 0.8.") == "qualifier"


def cue_in_a_heading(count):
    return doubt_of(f"## Related work {'zebra ' * count}\n\nAccuracy: 0.9") == "cited"


def change_in_a_share(count):
    return values(f"The improvement in accuracy ({count}.5%) is clear.", kind="difference") != ""


def sentences_that_are_no_log(count):
    lines = [f"At epoch {step} the accuracy was 0.{step}1." for step in range(1, count + 1)]
    return len(claims("\n\n".join(lines))) == count


def words_of_a_row_label(count):
    text = table(["Model", "F1"], [f"SVM {'the ' * count}", "0.8"])
    return claims(text, DECLARED)[0].reading.model == "SVM"


def labels_left_of_a_value(count):
    others = [f"x{column}" for column in range(count)]
    text = table(["Name", "Model", *others, "F1"], ["one", "SVM", *others, "0.8"])
    return claims(text, DECLARED)[0].reading.model == "SVM"


def results_before_a_difference(count):
    text = table(
        ["Model", "F1", *["AUC"] * count, "F1 gain"], ["SVM", "0.8", *["0.7"] * count, "+0.1"]
    )
    return values(text, kind="difference") != ""


def figures_after_a_split(count):
    text = f"F1 is 0.5, on the validation set F1 is 0.6{', F1 is 0.7' * count}."
    return claims(text)[-1].reading.split == "validation"


def comparisons_in_a_clause(count):
    text = f"{'it beats that and ' * count}SVM beats Forest."
    return any(found.winner == "SVM" for found in statements(text, DECLARED).comparisons)


def terms_of_a_formula(count):
    return values(f"Recall = ({'the ' * count}0.8)") == ""


def lead_ins_over_a_result(count):
    labels = "".join(f"Part {'z' * length}:\n\n" for length in range(2, count + 2))
    return not is_firm(claims(f"Related work:\n\n{labels}Accuracy: 0.9")[0])


def rows_that_state_facts(count):
    text = table(["Item", "Value"], *[["x", "1"]] * count, ["Decision threshold", "0.3"])
    return bool(statements(text).facts)


@pytest.mark.parametrize(
    ("holds", "most"),
    [
        (name_before_a_figure, 12),
        (name_of_a_loose_figure, 9),
        (attribute_before_a_name, 5),
        (wish_before_a_figure, 5),
        (verb_of_a_paraphrase, 7),
        (unknown_word_before_a_name, 4),
        (cue_in_a_heading, 5),
        (change_in_a_share, 24),
        (sentences_that_are_no_log, 3),
        (words_of_a_row_label, 13),
        (labels_left_of_a_value, 7),
        (results_before_a_difference, 39),
        (figures_after_a_split, 7),
        (comparisons_in_a_clause, 5),
        (terms_of_a_formula, 58),
        (lead_ins_over_a_result, 3),
        (rows_that_state_facts, 199),
    ],
)
def test_a_limit(holds, most):
    assert holds(most)
    assert not holds(most + 1)
