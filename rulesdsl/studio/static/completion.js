// Offers the words that may be written at the cursor. The server finds them, as it does for any editor.

import { h, prose } from "./dom.js";
import { Lane } from "./server.js";
import * as cm from "./vendor/codemirror.js";

const lane = new Lane("complete");

function option({ name, detail, description, help }) {
  const info = (description || help) && (() => h("div", {}, description || prose(help)));
  return { label: name, detail, info: info || undefined };
}

/** `buffer()` gives the text to ask about. */
export function completion(buffer) {
  async function offer(context) {
    // Unasked, the list opens only within a word, or after the dot or the quote that starts one.
    if (!context.explicit && !context.matchBefore(/(?:[\p{L}_][\p{L}\p{M}\p{N}_]*\.?|(?:extends|[eé]tend).*["/])$/iu)) return null;
    const line = context.state.doc.lineAt(context.pos);
    context.addEventListener("abort", () => lane.drop(), { onDocChange: true });
    const answer = await lane.ask({ ...buffer(), line: line.number, offset: context.pos - line.from });
    if (!answer?.words) return null;
    const from = line.from + answer.from;
    // Once a word is whole, Enter must start a new line.
    const typed = context.state.sliceDoc(from, context.pos);
    if (!context.explicit && answer.words.some(({ name }) => name === typed)) return null;
    return { from, options: answer.words.map(option), filter: false };
  }
  return [
    cm.autocompletion({ override: [offer], icons: false }),
    cm.keymap.of([{ key: "Tab", run: cm.acceptCompletion }]),
  ];
}
