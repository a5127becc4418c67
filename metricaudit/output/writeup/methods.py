"""What the manifest declares, as sentences. What it leaves out is a marked gap."""

from __future__ import annotations

from collections.abc import Iterator

from metricaudit.core.phrasing import listed, plural
from metricaudit.metrics.listing import primary_reading
from metricaudit.metrics.results import Results
from metricaudit.output.tables.rows import SPLIT_NAMES
from metricaudit.output.writeup.parts import Gap

_METHODS = {
    "random": "The data were split at random",
    "stratified": "The data were split at random, stratified by class",
    "time": "The data were split by time",
    "group": "The data were split by group",
    "official": "We use the official split",
}
_CHOSEN_ON = {
    "default": "It is the default, and was not tuned.",
    "train": "It was chosen on the training data.",
    "validation": "It was chosen on validation data.",
    "inner_cv": "It was chosen by an inner cross-validation.",
    "test": "It was chosen on the test data, so these results are optimistic.",
}


def data_sentences(results: Results) -> Iterator[str | Gap]:
    split, data = results.evaluation.split, results.scored(results.headline).data
    yield Gap("Say where the data come from, and how the models were trained.")
    size = plural(*data.extent)
    if split.name == "cv":
        yield f"The results are out-of-fold predictions from cross-validation, on {size}."
    else:
        yield f"The {SPLIT_NAMES[split.name]} has {size}."
    if data.lists is not None:
        yield "Each metric is the mean over queries, as trec_eval computes it."
    elif data.query is not None:
        lists = plural(len(data.query.present()), "list")
        yield f"They form {lists}, and each metric is the mean over lists."
    if split.method:
        yield _METHODS[split.method] + (f", with seed {split.seed}." if split.seed else ".")
    elif split.name != "cv":
        yield Gap("Say how the data were split.")
    if split.uses is not None:
        yield f"The test set was scored {'once' if split.uses == 1 else f'{split.uses} times'}."
    elif split.name == "test":
        yield Gap("Say how often the test set was scored.")
    if data.boxes:
        yield "Detections are scored by COCO's protocol."


def primary_sentences(results: Results) -> Iterator[str | Gap]:
    primary, reading = results.evaluation.primary, primary_reading(results)
    if primary is None:
        yield Gap("Name the primary metric, and say why it suits the task.")
        return
    yield f"The primary metric is {results.title(reading) if reading else primary.name}."
    if primary.reason:
        yield f"The reason for this metric: {_sentence(primary.reason)}"
    else:
        yield Gap("Say why it suits the task.")
    if primary.decided:
        is_before = primary.decided == "before_training"
        yield f"It was chosen {'before training' if is_before else 'after the results were seen'}."
    if reading is None:
        yield Gap("Give its value, which cannot be recomputed from the predictions.")


def baseline_sentences(results: Results) -> Iterator[str | Gap]:
    baseline, trivial = results.evaluation.baseline, results.trivial_baseline
    if baseline and baseline.published:
        source = f", from {baseline.source}" if baseline.source else ""
        yield _sentence(f"The published baseline is {baseline.name}{source}")
        yield Gap("Give its score.")
    elif baseline and baseline.name in results.models:
        yield f"The baseline is {baseline.name}."
    if not results.traits.baselines:
        if baseline is None:
            yield Gap("Name a baseline, and give its score.")
    elif results.traits.has_unit:
        rows = "these examples" if results.training_values is None else "the training targets"
        yield f"The {trivial} baseline always answers the {trivial} of {rows}."
    elif results.traits.has_queries:
        yield "The random-order baseline shuffles the same items."
    elif results.traits.has_classes:
        yield "The majority baseline ignores its input, and always gives the most frequent answer."


def threshold_sentences(results: Results) -> Iterator[str | Gap]:
    data, declared = results.scored(results.headline).data, results.evaluation.threshold
    if declared.no_scores:
        yield "The model gives labels and no scores, so there is no threshold to move."
        return
    if isinstance(data.threshold, tuple):
        cuts = zip(map(results.class_name, data.classes), data.threshold, strict=True)
        each = [f"{cut:g} for {name}" for name, cut in cuts]
        yield f"The threshold is {listed(each, most=len(each))}."
    elif data.threshold is not None:
        yield f"The threshold is {data.threshold:g}: a score at or above it counts as positive."
    else:
        yield Gap("State the threshold, and declare it in the manifest.")
        return
    for model in results.models[1:]:
        cut = results.threshold(results.headline.but(model=model))
        if cut not in (None, data.threshold):
            yield f"For {model} the threshold is {cut:g}."
    entries = [entry for entry in results.evaluation.entries if entry.model == data.model]
    of_model = entries[0].threshold if entries else declared
    chosen_on, reason = of_model.chosen_on or declared.chosen_on, of_model.reason or declared.reason
    yield _CHOSEN_ON[chosen_on] if chosen_on else Gap("Say on which data it was chosen.")
    if reason:
        yield f"The reason for this threshold: {_sentence(reason)}"
    elif data.threshold != 0.5 and chosen_on != "default":
        yield Gap("Say why this threshold.")


def _sentence(text: str) -> str:
    text = " ".join(text.split())
    return text if text.endswith((".", "!", "?")) else f"{text}."
