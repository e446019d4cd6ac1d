// CodeMirror's own words: its search panel, its list of findings, and what it tells a screen reader.

import { say } from "./messages.js";
import * as cm from "./vendor/codemirror.js";

/** CodeMirror puts a number in place of each `$`. */
export const phrases = cm.EditorState.phrases.of({
  Completions: say("Completions"),
  "Control character": say("Control character"),
  Diagnostics: say("Findings"),
  Find: say("Find"),
  "Go to line": say("Go to line"),
  "No diagnostics": say("No holes found"),
  Replace: say("Replace"),
  "Selection deleted": say("Selection deleted"),
  all: say("select all"),
  "by word": say("whole words"),
  close: say("Close"),
  "current match": say("current match"),
  go: say("Go"),
  "match case": say("match case"),
  next: say("next match"),
  "on line": say("on line"),
  previous: say("previous match"),
  regexp: say("regular expression"),
  replace: say("replace"),
  "replace all": say("replace all"),
  "replaced $ matches": say("matches replaced: {count}", { count: "$" }),
  "replaced match on line $": say("replaced match on line {line}", { line: "$" }),
});
