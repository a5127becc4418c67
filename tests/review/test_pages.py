"""The pages, driven in headless Chromium."""

import csv

import pypdfium2
import pytest
from playwright.sync_api import expect, sync_playwright

from tests import projects
from tests.support import tool

PLANTED = "</text></svg><img src=x onerror=window.ran=1><script>window.ran=1</script>"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=tool("chromium"))


@pytest.fixture
def opened(project, browser):
    """Reviews some paths and opens the result. It must log no error and fetch nothing."""
    # Escaping must hold by itself, so the page's own policy is set aside on request.
    contexts, troubles = [], []

    def open_review(*paths, width=1000, bypass_csp=False):
        assert project.run("review", *paths, "--output", "out").exit_code < 2
        size = {"width": width, "height": 800}
        contexts.append(browser.new_context(viewport=size, bypass_csp=bypass_csp))
        page = contexts[-1].new_page()
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", troubles.append)
        page.on(
            "request",
            lambda request: request.is_navigation_request() or troubles.append(request.url),
        )
        page.goto((project.folder / "out/index.html").as_uri())
        return page

    yield open_review
    for context in contexts:
        context.close()
    assert troubles == []


def sections(page):
    return page.eval_on_selector_all("main > [id]", "all => all.map(element => element.id)")


def test_a_number_shows_its_verdict_and_a_click_explains_it(submit, opened):
    page = opened(submit("s01").folder)
    expect(page.locator("#verdict")).to_contain_text("Has errors")
    expect(page.locator("#checklist li")).to_have_count(7)
    expect(page.locator("#plain-words")).to_contain_text("about 6 of 10 alarms are real")
    expect(page.locator("article")).to_contain_text("recall is 0.80✓. The macro-F1 is 0.72✗.")

    explanation = page.locator(".about", has_text="0.8227")
    expect(explanation).to_be_hidden()
    page.get_by_role("button", name="0.72, wrong").click()
    expect(explanation).to_be_visible()
    expect(explanation).to_contain_text("macro-F1")
    page.keyboard.press("Escape")
    expect(explanation).to_be_hidden()

    viva = page.locator("#viva")
    expect(viva).to_contain_text("is 0.82, not 0.72")
    expect(viva).to_contain_text("950 of “legitimate” and 50 of “fraud”")


@pytest.mark.parametrize("design", projects.TASKS)
def test_each_task_has_its_sections_in_order_and_fits_a_phone(project, opened, design):
    projects.build(project, design)
    page = opened(width=360)
    order = "verdict checklist not-checked plain-words report findings plots mistakes viva"
    assert sections(page) == order.split()
    assert page.locator("#plots svg").count() >= 2
    assert page.locator("article .mark").count() == len(project.check()["claims"])
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_report_alone_has_the_sections_that_apply(project, opened):
    project.write("report.md", "On the test set, MSE is 90 and MAE is 70.")
    page = opened("report.md")
    assert sections(page) == ["verdict", "checklist", "not-checked", "report", "findings", "viva"]
    expect(page.get_by_role("button", name="90, impossible")).to_be_visible()


def test_waivers_and_changed_rules_are_shown(submit, opened):
    more = (
        "waivers: [{rule: missing-baseline, reason: None exists for this task.}]\n"
        "rules: {miscalibrated: 'off', missing-spread: {min_examples: 5}}\n"
    )
    findings = opened(submit("s01", more=more).folder).locator("#findings")
    for text in ("None exists for this task.", "miscalibrated: turned off", "min_examples: 5"):
        expect(findings).to_contain_text(text)


def test_the_index_sorts_and_links(project, submit, opened):
    for name, wrong in (("s2", 10), ("s10", 0), ("s1", 2)):
        submit(name, "".join(f"Recall at threshold 0.{n + 11} is 0.5.\n\n" for n in range(wrong)))
    project.write("s3.pdf", b"")
    page = opened("s2", "s3.pdf", "s10", "s1")
    names = page.locator("tbody th")
    for heading, order in (
        ("Submission", ["s1", "s2", "s3", "s10"]),
        ("Mismatch", ["s10", "s1", "s2", "s3"]),
        ("Mismatch", ["s2", "s1", "s10", "s3"]),
    ):
        page.get_by_role("button", name=heading, exact=True).click()
        expect(names).to_have_text(order)
    page.get_by_role("link", name="s3").click()
    expect(page.locator("#verdict")).to_contain_text("Could not be audited")


def test_a_planted_script_stays_text(submit, opened):
    submission = submit(
        "<img src=x onerror=window.ran=1>",
        f"Recall is 0.75 `{PLANTED}`.\n\n```\n{PLANTED}\n```\n\n![](http://localhost:9/x.png)\n",
        f"waivers: [{{rule: missing-baseline, reason: '{PLANTED}'}}]",
        classes=f"{{0: '<script>ran=1</script>', 1: '$\\frac$ {PLANTED}'}}",
    )
    page = opened(submission.folder, submit("s02").folder, bypass_csp=True)
    assert page.locator("img").count() == 0
    page.get_by_role("link", name=submission.folder.name).click()
    for section in ("#plain-words", "#report", "#findings", "#mistakes"):
        expect(page.locator(section)).to_contain_text(PLANTED)
    expect(page.locator("svg").first).to_contain_text("<script>ran=1</script>")
    assert page.locator("script, img").count() == 0
    assert page.evaluate("window.ran") is None


def test_a_selected_number_gives_its_class_threshold_and_split_and_closes(submit, opened):
    page = opened(submit("s01").folder)
    page.get_by_role("button", name="0.80, verified").click()
    box = page.locator(".about:popover-open")
    details = dict(zip(*(box.locator(tag).all_inner_texts() for tag in ("dt", "dd")), strict=True))
    assert (details["Class"], details["Threshold"], details["Split"]) == ("fraud", "0.5", "test")
    box.get_by_role("button", name="Close").click()
    expect(box).to_have_count(0)


def test_the_index_and_the_csv_are_one_table(project, submit, opened):
    project.write("s02.pdf", b"")
    page = opened(submit("s01").folder, "s02.pdf")
    shown = [row.locator("th, td").all_inner_texts() for row in page.locator("tr").all()]
    with open("out/summary.csv", encoding="utf-8-sig", newline="") as file:
        header, audited, broken = csv.reader(file)
    value = header.index("value")
    audited[value] = f"{float(audited[value]):.3f}"
    assert shown == [[name.replace("_", " ").capitalize() for name in header], audited, broken]


def test_a_wide_table_prints_every_column(submit, opened):
    cuts = [f"0.{number}" for number in range(11, 31)]
    cells = [f"Recall at threshold {cut}" for cut in cuts], ["-"] * 20, ["0.800"] * 20
    page = opened(submit("s01", "".join(f"|{'|'.join(row)}|\n" for row in cells)).folder)
    sheets = pypdfium2.PdfDocument(page.pdf(format="A4"))
    printed = "".join(sheet.get_textpage().get_text_bounded() for sheet in sheets).split()
    assert set(cuts) <= set(printed)
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 700
