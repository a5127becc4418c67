"""What an author can paste to settle the doubt about a number."""

from __future__ import annotations

import json

from metricaudit.claims.doubts import Remedy
from metricaudit.verify.verdicts import Verdict

_COMMENTS = {".md": "<!-- {} -->", ".html": "<!-- {} -->", ".ipynb": "<!-- {} -->", ".tex": "% {}"}
_REASON = "it is another result"


def remedy(verdict: Verdict) -> str:
    doubt, reading, claim = verdict.doubt, verdict.reading, verdict.claim
    if doubt.remedy == Remedy.MANIFEST:
        return "Correct it. If we guessed wrong, run `metricaudit init` and correct the manifest."
    document, number = claim.position.document, _quoted(claim.number.text)
    if comment := _COMMENTS.get(document.source.suffix if document else ""):
        place = "on its line"
        ignore = comment.format(f"metricaudit: ignore[doubtful-number] {_REASON}")
        pin = comment.format(f"metricaudit: read model={reading.model} split={reading.split}")
    else:
        place = "to the manifest"
        ignore = f"waivers: [{{rule: doubtful-number, text: {number}, reason: {_REASON}}}]"
        model = _quoted(str(reading.model))
        pin = f"pins: [{{text: {number}, model: {model}, split: {reading.split}}}]"
    otherwise = f"If it is another result, add `{ignore}` {place}."
    if doubt.remedy == Remedy.IGNORE:
        return f"Correct it. {otherwise}"
    if doubt.remedy == Remedy.ALIAS:
        alias = f"aliases: [{_quoted(doubt.detail)}]"
        return f"Correct it, and add `{alias}` to {reading.model} in the manifest. {otherwise}"
    return f"Correct it, and add `{pin}` {place}. {otherwise}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
