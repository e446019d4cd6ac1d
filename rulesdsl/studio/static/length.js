// How long a scene lasts, small enough to stand under the chart of how it ends.

import { h } from "./dom.js";
import { why } from "./figures.js";
import { captioned, say } from "./messages.js";

const MOST_LABELS = 13;

/** A column for each label. Its `heights` are the ruleset's own, then each parent's. */
function columns(items, title) {
  const tallest = Math.max(...items.flatMap(({ heights }) => heights)) || 1;
  const last = items.length - 1;
  const isWide = (at) => items.length > 6 && items[at].label.length > 3;
  const stride = Math.ceil(items.length / (isWide(Math.floor(last / 2)) ? 4 : MOST_LABELS));
  const room = Math.max(stride, isWide(last) ? items.length / 5 : 1);
  const stick = (height, place) =>
    h(place ? "i.parent" : "i", { style: { height: height ? `max(1px, ${(100 * height) / tallest}%)` : 0 } });
  const column = ({ label, heights, told, figure }, at) =>
    h(
      "li",
      { title: told, "aria-label": told },
      stride === 1 && figure && h("b", {}, figure),
      h("div", {}, heights.map(stick)),
      h(isWide(at) ? "span.wide" : "span", {}, (at === last || (at % stride === 0 && last - at >= room)) && label),
    );
  return h("ol.columns", { "aria-label": title }, items.map(column));
}

const beside = (own, others) => [own, ...others.map(([name, figure]) => captioned(name, figure))].join(" · ");

function lengths({ outcomes, points: [{ spreads }] }) {
  const [own, ...parents] = spreads.filter((spread) => !spread.problem);
  const items = outcomes.map(({ label }, at) => ({
    label,
    heights: [own, ...parents].map(({ chances }) => chances[at].share),
    told: beside(
      captioned(label, own.chances[at].percent),
      parents.map(({ name, chances }) => [name, chances[at].percent]),
    ),
  }));
  const means = parents.map(({ name, mean }) => say("In {name}: {mean}.", { name, mean }));
  return [
    [own.length, ...means].join(" "),
    items.length > 1 && columns(items, say("The chance of each number of rounds")),
  ];
}

function means({ swept, points }) {
  const items = points.map(({ label, spreads: [own, ...parents] }) => ({
    label,
    figure: own.mean,
    heights: [own, ...parents].map(({ mean_size = 0 }) => mean_size),
    told: beside(
      captioned(`${swept} ${label}`, own.mean ?? say("no odds")),
      parents.filter(({ mean }) => mean).map(({ name, mean }) => [name, mean]),
    ),
  }));
  const title = say("The mean number of rounds, by {input}.", { input: swept });
  return [title, columns(items, title)];
}

/** `odds` are those of `rounds`, and `more` leads to their full chart. */
export function lengthOf(odds, more) {
  const trouble = odds.problem && (odds.estimable ? say("That is too long to work out exactly.") : why(odds.problem));
  const [text, drawing] = trouble ? [trouble] : odds.swept ? means(odds) : lengths(odds);
  return [h("p", {}, h("b", {}, say("How long it lasts")), " ", h("span", {}, text), " ", more), drawing];
}
