// Draws the odds of an action in little room: one bar with its key, or a column for each number.

import { paint } from "../colours.js";
import { h, prose } from "../dom.js";
import { captioned, plural, say } from "../messages.js";
import { sequels } from "./log.js";

const MOST_NAMED = 8;
const MOST_FIGURES = 7;
const LIKELIEST = 3;

/** What can happen, each with its chance and its colour. */
function parts({ scale, outcomes, points }) {
  const { chances } = points[0].spreads[0];
  const all = outcomes.map(({ label }, at) => ({ label, ...chances[at], style: paint(scale, at, outcomes.length) }));
  return all.filter((each) => each.possible);
}

const told = (all) => all.map(({ label, percent }) => captioned(label, percent)).join(", ");

function bar(all, withFigures) {
  const slice = ({ label, share, percent, style }) =>
    h(
      "span",
      { title: captioned(label, percent), style: { ...style, flexGrow: share } },
      withFigures && share > 0.17 && percent,
    );
  return h("div.stack", { role: "img", "aria-label": told(all) }, all.map(slice));
}

const entry = ({ label, style }, percent) =>
  h("li", {}, h("i", { style }), h("span", {}, label), " ", percent && h("b", {}, percent));

function columns(all) {
  const top = Math.max(...all.map((each) => each.share));
  const every = Math.ceil(all.length / 12);
  const column = ({ label, share, percent }, at) =>
    h(
      "span",
      { title: captioned(label, percent) },
      h("b", {}, all.length <= MOST_FIGURES && percent),
      h("i", { style: { height: `${(2.2 * share) / top}rem` } }),
      h("small", {}, at % every ? "" : label),
    );
  return h("div.heights", { role: "img", "aria-label": told(all) }, all.map(column));
}

function caption({ of, points }) {
  const { mean } = points[0].spreads[0];
  const text = mean && say("{mean} on average", { mean });
  return (of || text) && h("p.aside", {}, of && text ? captioned(of, text) : of || text);
}

function alone({ refusal, sure, odds: chart }) {
  if (refusal) return h("p.trouble", {}, prose(refusal));
  if (!chart) return sure?.length > 0 && h("p.sure", {}, sequels(sure));
  const all = parts(chart);
  if (chart.scale === "number" && all.length > 1) return [columns(all), caption(chart)];
  const isLong = all.length > MOST_NAMED;
  const named = isLong ? all.toSorted((one, other) => other.share - one.share).slice(0, LIKELIEST) : all;
  const rest = isLong && h("li.aside", {}, plural("and {count} more", "and {count} more", all.length - LIKELIEST));
  return [
    !isLong && bar(all),
    h(
      "ul.key",
      {},
      named.map((each) => entry(each, each.percent)),
      rest,
    ),
    caption(chart),
  ];
}

/** A line for each, and one key for all. */
function together(list) {
  const row = ({ who, refusal, sure, odds: chart }) => {
    const figure = chart && (chart.scale === "number" ? caption(chart) : bar(parts(chart), true));
    return [h("span.who", {}, who), figure || h("p.aside", {}, refusal ? prose(refusal) : sequels(sure ?? []))];
  };
  const named = list
    .filter(({ odds: chart }) => chart && chart.scale !== "number")
    .flatMap(({ odds: chart }) => parts(chart));
  const all = [...new Map(named.map((each) => [each.label, each])).values()].slice(0, MOST_NAMED);
  return [
    h("div.each", { "data-scroll": "odds" }, list.map(row)),
    h(
      "ul.key",
      {},
      all.map((each) => entry(each)),
    ),
  ];
}

export function odds({ list, stale }) {
  const drawn = list.length > 1 ? together(list) : list.map(alone);
  return h(stale ? "div.odds.stale" : "div.odds", { role: "group", "aria-label": say("Odds") }, drawn);
}
