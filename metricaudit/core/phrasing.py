"""Small helpers for messages."""

import re
from collections.abc import Iterable


def plural(count: int, noun: str) -> str:
    many = re.sub("(?<=[^aeiou])y$", "ie", noun) + ("es" if noun.endswith("s") else "s")
    return f"{count:,} {noun if count == 1 else many}"


def listed(items: Iterable[str], conjunction: str = "and", most: int = 6) -> str:
    names = list(dict.fromkeys(items))
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return f"{', '.join(names[:-1])} {conjunction} {names[-1]}" if names[1:] else "".join(names)


def figure(value: float, digits: int = 3) -> str:
    """A value with `digits` decimals, fewer when it is large and more when it is tiny."""
    if abs(value) >= 100:
        return f"{value:,.{max(digits - 2, 0)}f}"
    if 0 < abs(value) < 10**-digits:
        return f"{value:.2g}"
    return f"{value:.{digits - 1 if abs(value) >= 10 else digits}f}"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def shortened(text: str, most: int = 40) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."
