"""The page speaks the browser's language, or that of its switch."""

import re

from rulesdsl.studio.wording import STATIC, page_templates, script_templates
from tests.studio.browsing import button, expect, expect_chances

WORDS = re.compile(r"""(["`])(?:[A-Z][a-z’']+ [a-z’']+\b|[^"`\n]* (?:the|is|of|and) [a-z$]).*?\1""")
NO_PROSE = ("language", "phrases")
"""They hold keywords, and CodeMirror's keys."""


def test_no_script_has_a_sentence_that_is_not_a_template():
    unmarked = []
    for path in (each for each in STATIC.rglob("*.js") if each.parent.name != "vendor" and each.stem not in NO_PROSE):
        script = re.sub(r"(?ms)/\*\*.*?\*/|(?:^| )// [^\n]*", "", path.read_text(encoding="utf-8"))
        marked = "\n".join(form for each in script_templates(script) for form in each.forms)
        texts = (each[0] for each in re.finditer(r'"(?:[^"\\\n]|\\.)*"|`(?:[^`\\\n]|\\.)*`', script))
        unmarked += [(path.name, text) for text in texts if WORDS.match(text) and text[1:-1] not in marked]
    assert unmarked == []


def test_no_tooltip_is_a_bare_word():
    """Keys have other names on other keyboards, though not the letters."""
    scripts = (each.read_text(encoding="utf-8") for each in STATIC.rglob("*.js") if each.parent.name != "vendor")
    bare = re.compile(r'(?:title|placeholder|ariaLabel|aria-label")(?::| =) "(?!Ctrl\+[A-Z]")[A-Za-z].*')
    assert [found for script in scripts for found in bare.findall(script)] == []


def test_templates_are_found_in_scripts_and_pages():
    script = 'say(\n  "One " +\n  "\\"two\\"", {});\nplural("A die", "{count} dice", n); essay("no")'
    assert list(script_templates(script)) == [(1, ('One "two"',)), (4, ("A die", "{count} dice"))]
    page = '<p title="Tip">Files\n  &amp; shelf<b>–</b></p><script>code()</script>'
    assert [each.forms for each in page_templates(page)] == [("Tip",), ("Files & shelf",)]


def test_the_page_follows_the_browser_and_remembers_the_switch(browser, studio):
    with browser.new_context(locale="fr-CA") as context:
        page = context.new_page()
        page.goto(studio.address)
        expect_chances(page, "16,67\u00a0%", "33,33\u00a0%", "50,00\u00a0%")
        expect(page.locator("html")).to_have_attribute("lang", "fr")
        button(page, "Lancer").click()
        expect(page.locator(".seed")).to_contain_text("Graine")
        page.locator("#language").select_option("en")
        expect_chances(page, "16.67%", "33.33%", "50.00%")
        page.reload()
        expect(button(page, "Roll")).to_be_visible()


def test_each_request_is_answered_in_its_own_language(studio):
    def percent(**fields):
        odds = studio.ask("odds", path="a.rules", text="rule r\n  result d8\n", rule="r", **fields)
        return odds["points"][0]["spreads"][0]["chances"][0]["percent"]

    assert [percent(lang="fr"), percent(), percent(lang="de")] == ["12,50\u00a0%", "12.50%", "12.50%"]


def test_a_new_party_is_named_in_the_language_that_is_spoken(studio):
    named = (studio.ask("parties", path="a.rules", text="rule r\n  result d8\n", lang=code) for code in ("en", "fr"))
    assert [each["free"] for each in named] == ["a_party.toml", "a_groupe.toml"]
