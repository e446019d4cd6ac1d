// Draws what a roll waits for: the faces of real dice or their total, and the answer to an ask.

import { h, spoken } from "../dom.js";
import { figure, plural, say } from "../messages.js";
import { story } from "./log.js";
import { chip, key } from "./widgets.js";

const MOST_KEYS = 24;
const MOST_IN_ROW = 8;

/** A key for each number, or else a box. `give` hears of one that is within the ends. */
function numbers(name, label, [low, high], give, suggested = null) {
  if (high - low < MOST_KEYS) {
    const all = Array.from({ length: high - low + 1 }, (_, place) => low + place);
    return keys(name, label, all, give, suggested);
  }
  const range = { min: low, max: high, value: suggested, placeholder: `${figure(low)}–${figure(high)}` };
  const marks = { "aria-label": label, "data-key": `box ${name}`, "data-typing": true };
  const box = h("input", { type: "number", inputMode: low < 0 ? null : "numeric", required: true, ...range, ...marks });
  const onsubmit = (event) => {
    event.preventDefault();
    const number = box.valueAsNumber;
    box.value = "";
    give(number);
  };
  return h("form.typed", { onsubmit }, box, h("button.primary", { "data-key": `enter ${name}` }, say("OK")));
}

function keys(name, label, values, give, suggested = null) {
  const each = (value) =>
    key(`${name} ${value}`, () => give(value), spoken(`${value}`), { className: value === suggested ? "primary" : "" });
  const isNumbers = values.every(Number.isInteger);
  const columns = Math.ceil(values.length / Math.ceil(values.length / MOST_IN_ROW));
  const style = isNumbers ? { gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))` } : null;
  return h(isNumbers ? "div.keys" : "div.chips", { role: "group", "aria-label": label, style }, values.map(each));
}

function promptFor({ text, summed, is_plain: isPlain, deck }, count, byTotal) {
  const values = { dice: byTotal ? summed : text, deck };
  if (!byTotal && deck)
    return plural("Tap the card drawn from {deck}", "Tap the {count} cards drawn from {deck}", count, values);
  if (!byTotal) return plural("Tap the face of {dice}", "Tap the faces of {dice}", count, values);
  if (isPlain) return say("Give the total of {dice}", values);
  return say("Throw {dice}, and add up the dice that count", values);
}

/** The last face, or the total, makes the roll. */
export function keypad(table, due) {
  const { name, label, dice, total } = due;
  const { action } = table;
  const all = dice.flatMap((kind) => Array(Math.min(kind.count, action.faces.length + 1)).fill(kind));
  const count = dice.reduce((sum, kind) => sum + kind.count, 0);
  const give = (after) => {
    action.faces = [];
    table.roll((own) => (own.dice[name] = after(Object.hasOwn(own.dice, name) ? own.dice[name] : [])));
  };
  const send = (faces) => give((before) => [...before, ...faces]);
  const tap = (face) =>
    action.faces.length + 1 === count ? send([...action.faces, face]) : table.choose(() => action.faces.push(face));
  const byTotal = total && !table.byFaces;
  const die = all[action.faces.length];
  const prompt = promptFor(due, count, byTotal);
  const way = (faces, words) =>
    chip(
      `by ${faces}`,
      !byTotal === faces,
      () => table.choose(() => ((table.byFaces = faces), (action.faces = []))),
      words,
    );
  const tapped = action.faces.map((face, place) =>
    key(`tapped ${place}`, () => table.choose(() => action.faces.splice(place)), spoken(`${face}`), {
      className: "die",
      title: say("Take this face back"),
    }),
  );
  const next = !byTotal && count > 1 && h("span.die.next", {}, h("small", {}, die.name));
  return h(
    "div.keypad",
    {},
    h(
      "div.heading",
      {},
      h("span.what", {}, h("small", {}, label), " ", h("b", {}, prompt)),
      tapped,
      next,
      total && !tapped.length && h("span.chips", {}, way(false, say("Total")), way(true, say("Faces"))),
    ),
    byTotal
      ? numbers("total", prompt, total, (sum) => give(() => sum))
      : die.faces
        ? keys("face", prompt, die.faces, tap)
        : numbers("face", prompt, die.ends, tap),
  );
}

export function question(table, { ask, so_far: soFar }) {
  const answer = (value) => table.roll((own) => (own.answers[ask.name] = value));
  const asked = ask.description || say("{question}?", { question: ask.label });
  const choice = ([value, label, about]) =>
    key(`answer ${value}`, () => answer(value), [label, about && h("small", {}, about)], {
      className: value === ask.suggested ? "primary" : "",
    });
  return [
    h("p.so-far", {}, story(soFar.parts, false)),
    h("p.asked", {}, asked),
    ask.choices
      ? h("div.replies", { role: "group", "aria-label": asked }, ask.choices.map(choice))
      : numbers("answer", asked, [ask.low, ask.high], answer, ask.suggested),
  ];
}
