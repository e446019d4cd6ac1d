// Offers a table that is pasted or dropped as a ready rule. A paste goes in as it is, until the offer is taken.

import { byId, fill, h, prose } from "./dom.js";
import { plural, say } from "./messages.js";
import { Lane } from "./server.js";

/** In base 64, more would not fit in a request. */
const MOST_BYTES = 4 * 2 ** 20;
const TOO_LARGE = {
  message: say("The studio takes up to 4 MiB of tables at a time."),
  hint: say("For larger files, use `rulesdsl import`."),
};
const UNREADABLE = {
  message: say("That can’t be read as a file."),
  hint: say("For a whole folder, use `rulesdsl import`."),
};
const LINES_SHOWN = 40;
const panel = byId("offer");

const base64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(/;base64,(.*)/.exec(reader.result)?.[1] ?? "");
    reader.onerror = reject;
    reader.readAsDataURL(file);
  });

/** The editor's text less a range, with the cursor where that was. */
function without(doc, { from, to }) {
  const line = doc.lineAt(from);
  return { text: doc.sliceString(0, from) + doc.sliceString(to), line: line.number, offset: from - line.from };
}

export class Pasting {
  #lane = new Lane("import");

  /** `current()` gives the document and `buffer()` the text to ask about. `roll(rule)` turns to a rule and rolls. */
  constructor(editor, { current, buffer, roll }) {
    Object.assign(this, { editor, current, buffer, roll });
    let before;
    // One listener runs ahead of the editor's own, and the other once the text is in.
    byId("editor").addEventListener("paste", () => (before = editor.state), { capture: true });
    byId("editor").addEventListener("paste", ({ clipboardData }) => {
      const pasted = clipboardData.getData("text/plain");
      if (!pasted) this.#takeFiles([...clipboardData.files]);
      else if (before.doc !== editor.state.doc) this.#ask({ ...without(before.doc, before.selection.main), pasted });
    });
    addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
    addEventListener("drop", (event) => this.#dropped(event), { capture: true });
    addEventListener("keydown", ({ key }) => key === "Escape" && this.withdraw());
  }

  /** An offer holds only for the text that it was made for. */
  withdraw() {
    this.#lane.drop();
    if (panel.contains(document.activeElement)) this.editor.focus();
    panel.hidden = true;
    fill(panel);
  }

  /** Left to the browser, a file that is dropped would take the place of the page. */
  #dropped(event) {
    const { editor } = this;
    const [files, isInText] = [[...event.dataTransfer.files], editor.view.contentDOM.contains(event.target)];
    if (isInText && files.length && files.every(({ name }) => /\.rules$/i.test(name))) return;
    if (files.length) {
      event.preventDefault();
      return this.#takeFiles(files);
    }
    const [{ doc }, pasted] = [editor.state, event.dataTransfer.getData("text/plain")];
    const from = isInText ? editor.view.posAtCoords(event, false) : null;
    // Text that is moved within the editor leaves its length as it was.
    const ask = () => this.#ask({ ...without(doc, { from, to: from }), pasted });
    if (isInText) setTimeout(() => editor.state.doc.length > doc.length && ask());
  }

  async #takeFiles(files) {
    if (!files.length || !this.current() || document.querySelector("dialog")) return;
    if (files.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES) return this.#show({}, { problem: TOO_LARGE });
    const named = await Promise.all(files.map(async (file) => [file.name, await base64(file)])).catch(() => null);
    if (!named) return this.#show({}, { problem: UNREADABLE });
    const { doc, selection } = this.editor.state;
    const { head } = selection.main;
    await this.#ask({ ...without(doc, { from: head, to: head }), files: Object.fromEntries(named) });
  }

  async #ask(question) {
    const answer = await this.#lane.ask({ ...this.buffer(), ...question });
    if (answer?.problem || answer?.rules.length) this.#show(question, answer);
  }

  #show(question, { problem, rules, remarks, more, draft, text, line }) {
    const refusal = question.pasted ? say("Keep as pasted") : say("Cancel");
    const leave = h("button", { onclick: () => this.withdraw() }, refusal);
    const onchange = ({ target }) => this.#ask({ ...question, ladder: target.checked });
    const box = h("input", { type: "checkbox", checked: question.ladder, onchange });
    const title = say("A ladder of outcomes, named by their bold words or by those before the colon");
    const ladder = (!problem || question.ladder) && h("label", { title }, box, say("The answers are outcomes"));
    const wasInBox = panel.querySelector("input") === document.activeElement;
    if (problem) {
      fill(panel, h("p", {}, prose(problem.message), " ", prose(problem.hint)), h("div.offers", {}, leave, ladder));
    } else {
      const isOne = rules.length === 1;
      const told = isOne
        ? say("This table can be the rule `{rule}`.", { rule: rules[0] })
        : say("These tables can be {count} rules.", { count: rules.length });
      const onclick = () => this.#take(text, line, rules[0]);
      const take = h("button.primary", { onclick }, isOne ? say("Make it a rule") : say("Make them rules"));
      const rest = plural(
        "And {count} more, which the draft has in its comments.",
        "And {count} more, which the draft has in its comments.",
        more,
      );
      const listed = more ? [...remarks, rest] : remarks;
      const lines = draft.split("\n").filter((each) => !each.startsWith("#"));
      const preview = [...lines.slice(0, LINES_SHOWN), lines.length > LINES_SHOWN ? "…" : ""].join("\n").trim();
      const items = listed.map((each) => h("li", {}, prose(each)));
      const shown = h("div.draft", { tabIndex: 0, translate: false }, h("ul", {}, items), h("pre", {}, preview));
      fill(panel, h("p", {}, h("b", {}, prose(told))), h("div.offers", {}, take, leave, ladder), shown);
    }
    panel.hidden = false;
    panel.scrollIntoView({ block: "nearest" });
    if (wasInBox) box.focus();
  }

  #take(text, line, rule) {
    this.editor.replaceAll(this.current(), text);
    this.editor.reveal({ start: [line, 0], end: [line, 0] });
    return this.roll(rule);
  }
}
