// Draws the explanation of a roll, and the question that it may have stopped at.

import { edgeOf } from "./colours.js";
import { choicesOf } from "./controls.js";
import { h, isWordy, prose, spoken } from "./dom.js";
import { placeLink, placeText } from "./findings.js";
import { captioned, plural, say } from "./messages.js";

const FATES = {
  dropped: say("dropped"),
  rerolled: say("rolled again"),
  explosion: say("added by an explosion"),
  reroll: say("a reroll"),
  draw: say("drawn"),
  worked: say("worked out"),
};

function die({ shown, die, fate = "kept", origin = "roll", parts = [] }) {
  const title = [die, FATES[origin], FATES[fate], parts.join(" + ")].filter(Boolean).join(", ");
  const label = { role: "img", "aria-label": title ? `${shown} (${title})` : shown, title };
  return h(`span.die.${fate}.from-${origin}`, label, spoken(`${shown}`), die && h("small", {}, die));
}

function line({ label, text, outcome, description, place }, go) {
  const name = h("button.link", { onclick: () => go(place), title: placeText(place) }, label);
  return h(
    "li",
    { title: description || null },
    h("span", {}, name, " ", h("code", {}, text)),
    outcome && h("span.to", {}, `→ ${outcome}`),
  );
}

/** `value` is what it starts as, and `start` where that comes from. Each line then shows the value that it leaves. */
function account({ name, value, start, before, faces, unseen, calls, notes, after, played }, go) {
  return h(
    "li.account",
    {},
    h(
      isWordy(value) ? "div.named.wordy" : "div.named",
      {},
      h("span", {}, h("b", {}, name), " ", start && h("span.aside", {}, start)),
      h("span.value", {}, value),
    ),
    h(
      "ul.lines",
      {},
      before.map((each) => line(each, go)),
    ),
    played ? accountList(played, go) : faces.length > 0 && h("div.dice", {}, faces.map(die), beyond(unseen)),
    h(
      "ul.lines",
      {},
      calls.map((text) => h("li", {}, text)),
      notes.map((text) => h("li.note", {}, text)),
      after.map((each) => line(each, go)),
    ),
  );
}

const beyond = (unseen) => unseen > 0 && plural("and {count} more", "and {count} more", unseen);

function accountList({ earlier, accounts }, go) {
  const skipped = plural("After {count} earlier value:", "After {count} earlier values:", earlier);
  return h(
    "ol.accounts",
    { translate: false },
    earlier > 0 && h("li.aside", {}, skipped),
    accounts.map((each) => account(each, go)),
  );
}

const effect = ({ target, before, after, stopped }) =>
  h("p.effect", {}, captioned(target, `${before} → `), h("b", {}, after), stopped && ` (${stopped})`);

function event({ name, value, faces, unseen, before }) {
  const isPlain = faces.length === 1 && `${faces[0].shown}` === value;
  const shown = before === null ? !isPlain && value : [`${before} → `, h("b", {}, value)];
  return h("span.event", {}, h("span.faint", {}, name), " ", faces.map(die), beyond(unseen), " ", shown);
}

/** A line that opens on the whole explanation, which is only drawn then. */
function round(told, go) {
  const { number, events, notes, effects } = told;
  const what = events.length ? events.map(event) : h("span.faint", {}, say("Nothing changes."));
  const said = notes.map((note) => h("span.note", {}, note));
  const ontoggle = ({ target }) => {
    if (target.children.length === 1) target.append(h("div", {}, accountList(told, go), effects.map(effect)));
  };
  const summary = h("summary", {}, h("b", {}, say("Round {number}", { number })), h("span.events", {}, what, said));
  return h("li", {}, h("details.round", { ontoggle }, summary));
}

/** What follows the starts of a scene's tracks. */
function scene({ rounds, ending, ...after }, { go, tellAll }) {
  const gap = ({ gap, tellable }) =>
    h("li.aside", {}, gap, " ", tellable && h("button.link", { onclick: tellAll }, say("Tell them all")));
  const told = rounds.map((each) => (each.gap ? gap(each) : round(each, go)));
  return [h("ol.rounds", { translate: false }, told), h("p.ending", {}, ending), accountList(after, go)];
}

function question(ask, answer) {
  const suggested = (value) => (value === ask.suggested ? "button.primary" : "button");
  let ways;
  if (ask.kind === "number") {
    const range = { min: ask.low, max: ask.high, value: ask.suggested ?? ask.low };
    const box = h("input", { type: "number", required: true, "aria-label": ask.label, ...range });
    const onsubmit = (event) => {
      event.preventDefault();
      answer(ask.name, box.valueAsNumber);
    };
    ways = h("form.answers", { onsubmit }, box, h("button.primary", {}, say("Answer")));
  } else {
    const button = ([value, label]) => h(suggested(value), { onclick: () => answer(ask.name, value) }, label);
    ways = h("div.answers", {}, choicesOf(ask).map(button));
  }
  return h(
    "div.ask",
    { role: "group", "aria-label": say("Question") },
    h("p", {}, ask.description || say("{question}?", { question: ask.label })),
    ways,
  );
}

function outcome({ result, description, rung, reports, notes, effects, scene }) {
  const colour = rung && edgeOf(rung);
  const idle = result === null && !effects.length && !notes.length && !reports.length;
  return h(
    "div.outcome",
    { style: colour },
    result !== null && h(isWordy(result) ? "p.result.wordy" : "p.result", {}, result),
    scene ? h("p", {}, scene.ending) : idle && h("p", {}, say("Nothing changes.")),
    description && h("p", {}, description),
    reports.map(([name, value]) => h("p", {}, captioned(name, ""), h("b", {}, value))),
    notes.map((note) => h("p.note", {}, note)),
    effects.map(effect),
  );
}

export function trouble({ code, message, hint, place }, go) {
  const refused = h("b", {}, say("Refused: {cause}", { cause: "" }));
  if (code === "refused") return h("p", {}, refused, message, " ", place && placeLink(place, go));
  // What has a place is among the findings too, with its hint.
  return h("p", {}, prose(message), " ", !place && prose(hint ?? ""), " ", place && placeLink(place, go));
}

/** `dice` are the faces that a witness fixed, which are all there is to show of a roll that fails. */
export function accountOf(roll, dice, { go, answer, tellAll }) {
  if (roll.problem) {
    const thrown = Object.entries(dice).filter(([, faces]) => faces.length);
    const named = ([name, faces]) =>
      h(
        "li.account",
        {},
        h("b", {}, spoken(name)),
        h(
          "div.dice",
          {},
          faces.map((shown) => die({ shown })),
        ),
      );
    return [h("ol.accounts", {}, thrown.map(named)), h("div.trouble", {}, trouble(roll.problem, go))];
  }
  const accounts = [accountList(roll, go), roll.scene && scene(roll.scene, { go, tellAll })];
  const seed = h("p.aside.seed", {}, say("Seed {seed}", { seed: roll.seed }));
  return roll.ask
    ? [accounts, question(roll.ask, answer)]
    : [outcome(roll), accounts, !Object.keys(dice).length && seed];
}

export function linesUsed(roll) {
  const within = ({ accounts = [] }) =>
    accounts.flatMap(({ before, after, played }) => [...before, ...after, ...within(played ?? {})]);
  const lines = [roll, ...(roll.scene ? [roll.scene, ...roll.scene.rounds] : [])].flatMap(within);
  return lines.filter(({ place }) => place.here).map(({ place }) => place.start[0]);
}
