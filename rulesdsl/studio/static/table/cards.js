// Draws the characters as cards, in their turn order. A tap on one gives them a part in the action.

import { h, prose } from "../dom.js";
import { say } from "../messages.js";
import { key } from "./widgets.js";

/** Those that share a name stand on one line. */
function figures(all) {
  const groups = [...Map.groupBy(all, (each) => each.group)].sort(([one], [other]) => !other - !one);
  const isNamed = groups.filter(([name]) => name).length > 1;
  const cell = ({ label, text, unhurt, changed }) => {
    const value = h(unhurt ? "b.hurt" : "b", {}, text, unhurt && h("small", {}, "/", unhurt));
    return h(changed ? "span.stat.changed" : "span.stat", { title: label }, h("small", {}, label), " ", value, " ");
  };
  if (!isNamed) return h("span.stats", {}, all.map(cell));
  return groups.map(([name, cells]) => h("span.stats", {}, name && h("small.group", {}, name), cells.map(cell)));
}

const byWeight = (one, other) => other.status - one.status || other.marked - one.marked;

function card(table, character) {
  const { action, party } = table;
  const { name, flags, failures } = character;
  const parts = action.roles.filter((role) => [action.inputs[role.name]].flat().includes(name));
  const [acts, isNow] = [action.who.includes(name), party.turns.now === name];
  const flag = ({ label, description, status, marked }) => [
    h(status ? "span.flag.status" : marked ? "span.flag.marked" : "span.flag", { title: description }, label),
    " ",
  ];
  const face = [
    h("span.name", {}, name),
    " ",
    figures(character.figures),
    h("span.flags", {}, flags.toSorted(byWeight).map(flag)),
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

const adder = (table, className) => key("add", () => table.edit(), say("Add a character"), { className });

function nobody(table) {
  const { sheets, version } = table.party;
  const kept = !version && h("p.aside", {}, prose(say("The party will be kept in `{file}`.", { file: table.path })));
  if (sheets[0].name)
    return h("div.empty", {}, h("p", {}, say("Nobody is at the table yet.")), adder(table, "primary"), kept);
  const note = say("These rules have no sheets. Roll at once, or add names to take turns.");
  return h("div.empty", {}, h("p.aside", {}, note), adder(table, ""), kept);
}

export function cards(table) {
  const { characters, turns } = table.party;
  if (!characters.length) return nobody(table);
  const place = ({ name }) => (turns.order.includes(name) ? turns.order.indexOf(name) : turns.order.length);
  const drawn = characters.toSorted((one, other) => place(one) - place(other)).map((each) => card(table, each));
  const add = h("li", {}, adder(table, "quiet add"));
  return h("ul.pieces", { "aria-label": say("Characters"), translate: false }, drawn, add);
}
