"""pygls' own client drives the real command over standard input and output."""

import asyncio
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams, JsonRpcInvalidRequest
from pygls.lsp.client import LanguageClient

from rulesdsl.loader import bundled
from tests.lsp.samples import FORK, GAME

GAP = GAME.replace("4-6", "5-6")


class Editor:
    def __init__(self, folder, capabilities, locale=None):
        self.folder = folder
        self.loop = asyncio.new_event_loop()
        self.client = LanguageClient("tests", "1")
        self.published = defaultdict(asyncio.Queue)
        self.versions = {}
        self.registered = []

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def publish(params):
            self.published[params.uri].put_nowait(params)

        @self.client.feature(types.CLIENT_REGISTER_CAPABILITY)
        def register(params):
            self.registered += [each.method for each in params.registrations]

        self.run(self.client.start_io(sys.executable, "-m", "rulesdsl", "lsp", "--stdio", cwd=folder))
        greeting = types.InitializeParams(capabilities, locale=locale)
        self.server = self.run(self.client.initialize_async(greeting)).capabilities
        self.client.initialized(types.InitializedParams())

    def run(self, work):
        return self.loop.run_until_complete(asyncio.wait_for(work, 120))

    def quit(self):
        self.run(self.client.shutdown_async(None))
        self.client.exit(None)
        self.run(self.client.stop())
        self.loop.close()
        return self.client._server.returncode

    def open(self, name, text, language="rules"):
        uri = name if ":" in name else (self.folder / name).as_uri()
        self.versions[uri] = 1
        self.client.text_document_did_open(
            types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, language, 1, text))
        )
        return uri

    def change(self, uri, text, where=None):
        self.versions[uri] += 1
        whole = types.TextDocumentContentChangeWholeDocument(text)
        change = types.TextDocumentContentChangePartial(where, text) if where else whole
        document = types.VersionedTextDocumentIdentifier(self.versions[uri], uri)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def close(self, uri):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri)))

    def findings(self, uri, *codes):
        """Waits until exactly these are published for the latest text."""
        while True:
            params = self.run(self.published[uri].get())
            if (
                params.version in (None, self.versions[uri])
                and tuple(each.code for each in params.diagnostics) == codes
            ):
                return params.diagnostics

    def ask(self, feature, params, uri, **more):
        request = getattr(self.client, f"text_document_{feature}_async")
        return self.run(request(params(text_document=types.TextDocumentIdentifier(uri), **more)))

    def at(self, feature, uri, line, character):
        params = getattr(types, f"{feature.title()}Params")
        return self.ask(feature, params, uri, position=types.Position(line, character))

    def format(self, uri):
        return self.ask("formatting", types.DocumentFormattingParams, uri, options=types.FormattingOptions(4, True))

    def outline(self, uri):
        return self.ask("document_symbol", types.DocumentSymbolParams, uri)

    def fixes(self, uri, where):
        return self.ask("code_action", types.CodeActionParams, uri, range=where, context=types.CodeActionContext([]))


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    watching = types.WorkspaceClientCapabilities(
        did_change_watched_files=types.DidChangeWatchedFilesClientCapabilities(dynamic_registration=True)
    )
    editor = Editor(tmp_path_factory.mktemp("editor").resolve(), types.ClientCapabilities(workspace=watching))
    yield editor
    assert editor.quit() == 0


def check_positions(editor, codec, size):
    def width(text):
        return len(text.encode(codec)) // size

    start = '  note ne\u0301: "é💥\u2028 {aidé}" if '
    uri = editor.open("mes règles/été 💥.rules", f"rule r\r\n  input aidé: flag\r\n{start}aid\r\n  result d6\r\n")
    [finding] = editor.findings(uri, "unknown-name")
    assert str(finding.range) == f"2:{width(start)}-2:{width(start) + 3}"
    assert "Did you mean `aidé`?" in finding.message
    item = next(each for each in editor.at("completion", uri, 2, width(start) + 3).items if each.label == "aidé")
    assert item.text_edit.range == finding.range
    [fix] = editor.fixes(uri, finding.range)
    [edit] = fix.edit.changes[uri]
    assert (edit.range, edit.new_text, *fix.diagnostics) == (finding.range, "aidé", finding)
    editor.change(uri, edit.new_text, edit.range)
    editor.findings(uri)
    assert str(editor.at("hover", uri, 2, width(start)).range) == f"2:{width(start)}-2:{width(start + 'aidé')}"
    [place] = editor.at("definition", uri, 2, width(start) + 1)
    assert (place.uri, str(place.range)) == (uri, f"1:8-1:{8 + width('aidé')}")
    return uri


