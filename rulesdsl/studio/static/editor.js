// The text editor. Places come from the server as lines from 1 and UTF-16 offsets within them.

import { completion } from "./completion.js";
import { h, prose } from "./dom.js";
import { highlighting } from "./language.js";
import { margins } from "./margins.js";
import { say } from "./messages.js";
import { phrases } from "./phrases.js";
import * as cm from "./vendor/codemirror.js";

const nonce = document.querySelector("meta[name=style-nonce]").content;

const markLines = cm.StateEffect.define();
const usedLine = cm.Decoration.line({ class: "used-line" });
/** The lines that the last roll went through. An edit clears them. */
const usedLines = cm.StateField.define({
  create: () => cm.Decoration.none,
  update(marks, change) {
    const lines = change.effects.find((effect) => effect.is(markLines))?.value;
    if (!lines) return change.docChanged ? cm.Decoration.none : marks;
    const there = [...new Set(lines)].filter((line) => line <= change.newDoc.lines);
    return cm.Decoration.set(
      there.map((line) => usedLine.range(change.newDoc.line(line).from)),
      true,
    );
  },
  provide: (field) => cm.EditorView.decorations.from(field),
});

/** Typing over several lines, the browser would join them with inline styles, which the page's policy refuses. */
const typeOver = cm.EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const { doc, selection } = view.state;
    if (inputType !== "insertText" || !data || selection.main.to <= doc.lineAt(selection.main.from).to) return false;
    view.dispatch(view.state.replaceSelection(data), { scrollIntoView: true, userEvent: "input.type" });
    return true;
  },
});

const kindOfFile = new cm.Compartment();

function forKindOfFile(path) {
  const isNote = /\.md$/i.test(path);
  return [highlighting(isNote), margins(isNote)];
}

const cursorIn = (doc, text) => ({ anchor: Math.min(doc.state.selection.main.head, text.length) });

export class Editor {
  /** The document that is shown, whose `state` is kept up to date. */
  #doc = null;

  /** `onEdit(doc)` hears of each change to the text that is shown. */
  constructor(parent, { onEdit, buffer }) {
    const extensions = [cm.EditorView.cspNonce.of(nonce), cm.EditorView.editable.of(false)];
    this.view = new cm.EditorView({ parent, extensions });
    this.onEdit = onEdit;
    this.completion = completion(buffer);
    this.#keepCursorInSight(parent);
  }

  /** The findings take their room from the editor, and must not cover the line that is being typed. */
  #keepCursorInSight(parent) {
    let height = 0;
    new ResizeObserver(() => {
      const { head } = this.state.selection.main;
      const [box, cursor] = [parent.getBoundingClientRect(), this.view.coordsAtPos(head)];
      const wasInSight = cursor && cursor.bottom > box.top && cursor.top < box.top + height;
      if (wasInSight && box.height < height) {
        this.view.dispatch({ effects: cm.EditorView.scrollIntoView(head, { yMargin: 24 }) });
      }
      height = box.height;
    }).observe(parent);
  }

  /** A document's text with its own selection and undo history. Tab is left to move the focus. */
  stateOf(text, path, selection = undefined) {
    const keys = [
      ...cm.defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
      ...cm.historyKeymap,
      ...cm.searchKeymap,
      ...cm.lintKeymap,
    ];
    const follow = (update) => {
      this.#doc.state = this.state;
      if (update.docChanged) this.onEdit(this.#doc);
    };
    const extensions = [
      cm.EditorView.cspNonce.of(nonce),
      cm.EditorView.contentAttributes.of({ "aria-label": say("Rule text") }),
      phrases,
      cm.EditorView.lineWrapping,
      cm.EditorView.updateListener.of(follow),
      cm.lintGutter(),
      cm.lineNumbers(),
      cm.history(),
      cm.drawSelection(),
      cm.bracketMatching(),
      cm.highlightActiveLine(),
      cm.highlightActiveLineGutter(),
      cm.highlightSelectionMatches(),
      cm.highlightSpecialChars(),
      cm.search({ top: true }),
      this.completion,
      kindOfFile.of(forKindOfFile(path)),
      cm.keymap.of(keys),
      usedLines,
      typeOver,
    ];
    return cm.EditorState.create({ doc: text, selection, extensions });
  }

  get state() {
    return this.view.state;
  }

  show(doc) {
    this.#doc = doc;
    this.view.setState(doc.state);
    this.view.dispatch({ effects: cm.EditorView.scrollIntoView(doc.state.selection.main.head, { y: "center" }) });
  }

  /** An answer may come after the user has turned to another document. */
  #change(doc, transaction) {
    if (doc === this.#doc) this.view.dispatch(transaction);
    else doc.state = doc.state.update(transaction).state;
  }

  rename(doc, path) {
    this.#change(doc, { effects: kindOfFile.reconfigure(forKindOfFile(path)) });
  }

  /** As one step that can be undone. */
  replaceAll(doc, insert) {
    const [changes, annotations] = [{ from: 0, to: doc.state.doc.length, insert }, cm.isolateHistory.of("full")];
    this.#change(doc, { changes, annotations, selection: cursorIn(doc, insert) });
  }

  /** With nothing to undo. */
  reload(doc, text) {
    doc.state = this.stateOf(text, doc.path, cursorIn(doc, text));
    if (doc !== this.#doc) return;
    const effects = this.view.scrollSnapshot();
    this.view.setState(doc.state);
    this.view.dispatch({ effects });
    this.onEdit(doc);
  }

  /** Not on a touch screen, where the keyboard would come up over the odds. */
  focus() {
    if (!matchMedia("(pointer: coarse)").matches) this.view.focus();
  }

  #range({ start, end }) {
    const { doc } = this.state;
    const [from, to] = [start, end].map(([number, offset]) => {
      const line = doc.line(Math.min(number, doc.lines));
      return Math.min(line.from + offset, line.to);
    });
    return { from, to: Math.max(from, to) };
  }

  reveal(place) {
    const { from, to } = this.#range(place);
    this.view.dispatch({
      selection: { anchor: from, head: to },
      effects: cm.EditorView.scrollIntoView(from, { y: "center" }),
    });
    this.view.focus();
  }

  replace(place, insert) {
    this.view.dispatch({ changes: { ...this.#range(place), insert } });
    this.view.focus();
  }

  markUsed(lines) {
    this.view.dispatch({ effects: markLines.of(lines) });
  }

  underline(findings, play) {
    const diagnostics = findings.map((finding) => {
      const actions = [];
      if (finding.witness) actions.push({ name: say("Play this roll"), apply: () => play(finding.witness) });
      if (finding.replacement) {
        const apply = (view, from, to) => view.dispatch({ changes: { from, to, insert: finding.replacement } });
        actions.push({ name: say("Change to {text}", { text: finding.replacement }), apply });
      }
      const { severity, message, hint } = finding;
      const renderMessage = () => h("div", {}, h("p", {}, prose(message)), h("p.aside", {}, prose(hint)));
      return { ...this.#range(finding.place), severity, message, renderMessage, actions };
    });
    this.view.dispatch(cm.setDiagnostics(this.state, diagnostics));
  }
}
