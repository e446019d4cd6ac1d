// The chosen rule with its inputs, from which the odds and the rolls follow.

import { Choices } from "./choices.js";
import { Controls } from "./controls.js";
import { byId, fill, offer, prose } from "./dom.js";
import { say } from "./messages.js";
import { OddsPanel } from "./odds.js";
import { RollPanel } from "./rolling.js";

const WHOLE_SWEEP = 25;
const PART_SWEEP = 12;
/** For each of the two sweeps, the ids of its menu and of its ends. */
const SWEEPS = {
  sweep: ["sweep", "ends", "first", "last"],
  across: ["across", "across-ends", "across-first", "across-last"],
};
/** In the menu after "of". No expression is spelled so. */
const TYPED = "…";
const NO_OUTLINE = { rules: [], rule: null, description: "", controls: [], subjects: [], opening: {} };

export class Bench {
  #controls = new Controls((name, value) => this.#set({ [name]: value }));
  #outline = NO_OUTLINE;
  #broken = true;
  /** The text has changed since it was last compiled. */
  #behind = false;
  /** The outline of another rule, while it is on its way. */
  #turning = null;
  /** What the server picked to chart, when the user hasn't. */
  #charted = null;
  choices = new Choices();

  /** `buffer()` gives the text to ask about, `go(place)` shows a place, and `recheck()` asks for a new outline. */
  constructor(editor, { buffer, go, recheck, onChoose }) {
    Object.assign(this, { buffer, recheck, onChoose });
    this.rolls = new RollPanel(editor, go);
    this.odds = new OddsPanel({
      go,
      choose: (changes) => this.#choose(changes),
      set: (inputs) => this.#set(inputs),
      onChart: (of) => {
        this.#charted = of;
        this.#draw();
      },
    });
    byId("rule").onchange = ({ target }) => this.#turnTo(target.value);
    byId("of").onchange = ({ target }) => {
      const typed = this.#chosen.typed || (this.#subject ?? this.#charted ?? "");
      this.#choose({ of: target.value, ungrouped: false, ...(target.value === TYPED && { typed }) });
      if (target.value === TYPED) byId("expression").select();
    };
    byId("expression").onchange = ({ target }) => this.#choose({ typed: target.value.trim(), ungrouped: false });
    for (const [which, [menu, , first, last]] of Object.entries(SWEEPS)) {
      byId(menu).onchange = ({ target }) => this.#choose({ [which]: this.#sweepOf(target.value) });
      byId(first).onchange = byId(last).onchange = () => this.#moveEnds(which);
    }
    byId("worth").onclick = () => this.#choose({ worth: !this.#chosen.worth });
    byId("reset").onclick = () => {
      this.choices.reset(this.#outline);
      this.#set({});
    };
    byId("roll").onclick = () => this.roll();
  }

  /** Another document: nothing of the last one's may pass for its odds. */
  show(choices) {
    this.choices = choices;
    this.#outline = NO_OUTLINE;
    this.#broken = true;
    this.#clear();
    this.#draw();
  }

  #clear() {
    this.#charted = null;
    this.odds.clear();
    this.rolls.clear();
  }

  /** The text has changed, and answers on their way are about the old one. */
  expect() {
    this.#behind = true;
    this.odds.expect();
    this.rolls.outdate();
  }

  /** The text compiles, and this is its outline. */
  update(outline) {
    if (outline.digest !== this.#outline.digest) this.rolls.outdate();
    this.#outline = outline;
    this.#broken = this.#behind = false;
    this.choices.follow(outline);
    this.#choose({});
  }

  /** The text doesn't compile. */
  fail(problem) {
    this.#behind = false;
    this.#broken = true;
    byId("roll").disabled = true;
    this.odds.fail(problem);
  }

  #turnTo(rule) {
    this.choices.rule = rule;
    this.#clear();
    this.odds.expect();
    this.#turning = this.recheck();
    return this.#turning;
  }

  get #chosen() {
    return this.choices.of(this.#outline.rule);
  }

  #set(inputs) {
    for (const [name, value] of Object.entries(inputs)) this.choices.set(this.#outline.rule, name, value);
    this.rolls.outdate();
    this.#choose({});
  }

