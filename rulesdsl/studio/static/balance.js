// The views with one figure for each case: what each input is worth, and two sweeps as a heat map.

import { paint } from "./colours.js";
import { h } from "./dom.js";
import { why } from "./figures.js";
import { captioned, say } from "./messages.js";

const SHADES = 101;

/** Which figure is shown. `choose(label)` asks for another. */
function yardstickOf({ yardsticks, yardstick }, choose) {
  if (yardsticks.length < 2) return yardstick;
  const options = yardsticks.map((label) => h("option", { value: label, selected: label === yardstick }, label));
  return h("select", { "aria-label": say("Figure shown"), onchange: ({ target }) => choose(target.value) }, options);
}

function worth(odds, choose) {
  const bar = (share) => h(share < 0 ? "div.bar.loss" : "div.bar", { style: { width: `${50 * Math.abs(share)}%` } });
  const row = ({ input, change, figure, shift, share }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, input),
      h("td.faint", {}, change),
      h("td", {}, figure),
      h("td.chance", {}, shift),
      h("td.bars", { "aria-hidden": true }, bar(share)),
    );
  const headings = [say("Input"), say("Change"), say("Becomes"), odds.unit];
  const titles = headings.map((title) => h("th", { scope: "col" }, title));
  const table = h("table.worth", {}, h("thead", {}, h("tr", {}, titles, h("td"))), h("tbody", {}, odds.rows.map(row)));
  return [
    h("div.yardstick", {}, yardstickOf(odds, choose), h("b", {}, odds.base)),
    odds.rows.length > 0 && table,
    odds.remarks.map((remark) => h("p.aside", {}, remark)),
  ];
}

function heat(odds, choose) {
  const { down, across, columns, rows } = odds;
  const reasons = new Map();
  const cell = (row) => (each, at) => {
    const where = `${down} ${row}, ${across} ${columns[at]}`;
    if (each.problem) {
      reasons.set(each.problem.message, each.problem);
      return h("td.missing", { title: captioned(where, each.problem.message) }, "×");
    }
    const style = paint("number", Math.round(each.heat * (SHADES - 1)), SHADES);
    return h("td", { style, title: captioned(where, each.figure) }, each.short);
  };
  const top = h("tr", {}, h("td"), h("th", { colSpan: columns.length, scope: "colgroup" }, across));
  const titles = [down, ...columns].map((title) => h("th", { scope: "col" }, title));
  const body = rows.map(({ label, cells }) => h("tr", {}, h("th", { scope: "row" }, label), cells.map(cell(label))));
  return [
    h("div.yardstick", {}, yardstickOf(odds, choose)),
    h("table.heat", {}, h("thead", {}, top, h("tr", {}, titles)), h("tbody", {}, body)),
    [...reasons.values()].map((problem) => h("p.aside", {}, "× ", why(problem))),
  ];
}

export const balanceOf = (odds, choose) => (odds.view === "worth" ? worth : heat)(odds, choose);
