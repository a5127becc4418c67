"""How a notebook shows the result of `audit()`."""

from xml.etree import ElementTree

import metricaudit


def test_the_summary_is_readable_and_names_stay_text(project):
    name = "<img src=x> $a$"
    metricaudit.save(name, [0, 1, 2, 0] * 50, [0, 1, 2, 1] * 50)
    project.write("report.md", "The accuracy is 0.812. The macro recall is 0.833.")
    html = metricaudit.audit(".")._repr_html_()
    page = ElementTree.fromstring(html.replace("<br>", "<br/>"))
    assert "".join(page[0].itertext()).startswith("2 claims: 1 verified, 1 wrong. ")
    severity, message, place = ("|".join(cell.itertext()) for cell in page.find("table/tr"))
    assert (severity, place) == ("error|wrong-number", "report.md:1:17")
    assert "is 0.750, not 0.812" in message
    assert not page.findall(".//img")
    assert any(name in code.text for code in page.iter("code"))
