// Draws the characters as cards, in their turn order. A tap on one gives them a part in the action.

import { h } from "../dom.js";
import { say } from "../messages.js";
import { key } from "./widgets.js";

/** Those that share a name stand on one line. */
function figures(all) {
  const groups = [...Map.groupBy(all, (each) => each.group)].sort(([one], [other]) => !other - !one);
  const isNamed = groups.filter(([name]) => name).length > 1;
  const cell = ({ label, text, changed }) =>
    h(changed ? "span.stat.changed" : "span.stat", { title: label }, h("small", {}, label), " ", h("b", {}, text), " ");
  if (!isNamed) return h("span.stats", {}, all.map(cell));
  return groups.map(([name, cells]) => h("span.stats", {}, name && h("small.group", {}, name), cells.map(cell)));
}

function card(table, character) {
  const { action, party } = table;
  const { name, flags, failures } = character;
  const parts = action.roles.filter((role) => [action.inputs[role.name]].flat().includes(name));
  const [acts, isNow] = [action.who.includes(name), party.turns.now === name];
  const flag = ({ label, description, status }) => [
    h(status ? "span.flag.status" : "span.flag", { title: description }, label),
    " ",
  ];
  const face = [
    h("span.name", {}, name),
    " ",
    figures(character.figures),
    h("span.flags", {}, flags.toSorted((one, other) => other.status - one.status).map(flag)),
    failures.map((text) => h("small.failure", {}, text)),
  ];
  const classes = {
    piece: true,
    now: isNow,
    acts,
    cast: parts.length,
    absent: Object.hasOwn(party.turns.absent, name),
  };
  const labels = [isNow && say("their turn"), ...parts.map((role) => role.label)].filter(Boolean);
  return h(
    "li",
    {
      className: Object.keys(classes)
        .filter((each) => classes[each])
        .join(" "),
    },
    key(`card ${name}`, () => table.choose(() => action.tap(name)), face, {
      className: "face",
      disabled: !action.canTap(character),
      "aria-pressed": acts || parts.length > 0,
      "aria-current": isNow || null,
    }),
    labels.length > 0 && h("span.role", {}, labels.join(" · ")),
    key(`sheet ${name}`, () => table.edit(character), "⋯", {
      className: "quiet more",
      "aria-label": say("Sheet of {name}", { name }),
    }),
  );
}

export function cards(table) {
  const { characters, sheets, turns, log } = table.party;
  const note = say("These rules keep no characters. Each roll will be listed here.");
  if (!sheets.length) return !log.length && h("p.empty.aside", {}, note);
  const add = (className) => key("add", () => table.edit(), say("Add a character"), { className });
  if (!characters.length) return h("div.empty", {}, h("p", {}, say("Nobody is at the table yet.")), add("primary"));
  const place = ({ name }) => (turns.order.includes(name) ? turns.order.indexOf(name) : turns.order.length);
  const drawn = characters.toSorted((one, other) => place(one) - place(other)).map((each) => card(table, each));
  return h("ul.pieces", { "aria-label": say("Characters"), translate: false }, drawn, h("li", {}, add("quiet add")));
}
