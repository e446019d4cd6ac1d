"""Takes an editor's messages on standard input, and answers on standard output."""

import asyncio
import logging
import signal
from collections.abc import Callable
from typing import Any, cast

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidRequest
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

from rulesdsl import __version__
from rulesdsl.errors import RulesError
from rulesdsl.lsp.documents import analyse, complete_in
from rulesdsl.lsp.features.definition import definition_at
from rulesdsl.lsp.features.edits import fixable, layout_edits
from rulesdsl.lsp.features.hover import hover_text
from rulesdsl.lsp.protocol.conversion import Buffer, Snapshot, buffer_of, path_of
from rulesdsl.lsp.protocol.positions import offset_at
from rulesdsl.lsp.protocol.publishing import Publisher
from rulesdsl.messages import language, speaking


class _Protocol(LanguageServerProtocol):
    locale: str | None = None
    """That of `--lang`, or else the editor's."""

    def structure_message(self, data: dict[str, Any]) -> Any:
        """pygls drops a request that it can't read, which would leave the editor waiting."""
        try:
            return super().structure_message(data)
        except JsonRpcException as error:
            if "id" in data and "method" in data:
                self._send_response(data["id"], error=error.to_response_error())
            raise

    def handle_message(self, message: Any) -> None:
        """pygls also drops a request that comes after `shutdown`, which the protocol wants refused."""
        if self._shutdown and hasattr(message, "id") and hasattr(message, "method"):
            self._send_response(message.id, error=JsonRpcInvalidRequest().to_response_error())
            return
        if isinstance(message, types.InitializeRequest):
            self.locale = self.locale or message.params.locale
        # The tasks and threads that a message starts inherit the language.
        with speaking(self.locale or language()):
            super().handle_message(message)


class Server(LanguageServer):
    """Keeps the texts itself: pygls also ends a line at a form feed or a U+2028, which editors don't."""

    def __init__(self) -> None:
        super().__init__("rulesdsl", __version__, types.TextDocumentSyncKind.Full, protocol_cls=_Protocol)
        self.buffers: dict[str, Buffer] = {}
        self.publisher = Publisher(self.snapshot, self.text_document_publish_diagnostics)
        self.was_shut_down = False

    @property
    def encoding(self) -> str:
        return types.PositionEncodingKind(self.workspace.position_encoding).value

    def capability(self, path: str) -> Any:
        found: Any = self.client_capabilities
        for name in path.split("."):
            found = getattr(found, name, None)
        return found

    def snapshot(self, uri: str, formats: str = "text_document.hover.content_format") -> Snapshot:
        markdown = types.MarkupKind.Markdown
        return Snapshot(uri, self.buffers, self.encoding, markdown in (self.capability(formats) or [markdown]))

    def answer(self, method: str, work: Callable[[Snapshot, Any], object], options: object = None, **more: str) -> None:
        """Registers `work`, which runs in a thread, on the text as it was when the request came."""

        def safely(snapshot: Snapshot, params: Any) -> object:
            try:
                return work(snapshot, params) if snapshot.document.has_rules else None
            except RulesError:
                return None  # The document's findings say why.

        @self.feature(method, options)
        async def respond(params: Any) -> object:
            uri = params.text_document.uri
            return await asyncio.to_thread(safely, self.snapshot(uri, **more), params) if uri in self.buffers else None


def _hover(snapshot: Snapshot, params: types.HoverParams) -> types.Hover | None:
    definition = definition_at(snapshot.document, *snapshot.place(params.position))
    if not definition:
        return None
    return types.Hover(snapshot.content(hover_text(definition, snapshot.markdown)), snapshot.range(definition.word))


def _definition(snapshot: Snapshot, params: types.DefinitionParams) -> list[types.Location] | None:
    definition = definition_at(snapshot.document, *snapshot.place(params.position))
    span = definition and definition.symbol.span
    return [snapshot.location(span, definition.analysis.family)] if definition and span else None


def _completion(snapshot: Snapshot, params: types.CompletionParams) -> types.CompletionList | None:
    found = complete_in(snapshot.document, *snapshot.place(params.position))
    return snapshot.completions(found) if found else None


