// The odds along a sweep: a stacked bar for each value of the input, with each parent's under it.

import { paint } from "./colours.js";
import { h } from "./dom.js";
import { exactly, titleOf, why } from "./figures.js";
import { captioned, say } from "./messages.js";

/** With more outcomes, the figures that their bars can't hold are too many for a line: the table is open instead. */
const FEW = 7;

/** A legend of more letters would hide the bars, above which it stays. A key below them takes its place. */
const LONGEST_LEGEND = 160;
const needsKey = (outcomes) => outcomes.map(({ label }) => label).join("").length > LONGEST_LEGEND;

const swatch = (style) => h("i.swatch", { style });

function stack({ scale, outcomes }, key, spread) {
  if (spread.problem)
    return h("div.stack.missing", { title: spread.problem.message }, h("span", {}, why(spread.problem)));
  const [told, slivers] = [[], []];
  const parts = outcomes.map(({ label }, place) => {
    const chance = spread.chances[place];
    if (!chance.possible) return null;
    told.push(`${label} ${chance.percent}`);
    const colours = paint(scale, place, outcomes.length);
    slivers.push(h("li", { hidden: true }, swatch(colours), captioned(label, chance.percent)));
    const style = { ...colours, width: `${100 * chance.share}%` };
    const properties = { "data-key": `${key} ${label}`, title: captioned(label, exactly(chance)), style };
    const value = scale === "number" && h(label.length > 3 ? "b.range" : "b", {}, label);
    return h("div.part", properties, value, h("span", {}, chance.percent));
  });
  return [
    h("div.stack", { role: "img", "aria-label": told.join(", ") }, parts),
    outcomes.length <= FEW && !needsKey(outcomes) && h("ul.slivers", { "aria-hidden": true }, slivers),
  ];
}

function figures({ outcomes, points, swept }) {
  const head = h(
    "tr",
    {},
    [swept, ...outcomes.map(({ label }) => label)].map((text) => h("th", { scope: "col", title: text }, text)),
  );
  const rows = points.flatMap(({ label, spreads }) =>
    spreads.map(({ name, chances }, place) =>
      h(
        place ? "tr.faint" : "tr",
        {},
        h("th", { scope: "row" }, place ? `${label}, ${name}` : label),
        outcomes.map((_, at) => h("td", { title: chances && exactly(chances[at]) }, chances?.[at].percent ?? "–")),
      ),
    ),
  );
  const table = h("table", {}, h("thead", {}, head), h("tbody", {}, rows));
  return h(
    "details.figures",
    { open: outcomes.length > FEW },
    h("summary", {}, say("All the figures")),
    h("div", { tabIndex: 0 }, table),
  );
}

/** The figures with a row for each outcome, beside its colour. */
function key({ scale, outcomes, points, swept }) {
  const columns = points.flatMap(({ label, spreads }) =>
    spreads.map(({ name, chances }, place) => ({ title: place ? `${label}, ${name}` : label, chances })),
  );
  const head = [swept, ...columns.map(({ title }) => title)].map((text) => h("th", { scope: "col" }, text));
  const rows = outcomes.map((outcome, at) => {
    const name = h("span", {}, swatch(paint(scale, at, outcomes.length)), outcome.label);
    const cell = ({ chances }) => h("td", { title: chances && exactly(chances[at]) }, chances?.[at].percent ?? "–");
    return h("tr", {}, h("th", { scope: "row", title: titleOf(outcome) }, name), columns.map(cell));
  });
  const table = h("table.distribution.wordy", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, rows));
  return h("div.figures", {}, h("div", { tabIndex: 0 }, table));
}

export function sweep(odds) {
  const { scale, outcomes, points, swept } = odds;
  const forked = points[0].spreads.length > 1;
  const legend = outcomes.map((outcome, place) =>
    h("li", { title: titleOf(outcome) }, swatch(paint(scale, place, outcomes.length)), outcome.label),
  );
  const groups = points.map(({ label, spreads }) =>
    h(
      "tbody",
      {},
      spreads.map((spread, place) =>
        h(
          place ? "tr.of-parent" : "tr",
          {},
          !place && h("th", { scope: "row", rowSpan: spreads.length }, label),
          forked && h("td.whose", { title: spread.name }, place ? spread.name : say("this fork")),
          h("td.bars", {}, stack(odds, `${label} ${place}`, spread)),
          scale === "number" && h("td.faint", {}, spread.mean),
        ),
      ),
    ),
  );
  const head = h(
    "tr",
    {},
    h("th", { scope: "col", colSpan: forked ? 2 : 1 }, swept),
    h("td", {}, !needsKey(outcomes) && h("ul.legend", {}, legend)),
    scale === "number" && h("th", { scope: "col" }, say("Mean")),
  );
  return [h("table.stacks", {}, h("thead", {}, head), groups), needsKey(outcomes) ? key(odds) : figures(odds)];
}

/** Under each bar, prints the figures for which their own part is too narrow. The bars must be laid out. */
export function printSlivers(holder) {
  const narrow = [...holder.querySelectorAll(".slivers")].map((list) => {
    const parts = [...list.previousElementSibling.children];
    return [list, parts.map((part) => !part.lastChild.offsetWidth)];
  });
  for (const [list, flags] of narrow) flags.forEach((isNarrow, at) => (list.children[at].hidden = !isNarrow));
}