  #choose(changes) {
    const { ungrouped, estimate, worth, yardstick } = Object.assign(this.#chosen, changes);
    this.onChoose();
    this.#draw();
    if (this.#broken) return;
    const question = { ...this.#question, of: this.#subject, ...this.#sweeps, worth, yardstick, ungrouped };
    this.odds.ask(question, this.#outline.digest, estimate);
  }

  #control(name) {
    return this.#outline.controls.find((each) => each.name === name);
  }

  /** A long range starts as a window on the input's value. */
  #sweepOf(name) {
    const control = this.#control(name);
    if (!control) return null;
    const { kind, low, high } = control;
    if (kind !== "number" || high - low < WHOLE_SWEEP) return { name };
    const value = this.choices.inputs(this.#outline).get(name) ?? control.default ?? low;
    const first = Math.max(low, Math.min(value - PART_SWEEP / 2, high - PART_SWEEP));
    return { name, first, last: first + PART_SWEEP };
  }

  #moveEnds(which) {
    const [first, last] = SWEEPS[which].slice(2).map((id) => Math.round(byId(id).valueAsNumber));
    const known = (end) => (Number.isSafeInteger(end) ? end : undefined);
    this.#choose({ [which]: { name: this.#chosen[which].name, first: known(first), last: known(last) } });
  }

  /** The second needs a first, and neither goes with what each input is worth. */
  get #sweeps() {
    const sweep = this.#chosen.worth ? null : this.#allowed(this.#chosen.sweep);
    const across = sweep && this.#allowed(this.#chosen.across);
    return { sweep, across: across?.name === sweep?.name ? null : across };
  }

  /** A sweep that was asked for, as far as the rule now allows it. */
  #allowed(sweep) {
    const control = sweep && this.#control(sweep.name);
    if (control?.kind !== "number") return control ? { name: sweep.name } : null;
    const inside = (end) => Math.max(control.low, Math.min(control.high, end));
    return { name: sweep.name, first: inside(sweep.first ?? control.low), last: inside(sweep.last ?? control.high) };
  }

  #offered(of) {
    return this.#outline.subjects.some(([each]) => each === of) ? of : null;
  }

  get #subject() {
    return this.#chosen.of === TYPED ? this.#chosen.typed || null : this.#offered(this.#chosen.of);
  }

  get #question() {
    const inputs = Object.fromEntries(this.choices.inputs(this.#outline));
    return { ...this.buffer(), rule: this.#outline.rule, inputs };
  }

  #draw() {
    const { rules, rule, controls, subjects, description, opening } = this.#outline;
    const [sweeps, inputs] = [this.#sweeps, this.choices.inputs(this.#outline)];
    const labelled = rules.map((name, place) => [name, this.#outline.labels[place]]);
    offer(byId("rule"), labelled, rules.includes(this.choices.rule) ? this.choices.rule : rule);
    const { of, typed = "", worth = false } = this.#chosen;
    const subject = of === TYPED ? of : (this.#subject ?? this.#offered(this.#charted) ?? subjects[0]?.[0]);
    offer(byId("of"), rules.length ? [...subjects, [TYPED, say("an expression…")]] : [], subject);
    byId("expression").hidden = of !== TYPED;
    if (document.activeElement !== byId("expression")) byId("expression").value = typed;
    for (const [which, [menu, ends, first, last]] of Object.entries(SWEEPS)) {
      const sweepable = controls.filter(({ name }) => which === "sweep" || name !== sweeps.sweep?.name);
      const titles = sweepable.map(({ name, title }) => [name, title]);
      offer(byId(menu), [["", say("nothing")], ...titles], sweeps[which]?.name ?? "");
      byId(ends).hidden = sweeps[which]?.first === undefined;
      if (document.activeElement !== byId(first)) byId(first).value = sweeps[which]?.first ?? "";
      if (document.activeElement !== byId(last)) byId(last).value = sweeps[which]?.last ?? "";
    }
    byId("sweeps").hidden = worth;
    byId("second").hidden = !sweeps.sweep || controls.length < 2;
    byId("worth").setAttribute("aria-pressed", worth);
    byId("worth").disabled = !worth && !controls.length;
    fill(byId("about"), description);
    byId("roll").disabled = !rules.length || this.#broken;
    byId("reset").disabled = !this.#chosen.alone && [...inputs].every(([name, value]) => opening[name] === value);
    this.#controls.draw(rules.length ? controls : null, inputs, [sweeps.sweep?.name, sweeps.across?.name]);

    const moved = Object.entries(opening).filter(([name, value]) => inputs.get(name) === value);
    const told = moved.map(([name, value]) => `\`${name} = ${value}\``).join(", ");
    const why = say("With its defaults this rule is refused or does nothing, so it starts with {inputs}.", {
      inputs: told,
    });
    fill(byId("opening"), told && prose(why));
  }

  /** Straight after an edit, it waits for the text to compile, which would otherwise outdate the roll. */
  async roll(how) {
    if (this.#behind) this.#turning = this.recheck();
    await this.#turning;
    if (!byId("roll").disabled && byId("rule").value === this.#outline.rule) await this.rolls.roll(this.#question, how);
  }

  /** Turns to a rule, which may have just been written, and rolls it. */
  async rollRule(rule) {
    await this.#turnTo(rule);
    await this.roll();
  }

  /** Sets the controls as a finding's witness has them, and rolls its dice. */
  async play(witness) {
    const isAnother = witness.rule !== this.#outline.rule;
    this.choices.play(witness);
    await (isAnother ? this.#turnTo(witness.rule) : this.recheck());
    await this.roll({ dice: witness.dice, witnessed: true });
  }
}
