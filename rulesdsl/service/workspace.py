"""The files that the page may read and write. Every path from the page passes through here."""

import re
from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha256
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple, Protocol

from rulesdsl.encoding import decode, encode_like, line_ends_like
from rulesdsl.errors import RulesError
from rulesdsl.files import Files, as_bytes
from rulesdsl.loader import SUFFIXES, bundled, check_size, read_content
from rulesdsl.messages import Message, say, suggest
from rulesdsl.party.file import PartyFile
from rulesdsl.syntax.lines import LINE_END, rule_text, source_of
from rulesdsl.syntax.markdown import is_markdown
from rulesdsl.words import printable

_MOST_ENTRIES = 20_000
"""Of files and folders looked at for the list: the studio may have been started in a home folder."""
_MOST_LISTED = 1_000
_MOST_PARTIES = 100
_PARTY_LINE = re.compile(rb"(?im)^\W*(rules\W*=|characters\b)")
_ODD_NAME = re.compile(r'[\\:*?"<>|]')


class Folder(Files, Protocol):
    """The loader's files, with what an editor needs besides."""

    def write(self, real: Path, data: bytes) -> None:
        """Whole or not at all. Raises RulesError."""

    def walk(self) -> Iterator[Path]:
        """All that is in and below the folder, nearest the top first."""

    def with_unsaved(self, texts: Mapping[Path, str]) -> Files:
        """The same files, with these texts in place of what is stored."""

    def party_file(self, real: Path, shown: str) -> PartyFile:
        """With its lock and its history."""


class WorkspaceFile(NamedTuple):
    path: str
    """From the open folder, with `/`; or the name of a bundled ruleset."""
    bundled: bool = False


class Stored(NamedTuple):
    """A file as it is stored. Its text and version are None when there is no file."""

    text: str | None
    version: str | None
    line_end: str = "\n"


class Saved(NamedTuple):
    version: str
    notice: str


