"""From a name, a path or a text to a family of parsed files, and from that to a checked ruleset.

A user's files are read through the `Files` that is given. Bundled rulesets are read from the package.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from attrs import evolve

from rulesdsl.check.ruleset import check, settled, with_plain_braces
from rulesdsl.encoding import decode
from rulesdsl.errors import Diagnostic, Related, RulesError, Span
from rulesdsl.files import DISK, Files, PathKind, system_reason
from rulesdsl.forks import Family, merge
from rulesdsl.forks.family import Merged
from rulesdsl.limits import DEFAULT_LIMITS, Limits, file_size
from rulesdsl.messages import NOTHING, Message, code, listing
from rulesdsl.messages.quoting import ENGLISH
from rulesdsl.model import Ruleset
from rulesdsl.syntax.lines import rule_text
from rulesdsl.syntax.parser import parse
from rulesdsl.syntax.tree import File, Name, Written
from rulesdsl.words import fold, nearest

SUFFIXES = (".rules", ".md")


@cache
def bundled() -> Mapping[str, Path]:
    """The real path of each ruleset that comes with the package, by name."""
    package = Path(__file__).resolve().parent
    folder = package / "rulesets" if (package / "rulesets").is_dir() else package.parent / "rulesets"
    paths = sorted(folder.rglob("*.rules"), key=lambda path: (len(path.parts), path))
    return MappingProxyType({path.stem: path.resolve() for path in paths})


def bundled_name(name: str) -> str | None:
    return next((each for each in bundled() if fold(each) == fold(name)), None)


def is_bundled(family: Family) -> bool:
    """Whether it was asked for by its name on the shelf, and not as a file."""
    return family.path is not None and bundled().get(family.argument) == family.path


def find(name_or_path: str | os.PathLike[str]) -> Path:
    """The file that a user means: a path, or else a bundled name."""
    return _locate(os.fspath(name_or_path), DISK).path


def path_from(folder: Path, real: Path) -> str:
    """As a file in that folder writes it, alike on every system."""
    try:
        return Path(os.path.relpath(real, DISK.real(folder))).as_posix()
    except ValueError:  # on another drive
        return real.as_posix()


def read_family(name_or_path: str | os.PathLike[str], limits: Limits = DEFAULT_LIMITS, files: Files = DISK) -> Family:
    """Raises RulesError only if this file itself can't be read; `compile_family` reports the rest."""
    reader, place = _FamilyReader(limits, files), _locate(os.fspath(name_or_path), files)
    return reader.family(place, reader.parse(place))


def family_of_text(text: str, path: str = "<text>", limits: Limits = DEFAULT_LIMITS, files: Files = DISK) -> Family:
    """As `read_family`, for a text that stands in for the file at `path`."""
    check_size(text, path, limits)
    file = parse(text, path, limits)
    if path == "<text>" and all(each.keyword != "extends" for each in file.statements):
        return Family(file, argument=path)  # The disk is not asked where it would be.
    family = _FamilyReader(limits, files).family(_Location(files.real(path), path, path), file)
    return evolve(family, path=None) if path == "<text>" else family


def compile_family(family: Family, limits: Limits = DEFAULT_LIMITS) -> Ruleset:
    """Raises RulesError with every error, each on the line of whoever should mend it."""
    try:
        return check(merge(family), limits)
    except RulesError as refusal:
        errors = list(refusal.diagnostics)
    if family.parents:
        from rulesdsl.forks.blame import blame

        errors = blame(family, errors, lambda merged: _errors(merged, limits))
    raise RulesError(*by_place(family, errors))


def merge_as_checked(family: Family) -> Merged:
    """With what only the checker can tell, for whatever writes the rules out again."""
    return with_plain_braces(settled(merge(family)))


