"""What an author can paste to settle the doubt about a number."""

from __future__ import annotations

import json

from metricaudit.claims.doubts import Remedy
from metricaudit.verify.verdicts import Verdict

_COMMENTS = {".md": "<!-- {} -->", ".html": "<!-- {} -->", ".ipynb": "<!-- {} -->", ".tex": "% {}"}
_SETTLE_GUESS = (
    "Correct it. If we guessed wrong, correct the manifest that `metricaudit init` writes, "
    "and delete its `unsure`."
)
_REASON = "it is another result"


def remedy(verdict: Verdict) -> str:
    doubt, reading, claim = verdict.doubt, verdict.reading, verdict.claim
    if doubt.remedy == Remedy.MANIFEST:
        return _SETTLE_GUESS
    if comment := _comment(verdict):
        place = "on its line"
        pin = comment.format(f"metricaudit: read model={reading.model} split={reading.split}")
    else:
        place, number = "to the manifest", _quoted(claim.number.text)
        model = _quoted(str(reading.model))
        pin = f"pins: [{{text: {number}, model: {model}, split: {reading.split}}}]"
    otherwise = ignoring("doubtful-number", verdict)
    if doubt.remedy == Remedy.IGNORE:
        return f"Correct it. {otherwise}"
    if doubt.remedy == Remedy.ALIAS:
        alias = f"aliases: [{_quoted(doubt.detail)}]"
        return f"Correct it, and add `{alias}` to {reading.model} in the manifest. {otherwise}"
    return f"Correct it, and add `{pin}` {place}. {otherwise}"


def ignoring(rule: str, verdict: Verdict) -> str:
    if comment := _comment(verdict):
        how = f"`{comment.format(f'metricaudit: ignore[{rule}] {_REASON}')}` on its line"
    else:
        number = _quoted(verdict.claim.number.text)
        how = f"`waivers: [{{rule: {rule}, text: {number}, reason: {_REASON}}}]` to the manifest"
    return f"If it is another result, add {how}."


def _comment(verdict: Verdict) -> str | None:
    document = verdict.claim.position.document
    return _COMMENTS.get(document.source.suffix) if document else None


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
