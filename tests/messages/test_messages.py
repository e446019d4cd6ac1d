import pickle

import pytest

from rulesdsl.errors import Diagnostic
from rulesdsl.messages import NOTHING, Message, Plural, listing, speaking, suggest, verbatim


def test_users_text_is_never_a_template():
    assert str(Message("No `{name}`.", name="{name} {0}") + verbatim("{x}")) == "No `{name} {0}`. {x}"


def test_a_message_is_worded_when_it_is_shown_and_a_diagnostic_keeps_its_english():
    diagnostic = Diagnostic("usage", Message("Outcomes"), fix=Message("Choices"))
    with speaking("fr"):
        assert str(diagnostic) == "Résultats possibles Choix [usage]"
        assert (diagnostic.message, diagnostic.hint) == ("Outcomes", "Choices")
    assert str(diagnostic) == "Outcomes Choices [usage]"


@pytest.mark.parametrize(("count", "text"), [(0, "0 dice"), (1, "1 die"), (2000, "2,000 dice")])
def test_plurals(count, text):
    assert str(Plural("{count} die", "{count:,} dice", count)) == text


@pytest.mark.parametrize(
    ("names", "text"), [("", ""), ("a", "`a`"), ("abc", "`a`, `b` or `c`"), ("abcd", "`a`, `b` or 2 more")]
)
def test_listings(names, text):
    assert str(listing(names, "or", most=2)) == text


def test_a_suggestion_is_the_nearest_name_or_else_all_of_them():
    rules = Message("The rules are: {names}.")
    assert str(suggest("atack", ["attack", "heal"], rules)) == "Did you mean `attack`?"
    assert str(suggest("zzz", ["attack", "heal"], rules)) == "The rules are: `attack` and `heal`."
    assert suggest("zzz", [], rules) == NOTHING


def test_messages_compare_and_pickle_as_data():
    message = Message("In `{rule}`, {cause:lower}", rule="a", cause=Plural("One die.", "{count} dice.", 1)) + NOTHING
    copy = pickle.loads(pickle.dumps(message))
    assert {copy} == {message} != {message.given(rule="b")}
    assert str(copy) == "In `a`, one die."


def test_values_reach_each_sentence_that_lacks_them():
    three = Message("One {a}.") + Message("Two {a}.", a="own") + Message("Three {first}.")
    assert str(three.given(a="given", first=3)) == "One given. Two own. Three 3."
