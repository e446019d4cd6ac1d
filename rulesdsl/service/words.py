"""Takes a place in the editor's text, and gives the words that fit what is typed there."""

from rulesdsl.completion.index import Symbol, SymbolIndex
from rulesdsl.completion.offers import complete, headline
from rulesdsl.loader import family_of_text
from rulesdsl.messages.quoting import RuleLanguage
from rulesdsl.model.naming import in_full
from rulesdsl.service.protocol import Body, EditorBuffer, Json
from rulesdsl.words import fold

_MOST_WORDS = 100


def words(buffer: EditorBuffer, body: Body) -> Json:
    """`from` is where a word starts on its line. Those that start as typed come first, whatever their accents."""
    source, (line, column) = buffer.family.source, buffer.cursor(body)

    def index_of(text: str) -> SymbolIndex:
        return SymbolIndex(family_of_text(text, source.path, files=buffer.files))

    if not (found := complete(source, line, column, buffer.files, index_of)):
        return {"from": body.need("offset", int), "words": []}
    typed = fold(found.span.text)
    fitting = [each for each in found.symbols if any(part.startswith(typed) for part in _starts(each))]
    fitting.sort(key=lambda each: not fold(each.name).startswith(typed))
    offered = [_word(each, found.span.source.language) for each in fitting[:_MOST_WORDS]]
    return {"from": buffer.offset(line, found.span.column), "words": offered}


def _starts(symbol: Symbol) -> list[str]:
    """`partiel` finds `Succès_partiel` too."""
    name = fold(symbol.name)
    return [name, *(name[at + 1 :] for at, letter in enumerate(name) if letter in "_. ")]


def _word(symbol: Symbol, language: RuleLanguage) -> Json:
    description = in_full((symbol.statement and symbol.statement.description) or "")
    texts = {"detail": headline(symbol, language), "description": description, "help": symbol.about}
    return {"name": symbol.name, "kind": symbol.kind, **texts}
