import re
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from rulesdsl.book.contents import aid, reference, rulebook
from rulesdsl.render.documents.markdown import markdown_text
from rulesdsl.render.documents.page import page_text
from tests.book.books import HOSTILE, book

OWN_TAGS = {"h1", "h2", "h3", "p", "ul", "li", "em", "strong", "table", "thead", "tbody", "tr", "th", "td"}


def everywhere(text, kind=reference):
    return book(
        kind=kind,
        text=f"""
ruleset game "{text}"
ladder grade
  Good: "{text}"
  Bad: "{text}"
sheet hero "{text}"
  field luck: 0..3 = 1 "{text}"
  let lucky = luck > 0 "{text}"
rule _a_ "{text}"
  input who: hero "{text}"
  require fit: who.lucky "{text}"
  pool dice = 1d6 "{text}"
    more: +1d6 "{text}"
  table thing on dice
    | any | "{text}" |
  result thing
  ask sure: flag "{text}"
  note say: "{text}"
  effect pay: who.luck -= 1 "{text}"
""",
    )


class Reading(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


def rendered(document):
    return Reading(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown_text(document)))


@pytest.mark.parametrize(
    "text", [HOSTILE, "- item", "+ item", "1. item", "2) item", "> quote", "---", "===", "# h", "```"]
)
def test_markdown_shows_text_as_it_is(text):
    found = rendered(everywhere(text))
    assert found.tags <= OWN_TAGS
    assert found.text.count(text) == rendered(everywhere("MARK")).text.count("MARK") == 16


def test_nothing_is_left_for_obsidian_to_read():
    text = markdown_text(everywhere(HOSTILE))
    assert not re.search(r"\[\[|%%|==|(?<!\\)[$^@]|(?<!\\)#tag|(?<!\\)://|www\.|<", text)


def test_markup_cannot_form_across_a_value():
    text = markdown_text(book('rule a\nlet x = 1\nresult x\nnote n: "={x}= %{x}% !{x}"\n'))
    assert "“=⟨*x*⟩= %⟨*x*⟩% !⟨*x*⟩”" in text


def test_a_page_shows_text_as_it_is_and_needs_nothing_else():
    found = Reading(page_text(everywhere(HOSTILE)))
    assert found.tags <= OWN_TAGS | {"html", "head", "meta", "title", "style", "body", "div", "span"}
    assert not found.links
    assert found.text.count(HOSTILE) == 16


@pytest.mark.parametrize("kind", [rulebook, aid])
def test_names_and_descriptions_stay_text_for_players(kind):
    name = HOSTILE.replace("*", "")
    document = everywhere(f"**{name}** {HOSTILE}", kind)
    for found in (rendered(document), Reading(page_text(document))):
        assert found.tags <= OWN_TAGS | {"html", "head", "meta", "title", "style", "body", "div", "span"}
        assert not found.links
        assert found.text.count(name) >= 5 and found.text.count(HOSTILE) >= 5


@pytest.mark.parametrize("write", [markdown_text, page_text])
def test_control_characters_become_a_visible_mark(write):
    document = book("rule a\nresult 1\n")._replace(title="a\x1b[31m\x00\u202e\nb")
    assert "a\ufffd" in write(document)
    assert not re.search("[\x00\x1b\u202e]|\nb", write(document).rpartition("</style>")[2])
