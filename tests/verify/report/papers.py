"""Small papers, and what the checks of a report against itself say of them."""

import re

RULES = ("wrong-average", "wrong-difference", "wrong-highlight", "contradictory-numbers")


def table(rows, caption="Results."):
    """A LaTeX table from lines of `a | b`. `*1.0` is bold, and a line of `-` is a rule."""
    header, *body = (line.strip() for line in rows.strip().splitlines())
    lines = [
        r"\midrule" if line == "-" else re.sub(r"\*([^|]+)", r"\\textbf{\1}", line) + r" \\"
        for line in (header, "-", *body)
    ]
    cells = "\n".join(lines).replace("|", "&")
    tabular = f"\\begin{{tabular}}{{l}}\n{cells}\n\\end{{tabular}}"
    return f"\\begin{{table}}\n\\caption{{{caption}}}\n{tabular}\n\\end{{table}}"


def audited(project, *parts):
    project.write("paper.tex", "\n\n".join(parts).replace("%", r"\%"))
    return project.check("paper.tex")


def findings(result):
    return [finding for finding in result["findings"] if finding["rule"] in RULES]


def blamed(project, *parts):
    """The numbers that draw a finding."""
    result = audited(project, *parts)
    texts = {claim["id"]: claim["text"] for claim in result["claims"]}
    return [texts[claim] for finding in findings(result) for claim in finding["claims"]]
