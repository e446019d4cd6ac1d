// Draws what has happened, the latest first, and the whole explanation of a roll.

import { edgeOf } from "../colours.js";
import { toast } from "../dialogs.js";
import { fill, h, isWordy } from "../dom.js";
import { plural, say } from "../messages.js";
import { accountOf } from "../roll.js";
import { key, panel } from "./widgets.js";

/** What stays together when a line wraps. */
const part = (...words) => [h("span.phrase", {}, words), " "];

/** Notes and changes, each on a line of its own. */
export const sequels = (texts) => texts.map((text) => [h("span.sequel", {}, text), " "]);

/** A roll's line, from its parts. */
export function story([actor, action, dice, result, ...rest], withAction = true) {
  return [
    part(h("b", {}, actor), " ", withAction && h("span.faint", {}, action)),
    part(h("span.faint", {}, dice, dice && result && " → "), h("b", {}, result)),
    sequels(rest),
  ];
}

/** The outcome comes first, then what it means and what it did. */
function verdict([actor, action, dice, result, ...rest], about) {
  return [
    h("span.verdict", {}, h(isWordy(result) ? "b.wordy" : "b", {}, result), " ", about),
    " ",
    sequels(rest),
    h("small.how", {}, part([actor, action].filter(Boolean).join(", ")), part(dice)),
  ];
}

function line(table, { text, roll, rung }, name, words) {
  if (!roll) return h("p.line", {}, text);
  const style = rung && edgeOf(rung);
  return key(name, () => table.explain(roll), words, { className: "line", style, title: say("Explain this roll") });
}

/** What several did alike is said once, above them. */
function linesOf(table, lines, name) {
  const actions = lines.flatMap(({ parts }) => parts[1] ?? []);
  const isShared = actions.length > 1 && new Set(actions).size === 1;
  const drawn = lines.map((each, at) => line(table, each, `${name} ${at}`, story(each.parts, !isShared)));
  return isShared ? h("div.together", {}, lines[0].roll && h("p.line", {}, actions[0]), drawn) : drawn;
}

/** The last roll, or each of a group's. On a phone it makes room once the next action is under way. */
export function latest(table) {
  const lines = table.party.log[0]?.lines ?? [];
  const orders = ({ roll }) => table.party.rules.some((rule) => rule.orders && rule.name === roll?.rule);
  // The cards themselves show a new turn order.
  if (!lines.some((each) => each.roll) || (lines.length > 1 && lines.some(orders))) return null;
  const { rule, isTouched } = table.action;
  const [{ parts, about }, ...others] = lines;
  const isAlone = !others.length && parts[3];
  const drawn = isAlone ? line(table, lines[0], "latest 0", verdict(parts, about)) : linesOf(table, lines, "latest");
  return h(
    rule && isTouched ? "div.latest.past" : "div.latest",
    { "data-scroll": `latest ${table.party.version}` },
    drawn,
  );
}

const titleOf = (round) => say("Round {number}", { number: round });

async function copy(table) {
  const party = await table.ask("party", { whole_log: true });
  if (!party?.log) return;
  const entries = party.log.toReversed();
  const lines = entries.flatMap(({ round, lines }, at) => [
    ...(round && round !== entries[at - 1]?.round ? [`\n${titleOf(round)}`] : []),
    ...lines.map((each) => each.text),
  ]);
  const text = lines.join("\n").trim();
  try {
    await navigator.clipboard.writeText(text);
    toast(plural("{count} line was copied.", "{count} lines were copied.", lines.length));
  } catch {
    const box = h("textarea", { value: text, readOnly: true, rows: 12, "aria-label": say("Log") });
    fill(panel(say("Log")).form, box);
    box.select();
  }
}

export function log(table) {
  const { log: entries, earlier } = table.party;
  if (!entries.length) return null;
  const entry = ({ round, lines }, at) => [
    round !== (entries[at - 1]?.round ?? 0) && h("li.round-of", {}, round ? titleOf(round) : say("Out of turns")),
    h("li", {}, linesOf(table, lines, `log ${entries.length - at}`)),
  ];
  const more = () => Object.assign(table, { wholeLog: true }).load();
  return h(
    "section.log",
    { "aria-label": say("Log") },
    h(
      "div.heading",
      {},
      h("h2", {}, say("Log")),
      key("copy log", () => copy(table), say("Copy"), { className: "quiet" }),
    ),
    h("ol", { translate: false }, entries.map(entry)),
    earlier && key("earlier", more, say("Show earlier"), { className: "quiet" }),
  );
}

export async function explain(table, roll) {
  const { form, close } = panel(table.party.rules.find((each) => each.name === roll.rule)?.label ?? `${roll.rule}`);
  const go = (place) => {
    close();
    table.leave();
    table.go(place);
  };
  const show = async (every) => {
    const told = await table.ask("explain", { roll, every });
    if (!told) return close();
    fill(form, accountOf(told, told.problem ? {} : roll.dice, { go, tellAll: () => show(true) }));
  };
  await show(false);
}
