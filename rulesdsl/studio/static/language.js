// Colours rule text. It only guesses, line by line: the server's parser decides what is right.
// tests/language/test_statements.py holds these lists of words to rulesdsl/language.

import { englishWord, isFrench } from "./french.js";
import { HighlightStyle, StreamLanguage, syntaxHighlighting, tags } from "./vendor/codemirror.js";

const words = (text) => new Set(text.split(" "));

const DECLARATIONS = words(
  "ruleset extends ladder choice setting die deck sheet rule example input field pool let table result report " +
    "ask require note effect order roll dice expect scene track play until at",
);
const TYPED = words("setting input field ask track");
const UNNAMED = words("result order expect until at");
const VERBS = words("add replace remove amend");
const RESERVED = words("if then else unless per and or not is in result");
const FLAGS = words("true false");
const CHANGES = words("become up down at most least keep drop highest lowest explode compound reroll");
const CELLS = words("any otherwise to à ou moins plus less fewer lower more higher");
/** Words that are keywords only in one kind of line, and are free as names elsewhere. */
const WITHIN = new Map([
  ["rule", words("from")],
  ["table", words("on by weight as text gives")],
  ["scene", words("from")],
  ["at", words("most round rounds")],
  ["order", words("by")],
  ["roll", words("with any")],
  ["add", words("before after")],
  ["row", CELLS],
  ["keeping", words("highest lowest")],
  ["again", words("up to times time dice die forever")],
  ...[...TYPED].map((keyword) => [keyword, words("flag list of")]),
]);

const WORD = /^[\p{L}\p{M}\p{N}_]+/u;
const LABEL = /^[\p{L}\p{M}\p{N}_.]+(?=(\s+(before|after|avant|apr[eè]s)\s+\S+?)?\s*:)/iu;
const DICE = /^\d*d(\d+|%|f|(?=\())((k[hl]?|d[hl])\d*|(!!?(?!=)|r[or])([<>]=?|=)?\d*)*(?![\p{L}\p{N}_])/iu;
const TEXT = /^(["“”„][^"“”]*["“”]?|«[^»]*»?)/;
/** The start or end of a fenced block: what stands before it, its marks, and its language. */
export const FENCE = /^((?:[\s>]|(?:[-*+]|\d{1,9}[.)])\s)*)(`{3,}(?=[^`]*$)|~{3,})\s*(\S*)/;

/** `due` is what the next word may be: the "start" of a statement, its "name", "place" or "change", or else "". */
function word(stream, state) {
  const due = state.due;
  state.due = "";
  if (due === "start" && stream.match(LABEL)) return "labelName";
  if (stream.match(DICE)) return "unit";
  stream.match(WORD);
  let text = stream.current().toLowerCase();
  if (/^\d+$/.test(text)) return "number";
  if (due === "start") state.french ??= isFrench(text, DECLARATIONS.has(text) || VERBS.has(text));
  if (state.french && due !== "name") text = englishWord(stream, due, state.line);
  if (due === "start" && (VERBS.has(text) || DECLARATIONS.has(text))) {
    state.line = text;
    state.texts = text === "table" ? textCells(stream.string, state.french) : [];
    state.due = VERBS.has(text) ? "start" : UNNAMED.has(text) ? "" : "name";
    return "definitionKeyword";
  }
  if (due === "name") {
    state.due = "place";
    return "className";
  }
  if (due === "place" && WITHIN.get("add").has(text)) return "keyword";
  if (due === "change" && CHANGES.has(text) && stream.peek() !== "(") {
    if (["at", "keep", "drop"].includes(text)) state.due = "change";
    if (state.french && ["keep", "drop"].includes(text)) state.line = "keeping";
    if (["explode", "compound", "reroll"].includes(text)) state.line = "again";
    return "keyword";
  }
  if (FLAGS.has(text)) return "number";
  if (RESERVED.has(text) || WITHIN.get(state.line)?.has(text)) return "keyword";
  return stream.peek() === "(" ? "macroName" : null;
}

/** From a table's line, whether each cell of its rows is text. */
function textCells(line, french) {
  let bare = line.replace(/["“”„«][^"“”»]*["“”»]/g, "").replace(/#.*/, "");
  for (let depth = 0; depth < 9; depth++) bare = bare.replace(/\([^()]*\)/g, "");
  const [subjects, columns = ""] = bare.split(french ? /\sdonne\s/i : /\sgives\s/i);
  const asText = french ? /\sen\s+texte(?![\p{L}\p{N}_])/iu : /\sas\s+text(?![\p{L}\p{N}_])/iu;
  const isText = (part) => asText.test(part);
  return [...subjects.split(",").map(() => false), ...columns.split(",").map((it) => isText(subjects) || isText(it))];
}

/** In a cell of text, only what stands between braces is code. */
function proseToken(stream, state) {
  if (stream.match(/^(?:\\\||\{\{|\{(?![^|]*\})|[^|{])+/)) return "string";
  stream.next();
  state.braces = true;
  return "punctuation";
}

function ruleToken(stream, state) {
  if (stream.sol()) Object.assign(state, { due: "start", line: "", cell: -1, braces: false });
  if (stream.eatSpace()) return null;
  if (state.texts[state.cell] && !state.braces && stream.peek() !== "|") return proseToken(stream, state);
  if (stream.match(/^#.*/)) return "comment";
  if (stream.match(WORD, false)) return word(stream, state);
  const due = state.due;
  state.due = "";
  if (stream.match(TEXT)) return "string";
  const sign = stream.next();
  if (sign === ">" && due === "start") state.due = due;
  if (sign === ":" && !DECLARATIONS.has(state.line)) state.due = "change";
  if (sign === "|") Object.assign(state, { line: "row", cell: state.cell + 1 });
  if (sign === "|" || sign === "}") state.braces = false;
  return "punctuation";
}

function noteToken(stream, state) {
  const [, , marks, language] = (stream.sol() && FENCE.exec(stream.string)) || [];
  if (marks && !state.fence) {
    Object.assign(state, { fence: marks, rules: language.toLowerCase() === "rules" });
  } else if (marks?.startsWith(state.fence) && !language) {
    Object.assign(state, { fence: "", rules: false });
  } else if (state.rules) {
    return ruleToken(stream, state);
  }
  stream.skipToEnd();
  return !state.fence && /^#+ /.test(stream.string) ? "className" : "meta";
}

const START = { due: "", line: "", texts: [], cell: -1, braces: false, fence: "", rules: false, french: null };
const startState = () => ({ ...START });
const languageData = { commentTokens: { line: "#" } };
const RULES = StreamLanguage.define({ startState, languageData, token: ruleToken });
const NOTE = StreamLanguage.define({ startState, languageData, token: noteToken });

const CLASSES = {
  definitionKeyword: "declaration",
  keyword: "keyword",
  className: "name",
  labelName: "label",
  macroName: "call",
  unit: "dice",
  number: "number",
  string: "text",
  comment: "comment",
  punctuation: "sign",
  meta: "prose",
};
const STYLE = HighlightStyle.define(
  Object.entries(CLASSES).map(([tag, name]) => ({ tag: tags[tag], class: `token-${name}` })),
);

export const highlighting = (isNote) => [isNote ? NOTE : RULES, syntaxHighlighting(STYLE)];
