from markdown_it import MarkdownIt

from metricaudit.core.errors import Problem
from metricaudit.core.location import Location
from metricaudit.output.hosts.job_summary import job_summary
from metricaudit.output.outcome import Outcome


def test_users_text_stays_text():
    text = "a | <img src=x> [link](x) `code` **bold** $x$\n# heading"
    outcome = Outcome(problems=[Problem(text, Location("__a__.md", 3), text)], own_notices=[text])
    page = MarkdownIt().enable("table").render(job_summary(outcome, has_failed=False))
    assert "<h2>metricaudit: could not audit</h2>" in page
    assert "<td>__a__.md:3</td>" in page
    assert page.count("<td>a | &lt;img src=x&gt; [link](x) `code` **bold** $x$ # heading</td>") == 3


def test_it_stays_under_githubs_limit():
    summary = job_summary(Outcome(problems=[Problem("é" * 5000)] * 2000), has_failed=False)
    assert len(summary.encode()) < 2**20
    assert "more, which are in the job's log" in summary