def test_positions_in_utf_16(editor):
    check_positions(editor, "utf-16-le", 2)


def test_an_editor_with_utf_8_plain_text_and_a_flat_outline(tmp_path):
    general = types.GeneralClientCapabilities(position_encodings=["utf-8", "utf-16"])
    plain = types.TextDocumentClientCapabilities(
        hover=types.HoverClientCapabilities(content_format=[types.MarkupKind.PlainText]),
        document_symbol=types.DocumentSymbolClientCapabilities(),
    )
    editor = Editor(tmp_path, types.ClientCapabilities(general=general, text_document=plain))
    try:
        assert editor.server.position_encoding == "utf-8"
        uri = check_positions(editor, "utf-8", 1)
        assert editor.at("hover", uri, 1, 9).contents.value == "input aidé: flag\n\nA flag: true or false."
        assert [(each.name, each.container_name) for each in editor.outline(uri)][:2] == [("r", None), ("aidé", "r")]
    finally:
        assert editor.quit() == 0


def test_a_gap_comes_with_a_command_that_shows_it(editor):
    (editor.folder / "trou.rules").write_text(GAP, encoding="utf-8")
    uri = editor.open("trou.rules", GAP)
    [gap] = editor.findings(uri, "table-gap")
    assert (gap.range.start.line, gap.severity) == (27, types.DiagnosticSeverity.Error)
    words = gap.message.partition("See it happen: ")[2].split()
    assert words[:3] == ["rulesdsl", "roll", "trou.rules"]
    rolled = subprocess.run([sys.executable, "-m", *words], cwd=editor.folder, capture_output=True)
    assert b"table-gap" in rolled.stderr
    editor.close(uri)
    editor.findings(uri)


def test_a_fork_follows_its_parent(editor):
    path = editor.folder / "jeu d'été" / "vol.rules"
    fork = editor.open("jeu d'été/maison.rules", FORK + "amend action\n  replace result.six: up 1 if aidé\n")
    editor.findings(fork, "unknown-parent")

    path.parent.mkdir()
    path.write_text(GAME, encoding="utf-8")
    created = types.FileEvent(path.as_uri(), types.FileChangeType.Created)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([created]))
    editor.findings(fork)
    assert editor.registered == [types.WORKSPACE_DID_CHANGE_WATCHED_FILES]
    [place] = editor.at("definition", fork, 3, 18)
    assert (place.uri, str(place.range)) == (path.as_uri(), "32:4-32:7")

    parent = editor.open("jeu d'été/vol.rules", GAME)
    editor.findings(parent)
    editor.change(parent, "\n" + GAP)
    [gap] = editor.findings(fork, "table-gap")
    assert gap.range.start.line == 0
    assert gap.message.startswith("In vol.rules, line 29: ")
    related = gap.related_information[0].location
    assert (related.uri, related.range.start.line) == (parent, 28)

    editor.close(parent)
    editor.findings(fork)


def test_a_new_tab_that_extends_a_bundled_game(editor):
    uri = editor.open("untitled:Untitled-1", "extends impact\namend action\n  remove réserve.\n")
    assert "archétype" in [each.label for each in editor.at("completion", uri, 2, 17).items]
    assert editor.at("definition", uri, 0, 9)[0].uri == bundled()["impact"].as_uri()
    assert "input ardu: flag" in editor.at("hover", uri, 1, 8).contents.value
    editor.close(uri)


