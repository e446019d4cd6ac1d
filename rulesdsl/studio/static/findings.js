// The list of what is wrong with the text: lint's findings, and the examples that don't hold.

import { byId, fill, h, prose } from "./dom.js";
import { plural, say } from "./messages.js";

const MOST_LISTED = 100;
const SEVERITIES = { error: say("error"), warning: say("warning") };
const TALLIES = {
  error: (count) => plural("{count} error", "{count:,} errors", count),
  warning: (count) => plural("{count} warning", "{count:,} warnings", count),
};

export const placeText = ({ file, start }) => `${file}:${start[0]}`;

/** A button that leads to a place, in this file or in a parent. */
export function placeLink(place, go) {
  const label = place.here ? say("line {line}", { line: place.start[0] }) : placeText(place);
  return h("button.link", { onclick: () => go(place) }, label);
}

function witnessButton(witness, play) {
  const parts = [
    ...Object.entries(witness.inputs).map(([name, value]) =>
      value === true ? name : `${name} = ${value === false ? say("false") : value}`,
    ),
    ...Object.entries(witness.dice).flatMap(([declared, faces]) => {
      const name = declared === "result" ? say("result") : declared;
      return faces.length ? say("{name} shows {faces}", { name, faces: faces.join(", ") }) : [];
    }),
  ];
  const details = parts.length > 0 && h("span", { translate: false }, parts.join(" · "));
  return h("button.witness", { onclick: () => play(witness) }, h("b", {}, say("Play this roll")), details);
}

function item(finding, { go, play, mend }) {
  const { severity, code, message, hint, place, related = [], witness, replacement, title, action } = finding;
  return h(
    `li.finding.${severity}`,
    {},
    h("span.sign", { role: "img", "aria-label": SEVERITIES[severity] ?? severity }),
    h(
      "div",
      {},
      title && h("p", {}, h("b", {}, title)),
      h("p", {}, prose(message), " ", h("span.aside", {}, prose(hint))),
      action && h("button.small", { onclick: action[1] }, action[0]),
      related.map((each) => h("p.aside", {}, placeLink(each.place, go), " ", prose(each.message))),
      witness && witnessButton(witness, play),
      replacement &&
        place?.here &&
        h("button.small", { onclick: () => mend(place, replacement) }, say("Change to {text}", { text: replacement })),
    ),
    h("div.where", {}, place && placeLink(place, go), h("small", {}, code)),
  );
}

function status(id, text, kind) {
  const heading = byId(id);
  if (heading.textContent !== text) fill(heading, text);
  heading.className = kind;
  heading.hidden = !text;
}

function lintStatus(lint, cautions) {
  if (!lint) return [say("Checking…"), "pending"];
  if (lint.problem) return [say("Not checked"), "warning"];
  const tally = Object.entries(TALLIES).flatMap(([severity, told]) => {
    const count = [...lint.findings, ...cautions].filter((finding) => finding.severity === severity).length;
    return count ? [[told(count), severity]] : [];
  });
  return [tally.map(([text]) => text).join(", ") || say("No holes found"), tally[0]?.[1] ?? "clean"];
}

function examplesStatus(answer) {
  if (!answer) return [byId("examples").hidden ? "" : say("Running the examples…"), "pending"];
  if (answer.problem) return [say("Examples not run"), "warning"];
  const count = answer.examples.length;
  const failed = answer.examples.filter(({ findings }) => findings.length).length;
  if (!failed) return [count ? plural("The example holds", "All {count} examples hold", count) : "", "clean"];
  if (count === 1) return [say("The example fails"), "error"];
  return [plural("{count} of {all} examples fails", "{count} of {all} examples fail", failed, { all: count }), "error"];
}

export class Findings {
  /** The answers of `lint` and `examples`, or null for one that is awaited; and the page's own warnings. */
  #known = { lint: null, examples: null, cautions: [] };
  #drawn = null;

  constructor(editor, { go, play }) {
    this.editor = editor;
    this.actions = { go, play, mend: (place, text) => editor.replace(place, text) };
  }

  /** The list stays, so that the page doesn't jump at each keystroke, but its places no longer hold. */
  expect(anew) {
    if (anew) {
      fill(byId("findings"));
      status("examples", "", "");
    }
    this.#drawn = null;
    this.update({ lint: null, examples: null });
  }

  update(parts) {
    const { lint, examples } = Object.assign(this.#known, parts);
    const cautions = this.#known.cautions.map((each) => ({ ...each, severity: "warning" }));
    status("verdict", ...lintStatus(lint, cautions));
    status("examples", ...examplesStatus(examples));
    const failures = (examples?.examples ?? []).flatMap(({ title, findings }) =>
      findings.map((finding) => ({ ...finding, title })),
    );
    byId("findings").inert = !lint && !failures.length;
    if (byId("findings").inert) return;
    const problem = lint?.problem ?? examples?.problem;
    const unchecked = problem ? [{ hint: "", ...problem, severity: "warning" }] : [];
    this.#draw([...unchecked, ...cautions, ...(lint?.findings ?? []), ...failures]);
  }

  /** Drawing the same list again would take a button from under the pointer. */
  #draw(findings) {
    if (JSON.stringify(findings) === this.#drawn) return;
    this.#drawn = JSON.stringify(findings);
    const here = findings.filter((finding) => finding.place?.here);
    this.editor.underline(here, this.actions.play);
    const more = findings.length - MOST_LISTED;
    const items = findings.slice(0, MOST_LISTED).map((finding) => item(finding, this.actions));
    const rest = more > 0 && h("li.finding.aside", {}, plural("And {count} more.", "And {count} more.", more));
    fill(byId("findings"), items, rest);
  }
}
