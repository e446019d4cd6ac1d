// Draws whose turn it is, and lets the order be rolled, arranged by hand or ended.

import { fill, h } from "../dom.js";
import { say } from "../messages.js";
import { chip, key, panel, redraw } from "./widgets.js";

/** A button for each rule that gives an order to some of the party. */
function rollers(table, first = () => {}) {
  const { rules, characters } = table.party;
  const fits = ({ roles }) => characters.some((each) => each.sheet === roles.find((role) => !role.listed)?.sheet);
  const start = (rule) => () => {
    first();
    table.choose((action) => action.order(rule));
  };
  const ordering = rules.filter((rule) => rule.orders && fits(rule));
  return ordering.map((rule) => key(`order ${rule.name}`, start(rule), say("Roll {rule}", { rule: rule.label })));
}

export function turnBar(table) {
  const { characters, turns } = table.party;
  if (!turns.order.length) {
    const byHand = key("arrange", () => table.arrange(), say("Set a turn order"), { className: "quiet" });
    return characters.length > 1 && h("div.turns", {}, rollers(table), byHand);
  }
  const standing = [h("small", {}, say("Round {number}", { number: turns.round })), " ", h("b", {}, turns.now)];
  return h(
    "div.turns.running",
    {},
    h("p", {}, standing),
    key("arrange", () => table.arrange(), say("Order"), { className: "quiet" }),
    key("next", () => table.change("next"), say("Next turn")),
  );
}

export function arrange(table) {
  const { characters, turns } = table.party;
  const names = [...new Set([...turns.order, ...characters.map((each) => each.name)])];
  const out = new Set(turns.order.length ? names.filter((name) => !turns.order.includes(name)) : []);
  const save = async (order) => (await table.change("arrange", { order, now })) && close();
  const { form, close } = panel(say("Turn order"), () => save(names.filter((name) => !out.has(name))));
  let { now } = turns;

  const after = (change) => () => {
    change();
    redraw(form, draw);
  };
  const row = (name, at) => {
    const move = (by, sign, label) => {
      const moved = after(() => names.splice(at + by, 0, ...names.splice(at, 1)));
      return key(`${sign} ${name}`, moved, sign, { "aria-label": label, disabled: !names[at + by] });
    };
    const toggle = after(() => out.delete(name) || out.add(name));
    const give = after(() => ((now = name), out.delete(name)));
    const label = say("It is the turn of {name}", { name });
    const marks = { "aria-label": label, title: label, className: name === now ? "chip" : "chip quiet" };
    return h(
      "li",
      {},
      chip(`in ${name}`, !out.has(name), toggle, name, { className: "chip tick" }),
      turns.now && chip(`now ${name}`, name === now, give, name === now ? say("their turn") : "◀", marks),
      move(-1, "↑", say("{name} acts sooner", { name })),
      move(1, "↓", say("{name} acts later", { name })),
    );
  };
  function draw() {
    const end = turns.now && key("end", () => save([]), say("End the turns"));
    const buttons = h("div.actions", {}, end, rollers(table, close), h("button.primary", {}, say("Save")));
    fill(form, h("ol.order", { translate: false }, names.map(row)), buttons);
  }
  draw();
}
