// Asks what to do about a file that changed both here and on disk, and shows where the two differ.

import { choose } from "./dialogs.js";
import { h, prose } from "./dom.js";
import { say } from "./messages.js";
import { Chunk, Text } from "./vendor/codemirror.js";

const MOST_LINES = 400;

/** One side of a chunk, line by line. `marks` are the stretches that differ, counted from `from`. */
function linesOf(text, from, to, marks) {
  const lines = [];
  for (let at = from; at < to && at <= text.length && lines.length < MOST_LINES;) {
    const line = text.lineAt(at);
    const parts = [];
    for (const [start, end] of marks.map((ends) => ends.map((each) => each + from))) {
      const [first, last] = [Math.max(start, at), Math.min(end, line.to)];
      if (first >= last) continue;
      parts.push(text.sliceString(at, first), h("mark", {}, text.sliceString(first, last)));
      at = last;
    }
    lines.push(h("div", { "data-line": line.number }, parts, text.sliceString(at, line.to)));
    at = line.to + 1;
  }
  return lines;
}

/** Only the lines that differ, side by side and level with each other. */
function differences(mine, theirs) {
  const [one, other] = [mine, theirs].map((text) => Text.of(text.split("\n")));
  const sides = [[], []];
  const chunks = Chunk.build(one, other, { scanLimit: 2000 });
  let shown = 0;
  for (; shown < chunks.length && sides[0].length < MOST_LINES; shown++) {
    const { fromA, toA, fromB, toB, changes } = chunks[shown];
    const marks = (from, to) => changes.map((each) => [each[from], each[to]]);
    const found = [linesOf(one, fromA, toA, marks("fromA", "toA")), linesOf(other, fromB, toB, marks("fromB", "toB"))];
    const count = Math.max(...found.map((lines) => lines.length));
    for (const [at, lines] of found.entries()) {
      while (lines.length < count) lines.push(h("div.absent"));
      lines[0]?.classList.add("first");
      sides[at].push(...lines);
    }
  }
  const side = (caption, lines) => h("figure", {}, h("figcaption", {}, caption), h("pre", {}, lines));
  const style = { gridTemplateRows: `repeat(${sides[0].length + 1}, max-content)` };
  return [
    h("div.sides", { style, tabIndex: 0 }, side(say("Yours"), sides[0]), side(say("On disk"), sides[1])),
    sides[0].length >= MOST_LINES && h("p.aside", {}, say("Only the first differences are shown.")),
  ];
}

/** "theirs", "mine", "copy" or "". `theirs` is null for a file that is gone. */
export function askAboutConflict(path, mine, theirs) {
  if (theirs === null) {
    const body = h("p", {}, prose(say("`{file}` was moved or deleted after you opened it.", { file: path })));
    return choose(say("This file is no longer on disk"), body, { mine: say("Save it again") });
  }
  const told = say(
    "Something else changed `{file}` after you opened it. Nothing has been written. These lines differ:",
    { file: path },
  );
  const buttons = {
    theirs: say("Load the disk’s version"),
    mine: say("Overwrite with mine"),
    copy: say("Save mine as a copy"),
  };
  return choose(say("This file changed on disk"), [h("p", {}, prose(told)), differences(mine, theirs)], buttons);
}
