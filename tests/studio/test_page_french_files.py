"""A French rule file in the page's editor, in real Chromium."""

from tests.studio.browsing import expect, open_new

GAME = """\
# Un commentaire
RÈGLE butin
  entrée or : oui/non
  réserve dés = 3d6
    choix : garde les 2 meilleurs sauf si or
  table t sur meilleur(dés) en texte
    | 4 ou plus | si ou pas |
    | sinon     | rien      |
  résultat t
"""


def coloured(page, kind):
    return [each.strip() for each in page.locator(f".cm-content .token-{kind}").all_inner_texts()]


def test_its_colours_and_completion_are_french(page, studio):
    open_new(page, studio, "butin.rules", GAME)
    expect(page.locator("#chart tbody th")).to_have_text(["si ou pas", "rien"])
    assert coloured(page, "declaration") == ["RÈGLE", "entrée", "réserve", "table", "résultat"]
    assert coloured(page, "keyword") == [
        *("oui/non", "garde les", "meilleurs", "sauf", "si", "sur", "en", "texte", "ou plus", "sinon"),
    ]
    assert coloured(page, "text") == ["si ou pas", "rien"]
    page.locator(".cm-line", has_text="résultat t").click()
    page.keyboard.press("End")
    page.keyboard.type("\nsoit x = comp")
    expect(page.locator(".cm-completionLabel").first).to_have_text("compte")
