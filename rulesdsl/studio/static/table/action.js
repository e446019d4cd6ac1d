// The action that is being put together: who, which rule, on whom and with what. It draws nothing.

const actorOf = (rule) => rule.roles.find((role) => !role.listed);

/** The rolls of the log that someone made alone, the latest first. */
const rollsOf = ({ log }) => log.flatMap(({ lines }) => (lines.length === 1 && lines[0].roll) || []);

/** The log may be older than the rules. */
const takes = ({ kind, choices, low, high }, value) =>
  kind === "number" ? Number.isInteger(value) && low <= value && value <= high : choices.some(([it]) => it === value);

/** An input may have any name, even `constructor`. */
const blank = () => Object.create(null);

export class Action {
  /** Names. With `several`, each of them rolls. */
  who = [];
  several = false;
  rule = null;
  /** By input: a value, a character's name, or for a list their names. */
  inputs = blank();
  /** The role that a tap on a card fills. With none, a tap says who acts. */
  role = null;
  /** Whether this roll sets the turn order. */
  ordering = false;
  endsTurn = true;
  /** What a roll has stopped for, with the request to make again. */
  pending = null;
  /** The faces that were tapped, of the dice that are due. */
  faces = [];
  complaint = "";
  hint = "";
  showsSettings = false;
  /** Whether the user has changed anything of it. */
  isTouched = false;

  /** The ruleset's `settings` that were changed hold from one action to the next. */
  constructor(party, settings = new Map()) {
    Object.assign(this, { party, settings });
  }

  /**
   * That of whoever's turn it is, who is likely to do as they last did, or else as the one before did to someone.
   * Without characters, the same again.
   */
  static usual(party, former) {
    const action = new Action(party, former.party?.game === party.game ? former.settings : undefined);
    const { now } = party.turns;
    if (now) {
      action.who = [now];
      const rolls = rollsOf(party);
      const own = rolls.find((roll) => roll.who === now);
      const rule = action.offered.find((each) => each.name === (own ?? rolls[0])?.rule);
      const isLikely = rule?.rolls && !rule.scene && !rule.orders && (own || rule.roles.length > 1);
      if (isLikely && !action.barred(rule)) action.#repeat(rule, own?.inputs);
    } else if (!party.characters.length && former.rule && !former.rule.roles.length && former.fits(party)) {
      action.pick(party.rules.find((rule) => rule.name === former.rule.name));
      action.inputs = former.inputs;
    }
    return action;
  }

  /** That of an `entry` of the log which was just undone, most often for a slip of the finger. */
  static again(party, former, { lines }) {
    const rolls = lines.flatMap((line) => line.roll ?? []);
    const rule = party.rules.find((each) => each.name === rolls[0]?.rule);
    if (!rule) return Action.usual(party, former);
    const action = new Action(party, former.settings);
    const inputs = rolls[0].inputs ?? {};
    action.who = [...new Set(rolls.flatMap((roll) => roll.who ?? roll.inputs?.[actorOf(rule)?.name] ?? []))];
    action.several = action.who.length > 1;
    action.pick(rule);
    action.inputs = blank();
    for (const { name, listed } of action.roles)
      action.inputs[name] = listed ? [inputs[name] ?? []].flat() : inputs[name];
    action.#recall(inputs, ["options", "number", "flag"]);
    action.#aim();
    return action.fits(party) ? action : Action.usual(party, former);
  }