class Workspace:
    """A folder's rule files; or, with `only`, one of them and those that the user starts beside it.

    Its party files are the `.toml` files within the same reach, and the `party` that the user named, wherever it is.
    """

    def __init__(
        self, folder: Folder, first: WorkspaceFile | None = None, only: bool = False, party: str | None = None
    ) -> None:
        self.party = party
        self.folder = folder
        self.root = folder.real("")
        self.first = first
        self.only = only
        self._own = frozenset([self.root / first.path] if first and not first.bundled else [])
        """Files named by the user or written here, which stay within reach even as a note that has lost its rules."""

    def adopt(self, paths: Iterable[Path]) -> None:
        """Takes these real paths for files that the user named."""
        self._own |= set(paths)

    def locate(self, name: str) -> Path:
        """Where a rule file of this name is or would be, links followed."""
        if printable(name) != name or not name.lower().endswith(SUFFIXES):
            message = Message("`{name}` is not the name of a rule file.", name=printable(name)[:80])
            raise RulesError.of("file", message, Message("It must end in `.rules`, or in `.md` for a note."))
        path = self.folder.real(name)
        if not path.is_relative_to(self.root) or (self.only and path.parent != self.root):
            raise _out_of_reach(name)
        if path.suffix.lower() not in SUFFIXES:
            raise RulesError.of("file", Message("`{name}` is a link to something that is not a rule file.", name=name))
        return path

    def _bytes(self, name: str) -> bytes | None:
        path = self.locate(name)
        if (kind := self.folder.kind(path)) is None:
            return None
        if self.only and path not in self._own:
            raise _out_of_reach(name)
        if kind != "file":
            message = Message("`{name}` is not an ordinary file.", name=name)
            raise RulesError.of("file", message, Message("Choose another name."))
        check_size(data := as_bytes(read_content(self.folder, path, name)), name)
        if path not in self._own:
            _check_holds_rules(data, path, name)
        return data

    def read(self, name: str) -> Stored:
        if (data := self._bytes(name)) is None:
            message = Message("There is no file `{name}`.", name=name)
            raise RulesError.of("file", message, Message("It may have been moved or deleted."))
        return _stored(data, name)

    def version(self, name: str) -> str | None:
        """None if there is no such file, and empty if it can't be read."""
        try:
            return _stored(self._bytes(name), name).version
        except RulesError:
            return ""

    def is_taken(self, name: str) -> bool:
        """A link that leads nowhere takes its name too."""
        path = self.folder.real(Path(name).parent) / Path(name).name
        return bool(self.folder.kind(path)) or self.folder.real(path) != path

    def save(self, name: str, text: str, version: str | None, line_end: str = "\n") -> Saved | Stored:
        """Writes only if the folder still holds `version`, or no file for None. Otherwise gives what it does hold.

        A new file gets `line_end`, and an old one keeps its own. Two saves must not run at once.
        """
        path, old = self.locate(name), self._bytes(name)
        if (stored := _stored(old, name)).version != version:
            return stored
        if version and stored.text == text:
            return Saved(version, "")
        if old is None:
            _check_new_name(name)
            _check_holds_rules(text.encode(), Path(name), name)
        data, as_found = encode_like(line_ends_like(text, stored.line_end if old else line_end), old or b"", name)
        check_size(data, name)
        self.folder.write(path, data)
        self._own |= {path}
        notice = say("Saved `{name}` in UTF-8, since its old encoding can't hold this text.", name=name)
        return Saved(sha256(data).hexdigest(), notice if old and not as_found else "")

    def files(self) -> tuple[list[str], bool]:
        """The rule files, those nearest the top first, and whether that is all of them."""
        entries = iter(sorted(self._own)) if self.only else self.folder.walk()
        names = (path.relative_to(self.root).as_posix() for path in islice(entries, _MOST_ENTRIES))
        listed = list(islice(filter(self._is_listed, names), _MOST_LISTED))
        return listed, next(entries, None) is None

    def party_file(self, name: str) -> PartyFile:
        """It may not exist yet. Some other program's `.toml` file is refused, so that it is never read or written."""
        path = self.folder.real(name)
        file = self.folder.party_file(path, name)
        if name == self.party:
            return file
        if not path.is_relative_to(self.root) or (self.only and path.parent != self.root):
            raise _out_of_reach(name)
        if printable(name) != name or path.suffix.lower() != ".toml":
            cause = Message("`{name}` is not the name of a party file.", name=printable(name)[:80])
            raise RulesError.of("file", cause, Message("It must end in `.toml`."))
        if not file.exists():
            _check_new_name(name)
        elif (data := file.read().replace(b"\0", b"").replace(b"\r", b"\n")).strip() and not _PARTY_LINE.search(data):
            raise RulesError.of(
                "file", Message("`{name}` is not a party file.", name=name), Message("Choose another name.")
            )
        return file

    def parties(self) -> list[str]:
        entries = self.folder.listing(self.root) if self.only else islice(self.folder.walk(), _MOST_ENTRIES)
        names = [path.relative_to(self.root).as_posix() for path in entries if path.suffix.lower() == ".toml"]
        return list(islice(filter(self._is_party, dict.fromkeys([self.party or "", *names])), _MOST_PARTIES))

    def _is_party(self, name: str) -> bool:
        try:
            return bool(name and self.party_file(name).read().strip())
        except RulesError:
            return False

    def _is_listed(self, name: str) -> bool:
        try:
            if is_markdown(name):
                return self._bytes(name) is not None
            return name.lower().endswith(SUFFIXES) and self.folder.kind(self.locate(name)) == "file"
        except RulesError:
            return False


def bundled_path(name: str) -> Path:
    if name not in bundled():
        message = Message("There is no bundled ruleset `{name}`.", name=printable(name)[:80])
        raise RulesError.of("file", message, suggest(name, bundled(), Message("The bundled rulesets are: {names}.")))
    return bundled()[name]


def _stored(data: bytes | None, name: str) -> Stored:
    """The editor has `\\n` for every line end."""
    if data is None:
        return Stored(None, None)
    text = decode(data, name)
    return Stored(LINE_END.sub("\n", text), sha256(data).hexdigest(), line_ends_like("\n", text))


def _check_holds_rules(data: bytes, path: Path, name: str) -> None:
    # A vault has thousands of notes, so one that lacks the word, in any encoding, isn't decoded.
    may_hold = b"rules" in data.replace(b"\0", b"").lower()
    if is_markdown(path.name) and not (may_hold and rule_text(source_of(decode(data, name), path.name))):
        hint = Message("Rules in a note stand in a fenced block marked `rules`.")
        hint += Message("A file of rules alone ends in `.rules`.")
        raise RulesError.of("file", Message("`{name}` is a note with no rules in it.", name=name), hint)


def _check_new_name(name: str) -> None:
    if _ODD_NAME.search(PurePosixPath(name).name) or PurePosixPath(name).name.startswith("."):
        message = Message("`{name}` would not work as a file name on every computer.", name=name)
        raise RulesError.of("file", message, Message('Start it with a letter, and leave out `\\ : * ? " < > |`.'))


def _out_of_reach(name: str) -> RulesError:
    message = Message("`{name}` is outside what the studio was started on.", name=name)
    return RulesError.of("file", message, Message("Start `rulesdsl studio` on a folder that holds it."))
