from __future__ import annotations

from dataclasses import dataclass
from typing import Any

Param = int | float | str
Params = tuple[tuple[str, Param], ...]

AVERAGES = ("macro", "micro", "weighted", "samples")
VARIANTS = ("binary", *AVERAGES)
CELLS = ("tp", "fp", "fn", "tn")
ANSWERS = ("correct", "errors")  # how many examples a model got right, or wrong
SCORING = "scoring"  # the parameter that names a variant of a metric, such as a tokeniser
PART = "part"  # the parameter that asks for the precision or the recall of such as ROUGE
OTHER = "other"  # the metric of a result that we know only by the name that its report gives it
MEAN_SCORE = "mean_score"  # the mean of a per-example score, which its parameter `name` names


@dataclass(frozen=True)
class Reading:
    """What a number is the value of. A part that is None has not been stated or does not apply."""

    metric: str = ""
    variant: str | None = None
    label: str | None = None  # `class` in the manifest and in JSON
    params: Params = ()
    evaluation: str | None = None
    model: str | None = None
    split: str | None = None
    threshold: float | None = None
    slice: str | None = None
    fold: str | None = None

    def but(self, **changes: Any) -> Reading:
        return Reading(**vars(self) | changes)

    def param(self, name: str) -> Param | None:
        return dict(self.params).get(name)

    def with_params(self, **changes: Param | None) -> Reading:
        merged = {**dict(self.params), **changes}
        return self.but(params=tuple(sorted((k, v) for k, v in merged.items() if v is not None)))

    def over(self, defaults: Reading) -> Reading:
        """This reading, with whatever it leaves open taken from `defaults`."""
        stated = {part: value for part, value in vars(self).items() if value not in (None, "", ())}
        stated.pop("params", None)
        return defaults.but(**stated).with_params(**dict(self.params))

    def of(self, metric: str) -> Reading:
        """Another metric, as a whole, on the same predictions."""
        return self.but(metric=metric, variant=None, label=None, params=()).with_params(
            run=self.param("run")
        )