  #recall(inputs, kinds) {
    for (const control of this.rule.controls.filter(({ kind }) => kinds.includes(kind)))
      if (takes(control, inputs?.[control.name])) this.inputs[control.name] = inputs[control.name];
  }

  /** On the same target if they are still in the fight, and with the same options. Bonuses and costs don't carry over. */
  #repeat(rule, inputs) {
    this.pick(rule);
    const { order, absent } = this.party.turns;
    for (const { name, listed } of this.roles)
      if (!listed && order.includes(inputs?.[name]) && !Object.hasOwn(absent, inputs[name]))
        this.inputs[name] = inputs[name];
    this.#recall(inputs, ["options"]);
    this.#aim();
  }

  /** Whether it still makes sense once the party, or its rules, have changed. */
  fits(party) {
    const named = [...this.who, ...this.roles.flatMap(({ name }) => this.inputs[name] ?? [])];
    const isSame = (rule) => JSON.stringify(rule) === JSON.stringify(this.rule);
    const isThere = (name) => party.characters.some((each) => each.name === name);
    return named.every(isThere) && (!this.rule || party.rules.some(isSame));
  }

  character(name) {
    return this.party.characters.find((each) => each.name === name);
  }

  /** Those that are to be filled, besides who acts. */
  get roles() {
    return this.rule?.roles.filter((role) => role !== actorOf(this.rule)) ?? [];
  }

  /** For a character, the rules of their sheet and then those that take nobody. For nobody, those that need no actor. */
  get offered() {
    const { rules } = this.party;
    if (!this.who.length) return this.several ? [] : rules.filter((rule) => !actorOf(rule));
    const sheets = this.who.map((name) => this.character(name).sheet);
    const own = rules.filter((rule) => sheets.every((sheet) => actorOf(rule)?.sheet === sheet));
    return [...own, ...rules.filter((rule) => !rule.roles.length && !rule.superseded)];
  }

  /** Why none of those who are chosen may use this rule. */
  barred(rule) {
    const reasons = this.who.map((name) => new Map(Object.entries(this.character(name).barred)).get(rule.name));
    return reasons.every(Boolean) ? reasons[0] : "";
  }

  /** Without a sheet, the numbers that someone last gave a rule are as good as one. */
  pick(rule) {
    Object.assign(this, { rule, inputs: blank(), hint: "", faces: [], ordering: rule.orders && this.several });
    for (const role of this.roles.filter((each) => each.listed)) {
      const isForAll = !actorOf(rule) && role === rule.roles[0];
      this.inputs[role.name] = isForAll ? this.#fitting(role).map((each) => each.name) : [];
    }
    if (this.who.length === 1 && this.character(this.who[0])?.sheet === "") {
      const last = rollsOf(this.party).find((roll) => roll.who === this.who[0] && roll.rule === rule.name);
      this.#recall(last?.inputs, ["options", "number"]);
    }
    this.#aim();
  }

  /** Everyone who can take part, ready to roll for the order. */
  order(rule) {
    Object.assign(this, { several: true, pending: null, who: this.#fitting(actorOf(rule)).map((each) => each.name) });
    this.pick(rule);
  }

  #fitting(role) {
    return this.party.characters.filter((each) => each.sheet === role.sheet);
  }

  /** The first role that is empty; or else the last, so that another tap changes the target or adds an ally. */
  #aim() {
    this.role = this.roles.find(({ name }) => !this.inputs[name]) ?? this.roles.at(-1) ?? null;
  }

  canTap({ name, sheet }) {
    if (this.pending) return false;
    if (this.role) return sheet === this.role.sheet || this.who.includes(name);
    return !this.several || !this.rule || !actorOf(this.rule) || actorOf(this.rule).sheet === sheet;
  }

  tap(name) {
    const toggled = (names) => (names.includes(name) ? names.filter((each) => each !== name) : [...names, name]);
    this.faces = [];
    if (this.role && this.role.sheet === this.character(name).sheet) {
      const { name: input, listed } = this.role;
      this.inputs[input] = listed ? toggled(this.inputs[input]) : name;
      if (!listed) this.#aim();
    } else if (this.several) {
      this.who = toggled(this.who);
    } else {
      this.who = this.who[0] === name ? [] : [name];
      if (!this.offered.some((rule) => rule.name === this.rule?.name)) this.#dropRule();
      else this.#aim();
    }
  }

  set(control, value) {
    Object.assign(this, { hint: control.description, faces: [] });
    if (control.setting) this.settings.set(control.name, value);
    else this.inputs[control.name] = value;
  }

  held(control) {
    if (control.setting) return this.settings.get(control.name) ?? control.default;
    return this.inputs[control.name] ?? control.default;
  }

  #dropRule() {
    Object.assign(this, { rule: null, role: null, inputs: blank(), ordering: false, faces: [] });
  }

  /** Takes back the last choice: a roll that waits, then the rule, then who. */
  back() {
    if (this.pending) Object.assign(this, { pending: null, faces: [] });
    else if (this.rule && !this.ordering) this.#dropRule();
    else this.clear();
  }

  clear() {
    this.#dropRule();
    Object.assign(this, { who: [], several: false, pending: null });
  }

  get isComplete() {
    if (!this.rule || ((this.several || actorOf(this.rule)) && !this.who.length)) return false;
    return this.roles.every(({ name }) => this.inputs[name]);
  }

  /** A roll for the order is nobody's turn. */
  get isInTurn() {
    return !this.several && !this.rule.orders && this.who[0] === this.party.turns.now;
  }

  /** An input that is left at its default isn't told in the log. */
  get #given() {
    const values = this.rule.controls.map((control) => [control, this.held(control)]);
    const set = values.filter(([control, value]) => control.required || value !== control.default);
    const cast = this.roles.filter(({ name }) => this.inputs[name].length).map(({ name }) => [name, this.inputs[name]]);
    return Object.fromEntries([...cast, ...set.map(([{ name }, value]) => [name, value])]);
  }

  /** For its odds. */
  question() {
    const characters = this.party.characters.map(({ name, sheet, fields }) => ({ name, sheet, fields }));
    return { rule: this.rule.name, inputs: this.#given, who: this.who, characters };
  }

  request(throws) {
    const rolls = (this.who.length ? this.who : [null]).map((who) => ({ who, throws, dice: {}, answers: {} }));
    const turn = { order: this.ordering, ends_turn: this.isInTurn && this.endsTurn };
    return { rule: this.rule.name, inputs: this.#given, rolls, ...turn };
  }

  /** The same seed gives the same dice when the request is made again. */
  wait(request, { waiting, seed }) {
    if (waiting.seen) request.rolls[waiting.place].seen = waiting.seen;
    Object.assign(this, { pending: { ...waiting, request: { ...request, seed } }, faces: [], complaint: "" });
  }
}