def by_place(family: Family, diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Sorted by file, parents first, then by line and column."""
    ranks = {each.source: rank for rank, each in enumerate(family.lineage())}

    def place(span: Span | None) -> tuple[int, int, int]:
        return (ranks.get(span.source, -1), span.line, span.column) if span else (-1, 0, 0)

    return sorted(diagnostics, key=lambda each: place(each.span))


def _errors(merged: Merged, limits: Limits) -> Sequence[Diagnostic]:
    try:
        check(merged, limits)
    except RulesError as refusal:
        return refusal.diagnostics
    return ()


class _Location(NamedTuple):
    path: Path
    """Real."""
    shown: str
    """In messages."""
    argument: str
    """On the command line."""


def _locate(given: str, files: Files) -> _Location:
    path, kind = files.real(given), files.kind(given) if given else None
    if kind == "file":
        return _Location(path, given, given)
    if place := _bundled_location(given):
        return place
    if kind:
        raise _not_a_file(given, kind)
    if close := _similar_file(given, path, files):
        hint = Message("Did you mean `{name}`?", name=close)
    elif close := nearest(Path(given).stem, bundled()):
        hint = Message("Did you mean `{name}`, which is bundled?", name=close)
    else:
        hint = Message("Give the path of a rule file, or a bundled name: {names}.", names=listing(bundled(), "or"))
    raise RulesError.of("file", Message("There is no rule file or bundled ruleset `{name}`.", name=given), hint)


def _bundled_location(name: str) -> _Location | None:
    return _Location(bundled()[stem], bundled()[stem].name, stem) if (stem := bundled_name(name)) else None


def _similar_file(given: str, path: Path, files: Files) -> str | None:
    """The rule file, in the same folder, that a missing one most looks like."""
    names = {each.stem: each.name for each in files.listing(path.parent) if each.suffix.lower() in SUFFIXES}
    close = nearest(path.stem, names)
    # An exact bundled name is a better guess than a file that only looks alike.
    if not close or (fold(close) != fold(path.stem) and _bundled_location(path.stem)):
        return None
    return (Path(given).parent / names[close]).as_posix()


def _not_a_file(path: str, kind: PathKind) -> RulesError:
    if kind == "folder":
        cause = Message("`{path}` is a folder, not a rule file.", path=path)
        return RulesError.of("file", cause, Message("Name one of the files in it."))
    cause = Message("`{path}` is a pipe or a device, not a rule file.", path=path)
    return RulesError.of("file", cause, Message("Save the rules in a file."))


def read_content(files: Files, real: Path, shown: str, limits: Limits = DEFAULT_LIMITS) -> str | bytes:
    """No more of a file than shows whether it is past the limit."""
    try:
        return files.read(real, limits.file_bytes + 1)
    except OSError as error:
        cause = Message("`{path}` could not be read: {reason}.", path=shown, reason=system_reason(error))
        hint = Message("Check that you are allowed to open it, and that no other program has locked it.")
        raise RulesError.of("file", cause, hint) from None


def check_size(content: str | bytes, path: str, limits: Limits = DEFAULT_LIMITS) -> None:
    if len(content.encode(errors="replace") if isinstance(content, str) else content) > limits.file_bytes:
        most = file_size(limits)
        cause = Message("`{path}` is larger than the limit of {most} for a rule file.", path=path, most=most)
        raise RulesError.of("limit", cause, Message("Split it into files that `extends` joins."))


def _parsed(content: str | bytes, place: _Location, limits: Limits) -> File:
    check_size(content, place.shown, limits)
    if isinstance(content, bytes):
        content = content.decode() if place.path in bundled().values() else decode(content, place.shown)
    return parse(content, place.shown, limits)


def _with_inherited_names(family: Family) -> Family:
    """Read again, if a parent has a name that this file's language would take for a word of its own."""
    file, source = family.file, family.source
    if all(each.source.language is ENGLISH for each in family.lineage()):
        return family
    from rulesdsl.forks.translation import inherited_by

    if not (inherited := inherited_by(family, source.language)):
        return family
    file = parse("\n".join(source.lines), source.path, file.limits, inherited)
    moved = (evolve(it, span=it.span._replace(source=file.source)) if it.span else it for it in family.errors)
    return evolve(family, file=file, errors=tuple(moved))


class _FamilyReader:
    """Reads a file's ancestors, depth first and each once."""

    def __init__(self, limits: Limits, files: Files) -> None:
        self.limits = limits
        self.files = files
        self.read: dict[Path, Family] = {}
        self.longest: dict[Family, list[str]] = {}
        """The longest chain of files that starts at each one."""
        self.stack: list[tuple[_Location, Span, list[Diagnostic]]] = []
        """The files whose parents are being read, each with that parent's name in it, and its errors so far."""

    def parse(self, place: _Location) -> File:
        files = DISK if place.path in bundled().values() and not self.files.kind(place.path) else self.files
        return _parsed(read_content(files, place.path, place.shown, self.limits), place, self.limits)

    def family(self, place: _Location, file: File) -> Family:
        parents: dict[Family, None] = {}
        errors: list[Diagnostic] = []
        for item in (item for each in file.statements if each.keyword == "extends" for item in each.items):
            if not isinstance(item, Name | Written):
                continue
            self.stack.append((place, item.span, errors))
            try:
                if parent := self._parent(place, item):
                    parents[parent] = None
            except RulesError as refusal:
                for each in refusal.diagnostics:  # A parent that can't be read is the fault of the line that names it.
                    code = "unknown-parent" if each.code == "file" else each.code
                    errors.append(evolve(each, code=code, span=each.span or item.span))
            self.stack.pop()
        family = Family(file, tuple(parents), place.path, place.argument, tuple(errors))
        family = self.read[place.path] = _with_inherited_names(family) if parents else family
        self.longest[family] = [place.shown, *max((self.longest[each] for each in parents), key=len, default=[])]
        return family

    def _parent(self, child: _Location, item: Name | Written) -> Family | None:
        place = self._by_name(child, item) if isinstance(item, Name) else self._by_path(child, str(item.value))
        paths = [each.path for each, _, _ in self.stack]
        if place.path in paths:
            self._report_cycle(paths.index(place.path))
            return None
        known = self.read.get(place.path)
        chain = [*(each.shown for each, _, _ in self.stack), *(self.longest[known] if known else [place.shown])]
        if len(chain) - 1 > self.limits.fork_depth:
            self._report_depth(chain)
            return None
        if known:
            return known
        file = self.parse(place)
        if not rule_text(file.source):
            cause = Message("`{path}` holds no rules to extend.", path=place.shown)
            hint = Message("Rules in a note stand in a fenced block marked `rules`.")
            raise RulesError.of("unknown-parent", cause, hint)
        return self.family(place, file)

    def _by_name(self, child: _Location, name: Name) -> _Location:
        if place := _bundled_location(name.text):
            return place
        beside, close = child.path.parent / name.text, None
        if self.files.allows(beside) and (file := _similar_file(name.text, beside, self.files)):
            hint = Message('Did you mean `extends "{path}"`, a file beside this one?', path=file)
            close = f'"{file}"'
        elif close := nearest(name.text, bundled()):
            hint = Message("Did you mean `{name}`?", name=close)
        else:
            hint = Message("The bundled ones are: {names}.", names=listing(bundled()))
        cause = Message("There is no bundled ruleset `{name}`.", name=name.text)
        raise RulesError(Diagnostic("unknown-parent", cause, name.span, hint, replacement=close))

    def _by_path(self, child: _Location, written: str) -> _Location:
        relative = written.replace("\\", "/")
        path = self.files.real(child.path.parent / relative)
        is_bundled = child.path in bundled().values() and child.argument == child.path.stem
        if is_bundled and (place := _bundled_location(path.stem)) and place.path == path:
            return place
        shown = os.path.normpath(Path(child.shown).parent / relative)
        if self.files.real(shown) != path:
            shown = str(path)
        if not self.files.allows(path) and path not in bundled().values():
            cause = Message("`{path}` is outside the folder that is open.", path=written)
            hint = Message("Copy it into that folder, or open one that holds both.")
            raise RulesError.of("unknown-parent", cause, hint)
        # A text that was never saved may name itself, which is a cycle.
        kind = "file" if path == self.stack[0][0].path else self.files.kind(path)
        if kind == "file" and all(each.suffix.lower() in SUFFIXES for each in (path, Path(relative))):
            return _Location(path, shown, shown)
        if kind in ("folder", "device"):
            raise _not_a_file(written, kind)
        hint, mended = NOTHING, None
        if close := _similar_file(relative, path, self.files) or self._further_up(child, relative):
            hint = Message("Did you mean `{name}`?", name=(mended := f'"{close}"'))
        elif mended := nearest(path.stem, bundled()):
            hint = Message("Did you mean `{name}`, which is bundled?", name=code("extends {name}", name=mended))
        if kind:
            cause = Message("`{path}` is not a rule file: a parent is a `.rules` or a `.md` file.", path=written)
            hint = hint or Message("Rename it, if it holds rules.")
        else:
            cause = Message("There is no file `{path}` for {child} to extend.", path=written, child=child.shown)
            hint = hint or Message("The path starts from the folder that holds this file.")
        raise RulesError(Diagnostic("unknown-parent", cause, None, hint, replacement=mended))

    def _further_up(self, child: _Location, relative: str) -> str | None:
        """The path that still holds for a fork that was moved into a subfolder."""
        for written in ("../" * levels + relative for levels in (1, 2, 3)):
            path = self.files.real(child.path.parent / written)
            if self.files.allows(path) and path.suffix.lower() in SUFFIXES and self.files.kind(path) == "file":
                return written
        return None

    def _report_cycle(self, start: int) -> None:
        (first, span, errors), *others = self.stack[start:]
        chain = " extends ".join([first.shown, *(place.shown for place, _, _ in others), first.shown])
        cause = Message("{file} extends itself: {chain}.", chain=chain) if others else Message("{file} extends itself.")
        hint = Message("Take out one `extends`. A bundled ruleset is named without quotes, such as `extends NAME`.")
        related = [Related(at, Message("{file} is part of the circle.", file=place.shown)) for place, at, _ in others]
        errors.append(Diagnostic("cycle", cause.given(file=first.shown), span, hint, related=tuple(related)))

    def _report_depth(self, chain: list[str]) -> None:
        _, span, errors = self.stack[0]
        if not any(each.code == "limit" for each in errors):
            cause = Message("Forks go more than the limit of {most} deep: {chain}.", most=self.limits.fork_depth)
            hint = Message("Flatten one of the parents with `rulesdsl show`, and extend that instead.")
            errors.append(Diagnostic("limit", cause.given(chain=" extends ".join(chain)), span, hint))
