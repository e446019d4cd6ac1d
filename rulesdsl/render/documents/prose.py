"""The prose of Obsidian notes as HTML in which nothing runs and nothing is fetched.

No tag, attribute or address of the author's reaches the page as written: each tag here is one that this file chose.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from html import escape
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from rulesdsl.render.documents.blocks import Inset, Prose
from rulesdsl.render.text import safe
from rulesdsl.words import fold

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

Pictures = Callable[[Path, str], str | None]
"""From a note's path and the name of an image in it, to a `data:` address."""

IMAGE_TYPES = {
    ".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".svg": "svg+xml", ".webp": "webp", ".avif": "avif",
    ".bmp": "bmp",
}  # fmt: skip
"""By the ending of a file, its media type after `image/`."""
_INSET = "\x01"
"""Marks the fence that stands for an inset. No line of a note can hold it, once it is made safe."""
_BLOCK_NESTING, _INLINE_NESTING = 200, 4
"""Blocks past the first would be lost. Each open bracket is followed as deep as the second, which takes time."""
_KEPT_TAGS = ("b", "strong", "i", "em", "u", "s", "del", "ins", "sub", "sup", "kbd", "mark", "small")
_WRAPPERS = ("br", "div", "span", "p", "center", "font", "details", "summary")
"""Their text is kept, and they themselves are not. Any other tag is shown as typed."""
_OBSIDIAN = {
    "tag": rf"(?i)<(/?)({'|'.join((*_KEPT_TAGS, *_WRAPPERS))})(?:\s[^<>]{{0,300}}|/)?>",
    "wikilink": r"(!?)\[\[([^\[\]\n]{1,300})\]\]",
    "footnote": r"\[\^([^\[\]\s]{1,30})\]:?",
    "mark": r"==(?=\S)([^=\n]{1,1000})==",
}
_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _OBSIDIAN.items()}
_WEB = re.compile(r"(?i)https?://|mailto:")
_BARE_ADDRESS = re.compile(r"""(?i)(?<![^\s(])(https?://[^\s<>"«»()]*[\w/=])""")
_RELATIVE = re.compile(r"(?!/|%5[Cc])[\w%./~-]+(#[\w%.~-]*)?")
_CALLOUT = re.compile(r"\[!([\w-]+)(?:\|[^\]\n]*)?\][+-]?[ \t]*([^\n]*)\n?")
_TASK = re.compile(r"\[([ xX])\] ")
_BLOCK_ID = re.compile(r"(?:^|(?<=\s))\^[\w-]+$")


@cache
def _parser(nesting: int) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    def obsidian(state: "StateInline", silent: bool) -> bool:
        for kind, pattern in _PATTERNS.items():
            if found := pattern.match(state.src, state.pos, state.posMax):
                if not silent:
                    state.push(kind, "", 0).meta["parts"] = found.groups()
                state.pos = found.end()
                return True
        return False

    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": nesting}).enable(["table", "strikethrough"])
    parser.inline.ruler.before("link", "obsidian", obsidian)
    # Every link is read as one, so that its label is kept. `_href` decides which of them lead anywhere.
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    return parser.disable("inline") if nesting == _BLOCK_NESTING else parser


def _tokens(prose: Prose, references: dict[str, Any]) -> list["Token"]:
    lines = []
    for place, line in enumerate(prose.lines):
        if isinstance(line, Inset):
            lines += [f"{line.opening}```{_INSET}{place}", f"{line.margin}```"]
        else:
            # A footnote of one word would be taken for the address of a link.
            lines.append(re.sub(r"^(\[\^[^\]\s]+\]):", r"\1", "\t".join(map(safe, line.split("\t")))))
    return _parser(_BLOCK_NESTING).parse("\n".join(lines) + "\n", references)