def test_a_note(editor):
    uri = editor.open("note.md", "# Jeu\n\n```rules\nrule r\ninput x:flag\n  result d6\n```\n\nFin  .\n", "markdown")
    [unused] = editor.findings(uri, "unused")
    assert (unused.range.start.line, unused.severity) == (4, types.DiagnosticSeverity.Warning)
    [edit] = editor.format(uri)
    assert (str(edit.range), edit.new_text) == ("4:0-5:0", "  input x: flag\n")
    [rule] = editor.outline(uri)
    assert (rule.name, [each.name for each in rule.children]) == ("r", ["x", "result"])


def test_a_note_without_rules_is_left_alone(editor):
    uri = editor.open("journal.md", "rule of thumb:  result\n", "markdown")
    editor.findings(uri)
    assert not any([editor.format(uri), editor.outline(uri), editor.at("hover", uri, 0, 1)])
    assert not editor.at("completion", uri, 0, 1)


def test_a_syntax_error_stops_formatting_but_not_the_outline(editor):
    uri = editor.open("cassé.rules", "rule   r\n  result d6 +\n")
    editor.findings(uri, "syntax")
    assert not editor.format(uri)
    assert [each.name for each in editor.outline(uri)] == ["r"]


def test_odd_requests_leave_the_server_running(editor):
    uris = [editor.open(f"odd{at}.rules", text) for at, text in enumerate(["", "\0\ud83d(" * 99, "#" * 2**20 + "#"])]
    for uri in [*uris, Path(editor.folder, "never opened.rules").as_uri()]:
        for feature in ("hover", "definition", "completion"):
            editor.at(feature, uri, 0, 2)
            assert editor.at(feature, uri, 9999, 9999) is None
        assert not editor.format(uri)
        assert not editor.outline(uri)
    editor.findings(uris[2], "limit")

    async def malformed():
        await editor.client.protocol.send_request_async(types.TEXT_DOCUMENT_HOVER, {"position": "nowhere"})

    editor.client.protocol.get_message_type, typed = (lambda method: None), editor.client.protocol.get_message_type
    with pytest.raises(JsonRpcInvalidParams):
        editor.run(malformed())
    editor.client.protocol.get_message_type = typed
    assert editor.at("completion", uris[0], 0, 0).items


def test_a_request_after_shutdown_is_refused(tmp_path):
    editor = Editor(tmp_path, types.ClientCapabilities())
    uri = editor.open("a.rules", "rule r\n  result d6\n")
    editor.run(editor.client.shutdown_async(None))
    try:
        for request in (lambda: editor.outline(uri), editor.quit):
            with pytest.raises(JsonRpcInvalidRequest):
                request()
    finally:
        editor.client.exit(None)
        editor.run(editor.client.stop())
        editor.loop.close()
    assert editor.client._server.returncode == 0


def test_other_commands_do_not_import_pygls():
    script = (
        "import sys; from rulesdsl.cli.group import COMMANDS, main\n"
        "for name in COMMANDS: main.get_command(None, name)\n"
        "sys.exit('pygls' in sys.modules or 'lsprotocol' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_the_outline_of_a_scene(editor):
    uri = editor.open(
        "s.rules", "scene s\n  track n: 0..3 = 0\n  effect e: n += 1\n  until n = 3\n  at most 5 rounds\n"
    )
    [scene] = editor.outline(uri)
    assert scene.detail == "scene"
    assert [each.name for each in scene.children] == ["n", "e", "until n = 3", "at most 5 rounds"]


def test_findings_and_hints_are_in_the_language_of_the_editor(tmp_path):
    editor = Editor(tmp_path.resolve(), types.ClientCapabilities(), locale="fr-CA")
    uri = editor.open("gap.rules", GAP)
    (finding,) = editor.findings(uri, "table-gap")
    hint = editor.at("hover", uri, 0, 1)
    editor.quit()
    assert "\u00a0%" in finding.message
    assert re.search(r"\b(le|la|les|du)\b", hint.contents.value)
