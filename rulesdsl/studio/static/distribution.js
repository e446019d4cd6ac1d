// The odds at one point: a bar for each outcome, with each parent's beside it.

import { paint } from "./colours.js";
import { h, isWordy } from "./dom.js";
import { exactly, titleOf, why } from "./figures.js";
import { say } from "./messages.js";

function bar(key, chance, tallest, style, kind = "") {
  const width = `${(100 * chance.share) / tallest}%`;
  return h(`div.bar${kind}${chance.possible ? ".possible" : ""}`, { "data-key": key, style: { ...style, width } });
}

export function distribution({ scale, outcomes, points: [{ spreads }] }) {
  const [own, ...others] = spreads;
  const parents = others.filter((spread) => !spread.problem);
  const tallest = Math.max(...[own, ...parents].flatMap((spread) => spread.chances.map((chance) => chance.share)));
  const cumulative = scale === "ladder" || scale === "number";
  const head = h(
    "tr",
    {},
    h("th", { scope: "col" }, scale === "number" ? say("Value") : say("Outcome")),
    h("td"),
    h("th", { scope: "col" }, parents.length ? say("This fork") : say("Chance")),
    cumulative && h("th.at-least", { scope: "col" }, say("At least")),
    parents.map(({ name }) => {
      const title = say("The chance in {name}, and this fork’s change from it in percentage points", { name });
      return h("th.theirs", { scope: "col", title }, h("i.swatch.parent"), name);
    }),
  );
  const rows = outcomes.map((outcome, place) => {
    const { label } = outcome;
    const chance = own.chances[place];
    const style = scale === "number" ? {} : paint(scale, place, outcomes.length);
    const ghosts = parents.map(({ name, chances }) => bar(`${name} ${label}`, chances[place], tallest, {}, ".parent"));
    return h(
      chance.possible ? "tr" : "tr.never",
      {},
      h("th", { scope: "row", title: titleOf(outcome) }, h("span", {}, label)),
      h("td.bars", {}, bar(label, chance, tallest, style), ghosts),
      h("td.chance", { title: exactly(chance) }, chance.percent),
      cumulative && h("td.faint.at-least", {}, chance.at_least),
      parents.map(({ chances: { [place]: theirs } }) =>
        h(
          "td.theirs",
          {},
          h("span.faint", { title: exactly(theirs) }, theirs.percent),
          h("span.shift", {}, theirs.shift),
        ),
      ),
    );
  });
  const moments = ({ name, mean, deviation }, place) =>
    place
      ? say("In {name}: mean {mean}, standard deviation {deviation}.", { name, mean, deviation })
      : say("Mean {mean}, standard deviation {deviation}.", { mean, deviation });
  const wordy = outcomes.some(({ label }) => isWordy(label)) ? ".wordy" : "";
  const kinds = `${outcomes.length > 11 ? ".dense" : ""}${wordy}.parents-${Math.min(parents.length, 2)}`;
  return [
    h(`table.distribution${kinds}`, {}, h("thead", {}, head), h("tbody", {}, rows)),
    parents.length > 0 && h("p.aside", {}, say("With a parent’s chance stands this fork’s change from it, in points.")),
    own.mean && outcomes.length > 1 && h("p.aside.moments", {}, [own, ...parents].map(moments).join(" ")),
    others.map(
      ({ name, problem }) => problem && h("p.aside", {}, say("No odds from {name}.", { name }), " ", why(problem)),
    ),
  ];
}
