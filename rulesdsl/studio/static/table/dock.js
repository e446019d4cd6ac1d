// Draws the action under the thumb: what just happened, the choices so far, the inputs, the odds and the roll.

import { h, prose } from "../dom.js";
import { plural, say } from "../messages.js";
import { keypad, question } from "./asking.js";
import { latest } from "./log.js";
import { odds } from "./odds.js";
import { chip, key, options, stepper } from "./widgets.js";

const MOST_NAMES = 2;

export function dock(table) {
  const { action } = table;
  const complaint = action.complaint && h("p.trouble", { role: "alert" }, prose(action.complaint));
  if (action.pending) return [sentence(table), h("div.asking", {}, complaint, waiting(table))];
  const choices = h(
    "div.choices",
    { "data-scroll": `choices ${action.rule?.name}` },
    action.rule ? inputs(table) : rules(table),
  );
  const news = table.undone ? h("p.undone", {}, table.undone) : latest(table);
  return [news, sentence(table), choices, complaint, action.isComplete && launch(table)];
}

const named = (names) =>
  names.length > MOST_NAMES ? plural("{count} character", "{count} characters", names.length) : names.join(", ");

/** Who, the rule and each role, then what to tap next. Tapping a choice lets it be made again. */
function sentence(table) {
  const { action, party } = table;
  const { who, rule, role, several, pending } = action;
  const word = (name, active, change, label) =>
    chip(name, active, () => table.choose(change), label, { className: "word", disabled: Boolean(pending) });
  const slot = (each) => {
    const names = [action.inputs[each.name] ?? []].flat();
    const label = [h("small", {}, each.label), " ", named(names) || (each.listed ? say("nobody") : say("Tap a card"))];
    return word(`role ${each.name}`, each === role && !pending, () => (action.role = each), label);
  };
  const words = [
    who.length > 0 && word("who", !role && !pending, () => (action.role = null), named(who)),
    rule && word("rule", false, () => action.back(), rule.label),
    action.roles.map(slot),
  ];
  const everyone = () => (action.who = party.characters.filter((each) => action.canTap(each)).map((each) => each.name));
  const hasCards = party.characters.length > 0;
  const first = several ? say("Tap each who rolls") : hasCards ? say("Tap who acts") : say("Choose a rule");
  const isBlank = !who.length && !rule;
  return h(
    "div.sentence",
    {},
    h("div.words", {}, isBlank && h("b.prompt", {}, first), words),
    several && !rule && key("everyone", () => table.choose(everyone), say("Everyone")),
    !several &&
      !rule &&
      party.characters.length > 1 &&
      key("group", () => table.choose(() => (action.several = true)), say("Group")),
    (!isBlank || several) &&
      key("clear", () => table.choose(() => (pending ? action.back() : action.clear())), "×", {
        className: "quiet close",
        "aria-label": pending ? say("Drop this roll") : say("Start again"),
        title: say("Esc"),
      }),
  );
}

/** One that is refused is dimmed, and says why when it is tapped. */
function rules(table) {
  const { action } = table;
  const each = (rule) => {
    const why = action.barred(rule);
    const pick = () => table.choose(() => (why ? (action.complaint = why) : action.pick(rule)));
    return key(`rule ${rule.name}`, pick, [rule.label, rule.scene && h("small", {}, " ", say("scene"))], {
      className: why ? "chip barred" : "chip",
      title: why || rule.description,
    });
  };
  const isAside = !action.who.length && action.party.characters.length > 0 && action.offered.length > 0;
  return [
    isAside && h("small.or", {}, say("Or choose a rule for nobody in particular:")),
    h("div.chips.rules", { role: "group", "aria-label": say("Rules") }, action.offered.map(each)),
  ];
}

function inputs(table) {
  const { action } = table;
  const { controls, description } = action.rule;
  // Until then, the cards need the room.
  if (!action.isComplete) return null;
  const one = (control) => {
    const [value, change] = [action.held(control), (value) => table.choose(() => action.set(control, value))];
    const title = control.description;
    if (control.kind === "flag")
      return chip(`flag ${control.name}`, value, () => change(!value), control.label, { title });
    const widget = control.kind === "number" ? stepper(control, value, change) : options(control, value, change);
    return h(`div.input.${control.kind}`, { title }, h("small", {}, control.label), widget);
  };
  const shown = controls.filter((each) => !each.setting || action.showsSettings || action.held(each) !== each.default);
  const ofKind = (kind) => shown.filter((each) => each.kind === kind).map(one);
  const settings = key("settings", () => table.choose(() => (action.showsSettings = true)), say("Settings…"), {
    className: "chip quiet",
  });
  const [flags, numbers, more] = [
    h("div.chips", {}, ofKind("flag")),
    ofKind("number"),
    shown.length < controls.length && settings,
  ];
  return [
    ofKind("options"),
    numbers.length > 1 ? [flags, h("div.numbers", {}, numbers, more)] : h("div.beside", {}, numbers, flags, more),
    h("p.aside.hint", { onclick: ({ target }) => target.classList.toggle("whole") }, action.hint || description),
  ];
}

export function launch(table) {
  const { action, prospects, first } = table;
  const { rule } = action;
  const { list, stale } = prospects;
  const isRefused = !stale && list.length > 0 && list.every((each) => each.refusal);
  const toggle = (name, label, holder, property) =>
    chip(name, holder[property], () => table.choose(() => (holder[property] = !holder[property])), label, {
      className: "chip tick",
    });
  const label = action.ordering
    ? say("Roll the order")
    : rule.scene
      ? say("Play")
      : rule.rolls
        ? say("Roll")
        : say("Apply");
  return h(
    "div.launch",
    {},
    odds(prospects),
    first?.due && Object.assign(keypad(table, first.due), { inert: Boolean(first.stale) }),
    h(
      "div.go",
      {},
      rule.rolls && toggle("throws", say("Real dice"), table, "throws"),
      action.isInTurn && toggle("ends", say("Ends turn"), action, "endsTurn"),
      first?.due || first?.stale
        ? key("roll", () => table.roll((own) => (own.throws = false)), say("Roll for me"))
        : key("roll", () => table.roll(), label, {
            className: "primary",
            disabled: isRefused,
            title: say("Ctrl+Enter"),
          }),
    ),
  );
}

function waiting(table) {
  const { pending, rule, who } = table.action;
  if (pending.ask) return question(table, pending);
  const { due, place, request } = pending;
  // Only a scene rolls the rest of a handful that was begun.
  const canRest = rule.scene || !Object.hasOwn(request.rolls[place].dice, due.name);
  const name = who.length > 1 && who[place];
  const label = name ? say("Roll for {name}", { name }) : say("Roll for me");
  const rest = key("rest", () => table.roll((own) => (own.throws = false)), label);
  return [name && h("p.asked", {}, name), keypad(table, due), canRest && h("div.go", {}, rest)];
}
