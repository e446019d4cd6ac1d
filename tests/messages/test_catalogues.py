"""Each catalogue has every message, whole, and set as its language sets it."""

import re
from functools import cache
from gettext import c2py
from string import Formatter

import pytest
from babel import Locale
from babel.messages import pofile

from rulesdsl.messages.catalogue import CATALOGUES
from tests.messages.extraction import extracted

each_language = pytest.mark.parametrize("code", CATALOGUES)


@cache
def catalogue(code):
    with CATALOGUES[code].source.open("rb") as po:
        return pofile.read_po(po, abort_invalid=True)


def as_forms(text):
    return (text,) if isinstance(text, str) else tuple(text)


def entries(code):
    """The English forms of each entry, to its translated ones."""
    return {as_forms(each.id): as_forms(each.string) for each in catalogue(code) if each.id and not each.fuzzy}


@each_language
def test_every_message_has_a_translation_and_none_is_left_over(code):
    translated = {english for english, forms in entries(code).items() if all(forms)}
    assert [each for each in extracted() if each.forms not in translated] == []
    assert entries(code).keys() - {each.forms for each in extracted()} == set()


def values(template):
    """With their formats, but for the case of the first letter, which goes with the order of the words."""
    places = Formatter().parse(template)
    return {(name, re.sub("lower|upper", "", spec)) for _, name, spec, _ in places if name is not None}


def names(template):
    return {name for name, _ in values(template)}


def keeps_the_values(english, forms):
    """A singular may spell out its count, or give one that the English spells out."""
    *singulars, last = forms
    least, most = names(english[0]) - {"count"}, names(english[0]) | names(english[-1])
    return values(last) == values(english[-1]) and all(least <= names(each) <= most for each in singulars)


@each_language
def test_no_translation_loses_or_gains_a_value(code):
    assert [each for each, forms in entries(code).items() if all(forms) and not keeps_the_values(each, forms)] == []


@each_language
def test_plurals_have_the_forms_of_the_language(code):
    """Unicode's rules, which the studio's page follows, number them as the catalogue does."""
    ours, unicode = c2py(catalogue(code).plural_expr), Locale.parse(code).plural_form
    kinds = [unicode(count) for count in sorted(range(200), key=ours)]
    assert kinds == sorted(kinds, key=["zero", "one", "two", "few", "many", "other"].index)
    assert len(set(kinds)) == len(set(map(ours, range(200))))
    assert {len(forms) for english, forms in entries(code).items() if english[1:]} == {catalogue(code).num_plurals}


@each_language
def test_rule_text_stays_between_backticks(code):
    uneven = (form for english, forms in entries(code).items() for form in forms if form.count("`") % 2)
    assert [form for form in uneven if "```" not in form] == []


FRENCH_FAULTS = {
    "no no-break space before it": r"(?<![\u00a0!?])[;!?»%]|(?<!\u00a0):(?!\w)",
    "no no-break space after it": r"«(?!\u00a0)",
    "English quotation marks": r"[“”]",
    "a decimal point": r"\d\.\d",
    "a comma for thousands": r"\b[1-9]\d{0,2},\d{3}\b",
    "a narrow space, which Windows' console lacks": r"\u202f",
    "three dots": r"\.\.\.",
    "a second kind of apostrophe": r"’",
}


def french_faults(text):
    """Rule text, commands and values are set as they are typed."""
    prose = re.sub(r"`[^`]*`|\{[^{}]*\}|D%", "x", text)
    return [fault for fault, pattern in FRENCH_FAULTS.items() if re.search(pattern, prose)]


def test_french_has_its_typography():
    is_typed = re.compile(r"\s*(#|ruleset |rulesdsl ).*\n").match
    prose = (form for english, forms in entries("fr").items() if not is_typed(english[0]) for form in forms)
    found = {form: french_faults(form) for form in prose}
    assert {form: faults for form, faults in found.items() if faults} == {}


def test_french_commands_have_french_samples():
    """Rule text between backticks is rewritten for its file. Commands, options and file names are not."""
    forms = [form for each in entries("fr").values() for form in each]
    typed = re.findall(
        r"`(?:--?\w|rulesdsl |\{command\} |\S+\.(?:rules|toml)`)[^`\n]*|(?m:^ +rulesdsl .*)", "\n".join(forms)
    )
    english = re.compile(r"(?<![-{\w])(any|rounds|after|who|field|result|skill|my_game|game|FILE|NAME|RULES)\b")
    assert len(typed) > 100
    assert [each for each in typed if english.search(each)] == []


@pytest.mark.parametrize(
    "text", ["Note: x", "Note : x", "Quoi?", "12%", "«a\u00a0»", "“a”", "0.5", "1,000 dés", "Et..."]
)
def test_the_faults_of_typography_are_seen(text):
    assert french_faults(text)


@pytest.mark.parametrize("french", ["Un {a}.", "{a} et {c}.", "{a}, {b} et {c}.", "{a} et {b}."])
def test_the_loss_of_a_value_is_seen(french):
    assert not keeps_the_values(("{a} and {b:,}.",), (french,))
