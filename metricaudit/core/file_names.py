"""Patterns for the names of files, and the order in which people expect names."""

import re


def glob_regex(pattern: str) -> str:
    """A regular expression for the paths that a pattern with forward slashes names."""
    parts = re.sub(r"(?:\*\*/)+", "**/", pattern).split("/")
    folders = ("(?:[^/]*/)*" if part == "**" else _name_regex(part) + "/" for part in parts[:-1])
    return "".join(folders) + (".*" if parts[-1] == "**" else _name_regex(parts[-1]))


def _name_regex(pattern: str) -> str:
    first, *rest = (fixed_regex(text) for text in re.split(r"\*+", pattern))
    # The earliest match after a star always serves, so none but the last is tried again.
    middle = "".join(f"(?>[^/]*?{text})" for text in rest[:-1])
    return first + middle + "".join(f"[^/]*{text}" for text in rest[-1:])


def fixed_regex(pattern: str) -> str:
    """For a pattern with no star. `[1-3]` is a range, or itself as in `run [1].csv`."""

    def translated(found: re.Match[str]) -> str:
        if found[1] is None:
            return "[^/]" if found[0] == "?" else re.escape(found[0])
        spans = re.findall(r"(.)(?:-(.))?", found[2])
        members = "".join(f"{first}-{max(first, last)}" for first, last in spans)
        negation = "^/" if found[1] else ""
        return f"(?:{re.escape(found[0])}|[{negation}{members}])"

    return re.sub(r"\[(!?)((?:[^\W_]-[^\W_]|[^\W_]){1,60}+)\]|(?s:.)", translated, pattern)


def natural_order(text: str) -> list[tuple[int, str]]:
    """A sort key that puts `seed2` before `seed10`."""
    parts = re.split(r"([0-9]{1,18})", text)
    return [(int(part), "") if index % 2 else (-1, part) for index, part in enumerate(parts)]