def _formatting(snapshot: Snapshot, params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    return [snapshot.edit(each) for each in layout_edits(snapshot.document)]


def _fixes(snapshot: Snapshot, params: types.CodeActionParams) -> list[types.CodeAction]:
    if params.context.only and not {types.CodeActionKind.QuickFix, types.CodeActionKind.Empty} & {*params.context.only}:
        return []
    found = fixable(snapshot.document, params.range.start.line + 1, params.range.end.line + 1)
    place = snapshot.place(params.range.start)
    found.sort(key=lambda each: not (each.span and each.span[1:3] <= place <= each.span[3:5]))
    return [snapshot.fix(each, analyse(snapshot.document).family) for each in found]


def _follow_documents(server: Server) -> None:
    publisher = server.publisher

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        uri = params.text_document.uri
        server.buffers[uri] = buffer_of(params.text_document)
        publisher.refresh_forks(server.buffers[uri].path)
        publisher.refresh(uri, pause=0)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        uri = params.text_document.uri
        if not (buffer := server.buffers.get(uri)):
            return
        text = buffer.text
        for change in params.content_changes:
            start, end = 0, len(text)
            if isinstance(change, types.TextDocumentContentChangePartial):
                ends = change.range.start, change.range.end
                start, end = (offset_at(text, each.line, each.character, server.encoding) for each in ends)
            text = text[:start] + change.text + text[end:]
        server.buffers[uri] = buffer._replace(text=text, version=params.text_document.version)
        publisher.refresh_forks(buffer.path, but=uri)
        publisher.refresh(uri)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        # Not every editor watches files, so this is also when a parent that changed on the disk is seen.
        if params.text_document.uri in server.buffers:
            publisher.refresh(params.text_document.uri, pause=0)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        if buffer := server.buffers.pop(params.text_document.uri, None):
            publisher.forget(params.text_document.uri)
            publisher.refresh_forks(buffer.path)

    @server.feature(types.INITIALIZED)
    def started(params: types.InitializedParams) -> None:
        if server.capability("workspace.did_change_watched_files.dynamic_registration"):
            watchers = {"watchers": [{"globPattern": "**/*.{rules,md}"}]}
            registration = types.Registration("rule files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, watchers)
            server.client_register_capability(types.RegistrationParams([registration]))

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def touched(params: types.DidChangeWatchedFilesParams) -> None:
        held = {each.path for each in server.buffers.values()}
        for path in {path_of(each.uri) for each in params.changes} - held:
            publisher.refresh_forks(path)

    @server.feature(types.SHUTDOWN)
    def stopping(params: None) -> None:
        server.was_shut_down = True
        publisher.stop()


def create_server() -> Server:
    server = Server()
    _follow_documents(server)

    def symbols(snapshot: Snapshot, params: types.DocumentSymbolParams) -> object:
        nested = snapshot.outline(analyse(snapshot.document).family.file.statements)
        wishes = server.capability("text_document.document_symbol")
        if wishes and not wishes.hierarchical_document_symbol_support:
            return [each for symbol in nested for each in snapshot.flat(symbol)]
        return nested

    triggers = types.CompletionOptions(trigger_characters=[".", "(", "["])
    formats = "text_document.completion.completion_item.documentation_format"
    server.answer(types.TEXT_DOCUMENT_COMPLETION, _completion, triggers, formats=formats)
    server.answer(types.TEXT_DOCUMENT_HOVER, _hover)
    server.answer(types.TEXT_DOCUMENT_DEFINITION, _definition)
    server.answer(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, symbols)
    server.answer(types.TEXT_DOCUMENT_FORMATTING, _formatting)
    server.answer(types.TEXT_DOCUMENT_CODE_ACTION, _fixes, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
    return server


def serve(locale: str | None = None) -> int:
    """Gives the exit code, which the protocol wants to be 1 if the editor left without a `shutdown`."""
    # A thread waits on standard input and would hold up a KeyboardInterrupt. There is nothing to save.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Editors show standard error as trouble, and pygls warns of every late cancellation.
    logging.getLogger("pygls").setLevel(logging.ERROR)
    server = create_server()
    cast(_Protocol, server.protocol).locale = locale
    server.start_io()
    return 0 if server.was_shut_down else 1