def _slug(heading: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", fold(heading)))


class NotePages:
    """The notes of one document, which may link to one another's headings."""

    def __init__(self, notes: Sequence[Prose], pictures: Pictures | None) -> None:
        self.notes, self.pictures = notes, pictures
        self.references: dict[int, dict[str, Any]] = {id(note): {} for note in notes}

    @cached_property
    def tokens(self) -> dict[int, list["Token"]]:
        return {id(note): _tokens(note, self.references[id(note)]) for note in self.notes}

    @cached_property
    def anchors(self) -> dict[tuple[str, str], str]:
        """By a note's key, and the slug of one of its headings or nothing. It gives those headings their ids."""
        found: dict[tuple[str, str], str] = {}
        for place, note in enumerate(self.notes, 1):
            tokens, name = self.tokens[id(note)], fold(note.name)
            found.setdefault((name, ""), f"note{place}")
            for at, token in enumerate(tokens):
                if token.type == "heading_open" and (name, slug := _slug(tokens[at + 1].content)) not in found:
                    found[name, slug] = token.meta["id"] = f"note{place}-{slug}"
        return found

    def html(self, note: Prose, set_out: Callable[[Inset], str]) -> str:
        tokens, parts = self.tokens[id(note)], [f'<div class="prose" id="{self.anchors[fold(note.name), ""]}">']
        for at, token in enumerate(tokens):
            if token.type == "inline":
                parts.append(self._text(note, token, [each.type for each in tokens[max(at - 2, 0) : at]]))
            elif token.type == "fence" and token.info.startswith(_INSET):
                inset = note.lines[int(token.info[1:])]
                assert isinstance(inset, Inset)
                parts.append(f"{set_out(inset)}\n")
            elif token.type in ("fence", "code_block"):
                parts.append(f"<pre><code>{escape(token.content)}</code></pre>\n")
            elif not token.hidden:
                parts.append(_block_tag(token, tokens[at + 1 : at + 3]))
        return "".join([*parts, "</div>"])

    def _text(self, note: Prose, inline: "Token", within: Sequence[str]) -> str:
        text, opening = _BLOCK_ID.sub("", inline.content).rstrip(), ""
        if within == ["blockquote_open", "paragraph_open"] and (callout := _CALLOUT.match(text)):
            title = self._parsed(note, callout[2]) or escape(callout[1].capitalize())
            text, opening = text[callout.end() :], f'<strong class="callout-title">{title}</strong>'
        elif within == ["list_item_open", "paragraph_open"] and (task := _TASK.match(text)):
            text, opening = text[task.end() :], "☐ " if task[1] == " " else "☑ "
        return opening + self._parsed(note, text)

    def _parsed(self, note: Prose, text: str) -> str:
        (inline,) = _parser(_INLINE_NESTING).parseInline(text, self.references[id(note)])
        return self._inline(note, inline.children or ())

    def _inline(self, note: Prose, tokens: Sequence["Token"]) -> str:
        """A tag that the author leaves open ends with its paragraph."""
        parts, opened, ends_link = [], list[str](), ""
        for token in tokens:
            found = token.meta.get("parts", ())
            match token.type:
                case "softbreak" | "hardbreak":
                    parts.append("<br>\n")
                case "code_inline":
                    parts.append(f"<code>{escape(safe(token.content))}</code>")
                case "link_open":
                    href = self._href(note, str(token.attrs["href"]))
                    parts.append(_link(href) if href else "<span>")
                    ends_link = "</a>" if href else "</span>"
                case "link_close":
                    parts.append(ends_link)
                    ends_link = ""
                case "image":
                    source = str(token.attrs["src"])
                    label = escape(safe(token.content.partition("|")[0] or PurePosixPath(unquote(source)).name[:60]))
                    href = None if ends_link else self._href(note, source)
                    instead = f"{_link(href)}{label}</a>" if href else label
                    parts.append(self._image(note, unquote(source), label, token.content.rpartition("|")[2], instead))
                case "wikilink":
                    parts.append(self._wikilink(note, *found))
                case "footnote":
                    parts.append(f"<sup>{escape(found[0])}</sup>")
                case "mark":
                    parts.append(f"<mark>{self._parsed(note, found[0])}</mark>")
                case "tag":
                    parts.append(_own_tag(bool(found[0]), found[1].lower(), opened))
                case _ if token.nesting:
                    parts.append(f"<{'/' * (token.nesting < 0)}{token.tag}>")
                case _:
                    parts.append(escape(safe(token.content)) if ends_link else _with_links(safe(token.content)))
        return "".join([*parts, *(f"</{name}>" for name in reversed(opened))])

    def _image(self, note: Prose, name: str, label: str, size: str, instead: str) -> str:
        """`label` and `instead` are HTML. `size` is what follows Obsidian's bar, such as `300` or `300x200`."""
        if not (self.pictures and note.path and (data := self.pictures(note.path, name))):
            return f'<span class="image">{instead}</span>'
        width = re.fullmatch(r"([0-9]{1,4})(?:x[0-9]+)?", size.strip())
        return f'<img src="{escape(data)}" alt="{label}"' + (f' width="{width[1]}">' if width else ">")

    def _anchor(self, note: Prose, target: str) -> str | None:
        path, _, heading = target.partition("#")
        name = PurePosixPath(path.strip()).name.removesuffix(".md") or note.name
        found = self.anchors.get((fold(name), _slug(heading.rpartition("#")[2])))
        return found and f"#{found}"

    def _href(self, note: Prose, address: str) -> str | None:
        if _WEB.match(address):
            return address
        return self._anchor(note, unquote(address)) or (address if _RELATIVE.fullmatch(address) else None)

    def _wikilink(self, note: Prose, embeds: str, inside: str) -> str:
        target, _, label = inside.replace("\\|", "|").partition("|")
        size = label.rpartition("|")[2]
        if not label or (embeds and re.fullmatch(r"[0-9x]+", label)):
            path, *headings = target.split("#")
            label = " › ".join(filter(None, [PurePosixPath(path).name, *(it for it in headings if it[:1] != "^")]))
        label = escape(label.strip() or target)
        if embeds and target.lower().endswith(tuple(IMAGE_TYPES)):
            return self._image(note, target, label, size, label)
        href = self._anchor(note, target)
        return f"{_link(href)}{label}</a>" if href else f'<span class="wikilink">{label}</span>'


def _link(href: str) -> str:
    away = "" if href.startswith("#") else ' rel="noopener noreferrer"'
    return f'<a href="{escape(href)}"{away}>'


def _with_links(text: str) -> str:
    pieces = enumerate(_BARE_ADDRESS.split(text))
    return "".join([f"{_link(each)}{escape(each)}</a>" if at % 2 else escape(each) for at, each in pieces])


def _own_tag(closes: bool, name: str, opened: list[str]) -> str:
    if name in _WRAPPERS:
        return "<br>" * (name == "br" or (closes and name == "summary"))
    if not closes:
        opened.append(name)
        return f"<{name}>"
    return f"</{opened.pop()}>" if opened[-1:] == [name] else ""


def _block_tag(token: "Token", following: Sequence["Token"]) -> str:
    if token.nesting < 0:
        return f"</{token.tag}>" + "</div>" * (token.tag == "table") + "\n"
    attributes = {name: token.attrs[name] for name in ("start", "style") if name in token.attrs} | token.meta
    if token.type == "blockquote_open" and following[1:] and _CALLOUT.match(following[1].content):
        attributes["class"] = "callout"
    written = "".join([f' {name}="{escape(str(value))}"' for name, value in attributes.items()])
    return '<div class="table">' * (token.tag == "table") + f"<{token.tag}{written}>"
