// Asks for the odds, exact or else estimated, and shows the chart with what must be known to read it.

import { balanceOf } from "./balance.js";
import { drawChart } from "./chart.js";
import { byId, fill, h } from "./dom.js";
import { lengthOf } from "./length.js";
import { say } from "./messages.js";
import { trouble } from "./roll.js";
import { Lane } from "./server.js";

/** An estimate is drawn from a few rolls first, which also tells how long the others will take. */
const ROLLS = [100, 1000, 5000];

export class OddsPanel {
  #lane = new Lane("odds");
  /** The question whose answer is shown or on its way. */
  #asked = null;
  #ticking = null;

  /** `choose(changes)` and `set(inputs)` change the question, and `onChart(of)` hears what was charted. */
  constructor({ go, choose, set, onChart }) {
    Object.assign(this, { go, choose, set, onChart });
  }

  #stop() {
    this.#lane.drop();
    this.#asked = null;
    this.#hideProgress();
  }

  clear() {
    this.#stop();
    fill(byId("chart"));
    byId("length").hidden = true;
    fill(byId("odds-title"), say("Exact odds"));
    this.#mark(null);
  }

  expect() {
    this.#stop();
    byId("odds").setAttribute("aria-busy", true);
  }

  fail(problem) {
    this.#stop();
    this.#mark(problem);
  }

  /** Says why there are no new odds, and marks the chart that stays. */
  #mark(problem, ...remedies) {
    const stale = Boolean(problem) && byId("chart").hasChildNodes();
    byId("odds").classList.toggle("stale", stale);
    byId("odds").setAttribute("aria-busy", false);
    byId("stale").hidden = !stale;
    byId("trouble").hidden = !problem;
    fill(byId("trouble"), problem && trouble(problem, this.go), remedies);
  }

  /** `digest` stands for the texts. With `mayEstimate`, odds that can't be exact are estimated without asking. */
  async ask(question, digest, mayEstimate) {
    const asked = JSON.stringify({ ...question, text: null, others: null, digest });
    if (asked === this.#asked) return;
    this.expect();
    this.#asked = asked;
    const odds = await this.#lane.ask(question);
    if (odds && !odds.estimable) this.#show(odds, question);
    if (!odds?.estimable) return this.#askLength(odds, question);
    if (mayEstimate) return this.#estimate(question);
    this.#offerEstimate(question, odds.problem, odds.instead);
  }

  /** Buttons for other things to chart, each given as `[of, label]`. */
  #others(subjects) {
    const button = ([of, subject]) =>
      h("button.small", { onclick: () => this.choose({ of }) }, say("Odds of {subject}", { subject }));
    return subjects.map(button);
  }

  #offerEstimate(question, problem, instead = []) {
    const onclick = () => {
      this.choose({ estimate: true });
      this.#estimate(question);
    };
    const estimate = h("button.small", { onclick }, say("Estimate by rolling"));
    this.#mark(problem, h("div.offers", {}, this.#others(instead), estimate));
  }

  async #estimate(question) {
    byId("trouble").hidden = true;
    let [done, sampled, msPerRoll, odds] = [0, [], null, null];
    for (const samples of ROLLS) {
      const start = performance.now();
      this.#showProgress(question, done, samples, msPerRoll && msPerRoll * samples);
      odds = await this.#lane.ask({ ...question, estimate: true, samples, sampled });
      if (!odds) return;
      this.#show(odds, question);
      if (odds.problem) break;
      [done, sampled, msPerRoll] = [samples, odds.sampled, (performance.now() - start) / samples];
    }
    this.#hideProgress();
    await this.#askLength(odds, { ...question, estimate: true, samples: done, sampled });
  }

  /** For a scene, once the chart of how it ends is drawn: that one never waits for this. */
  async #askLength(odds, question) {
    if (!odds?.length) return;
    const length = await this.#lane.ask({ ...question, of: odds.length, ungrouped: false });
    if (!length) return;
    const onclick = () => this.choose({ of: odds.length, ungrouped: false });
    fill(byId("length"), lengthOf(length, h("button.link", { onclick }, say("Chart it in full"))));
    byId("length").setAttribute("aria-busy", false);
  }

  /** From `done` rolls to `next`, which should take `duration` milliseconds if that is known. */
  #showProgress(question, done, next, duration) {
    const [start, all] = [performance.now(), ROLLS.at(-1)];
    const bar = h("progress", { max: all, "aria-label": say("Rolls made") });
    const stop = h("button.small", { onclick: () => this.#halt(question, done) }, say("Stop"));
    fill(byId("progress"), say("Rolling: {done:,} of {all:,}", { done, all }), bar, stop);
    byId("progress").hidden = false;
    clearInterval(this.#ticking);
    const tick = () => (bar.value = done + (next - done) * Math.min(0.97, (performance.now() - start) / duration));
    if (duration) this.#ticking = setInterval(tick, 100);
  }

  /** What was drawn from fewer rolls stays, since it says how many. */
  #halt(question, done) {
    this.#lane.drop();
    this.#hideProgress();
    if (!done) this.#offerEstimate(question, { message: say("The estimate was stopped.") });
  }

  #hideProgress() {
    clearInterval(this.#ticking);
    byId("progress").hidden = true;
  }

  #show(odds, { ungrouped }) {
    if (odds.problem) {
      this.#asked = null;
      return this.#mark(odds.problem);
    }
    fill(byId("odds-title"), odds.exact ? say("Exact odds") : say("Estimated odds"));
    if (odds.view) {
      const view = balanceOf(odds, (yardstick) => this.choose({ yardstick }));
      drawChart(byId("chart"), odds, [], odds.remark && h("p.aside", {}, odds.remark), view);
    } else this.#drawOutcomes(odds, ungrouped);
    const awaited = h("p", {}, h("b", {}, say("How long it lasts")), " ", say("Working…"));
    if (byId("length").hidden) fill(byId("length"), awaited);
    byId("length").hidden = !odds.length;
    byId("length").setAttribute("aria-busy", true);
    this.#mark(null);
    this.onChart(odds.of);
  }

  #drawOutcomes(odds, ungrouped) {
    const link = (text, onclick) => h("button.link", { onclick }, text);
    const regroup = () => this.choose({ ungrouped: !ungrouped });
    const defaults = odds.defaults.map(({ remarks, inputs }) => {
      const level = Object.keys(inputs).length > 0 && link(say("Compare at the same values"), () => this.set(inputs));
      return h("p.caution", {}, remarks.join(" "), " ", level);
    });
    const unsure = odds.points.some(({ spreads }) => spreads.some((s) => s.chances?.some((c) => c.shift === "~0")));
    const footnotes = [
      odds.before,
      odds.remark,
      unsure && say("A change of ~0 is within that margin: it may go either way."),
      odds.regroupable && link(ungrouped ? say("Group the values") : say("Show each value"), regroup),
    ];
    const below = footnotes.map((each) => each && h("p.aside", {}, each));
    const others = this.#others(odds.instead);
    const many = others.length > 0 && h("div.offers.aside", {}, say("There are many texts."), others);
    drawChart(byId("chart"), odds, [defaults, many], below);
  }
}
