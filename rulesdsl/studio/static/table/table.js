// The table: the screen on which a party is played, with the rules that are in the editor. It joins its parts.

import { tell } from "../dialogs.js";
import { byId, fill, h, prose } from "../dom.js";
import { plural, say } from "../messages.js";
import { Lane, Refusal, request } from "../server.js";
import { Action } from "./action.js";
import { cards } from "./cards.js";
import { dock, launch } from "./dock.js";
import { explain, log } from "./log.js";
import { pickParty } from "./parties.js";
import { editSheet } from "./sheet.js";
import { arrange, turnBar } from "./turns.js";
import { key, redraw } from "./widgets.js";

const FOLLOW_SECONDS = 2;
const DOUBLE_MILLISECONDS = 300;
const DOUBLE_PIXELS = 24;

export class Table {
  /** As the server last gave it, or null. */
  party = null;
  path = null;
  action = new Action();
  /** The odds of the action, and the question that they answer. */
  prospects = null;
  /** For real dice, the first that the action will need. */
  first = null;
  /** What was just undone. */
  undone = "";
  /** Whether players throw their own dice. */
  throws = false;
  /** And whether they give each face where a total would do. */
  byFaces = false;
  wholeLog = false;
  #asked = {};
  #lane = new Lane("prospect");
  #busy = false;
  /** The last tap, and whether it wrote. */
  #tap = { wrote: false };
  /** Whether this one only doubles it. It falls on whatever has come under the finger, such as the next one's roll. */
  #doubled = false;
  /** Counts requests for the party, so that a late answer never replaces a newer one. */
  #requests = 0;
  #rules = "";
  #workspace = "";
  /** The party that the studio was started on, which may have no file yet. */
  #named = null;
  #element = byId("play");
  #news = h("p.unseen", { role: "status" });
  #parts = {
    bar: h("header.masthead"),
    board: h("div.board"),
    dock: h("section.dock", { "aria-label": say("Action") }),
  };

  constructor(documents, { open, go, save }) {
    Object.assign(this, { documents, open, go, save });
    this.#element.append(...Object.values(this.#parts), this.#news);
    byId("to-table").onclick = () => documents.current && this.show();
    addEventListener("click", (event) => this.#tapped(event), { capture: true });
    setInterval(() => this.#follow(), FOLLOW_SECONDS * 1000);
    addEventListener("focus", () => this.#follow());
    addEventListener("keydown", (event) => this.#shortcut(event), { capture: true });
  }

  /** Not every phone counts taps in `detail`, which is 0 for a key. */
  #tapped({ detail, timeStamp: at, clientX: x, clientY: y }) {
    const last = this.#tap;
    const isClose = at - last.at < DOUBLE_MILLISECONDS && Math.hypot(x - last.x, y - last.y) < DOUBLE_PIXELS;
    this.#doubled = last.wrote && (detail > 1 || (detail === 1 && isClose));
    this.#tap = { at: detail ? at : -Infinity, x, y, wrote: false };
  }

  get shown() {
    return !this.#element.hidden;
  }

  /** Starts on the party that the user named, unless the page was only reloaded; or else where this browser was. */
  resume({ key: workspace, party }) {
    this.#workspace = `table ${workspace} ${party ?? ""}`;
    this.#named = party;
    const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
    const kept = { shown: Boolean(party), path: party, ...this.#kept() };
    const { shown, path } = party && !isReload ? { shown: true, path: party } : kept;
    Object.assign(this, { path, throws: Boolean(kept.throws), byFaces: Boolean(kept.byFaces) });
    if (shown && this.documents.current) return this.show(path);
  }

  /** A browser may deny a page its storage, and the table works without. */
  #kept(now) {
    try {
      if (now) localStorage.setItem(this.#workspace, JSON.stringify(now));
      return JSON.parse(localStorage.getItem(this.#workspace)) ?? {};
    } catch {
      return {};
    }
  }

  #keep() {
    this.#kept({ shown: this.shown, path: this.path, throws: this.throws, byFaces: this.byFaces });
  }

  /** With that party, and its rules if the editor has another game. Without one, a party of the editor's rules. */
  async show(path = null) {
    const listed = await this.ask("parties");
    if (!listed) return;
    const fitting = listed.parties.filter((each) => each.own || each.inherited);
    const named = listed.parties.find((each) => each.path === path);
    if (named?.rules && !fitting.includes(named)) await this.open(named.rules);
    const isNew = this.path && !listed.parties.some((each) => each.path === this.path) && this.path === this.#named;
    const usual = fitting.find((each) => each.path === this.path) ?? fitting.find((each) => each.own) ?? fitting[0];
    path ??= isNew ? this.path : (usual?.path ?? listed.free);
    if (path !== this.path) Object.assign(this, { path, party: null, wholeLog: false });
    await this.load();
    this.#switch(true);
  }

  leave() {
    this.#switch(false);
    byId("to-table").focus();
  }

  #switch(shown) {
    this.#element.hidden = !shown;
    document.body.classList.toggle("playing", shown);
    this.#keep();
    if (!shown) return this.#lane.drop();
    this.#asked = {};
    this.draw();
  }

  #body(fields) {
    return { ...this.documents.buffer, party: this.path, whole_log: this.wholeLog, ...fields };
  }

  /** The answer; or null, once the user has been told why there is none. */
  async ask(call, fields = {}, complain = (message) => tell(say("That could not be done"), message)) {
    try {
      return await request(call, this.#body(fields));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (!error.isInBanner) complain(error.message);
      return null;
    }
  }

  async load() {
    const number = ++this.#requests;
    this.#rules = JSON.stringify(this.documents.buffer);
    let party = null;
    party = (await this.ask("party", {}, (message) => (party = { problem: { message } }))) ?? party;
    if (party && number === this.#requests) this.#take(party);
  }

  /** Takes up what the command line, another tab or an editor did to the party or to its rules. */
  async #follow() {
    if (!this.shown || document.hidden || this.#busy) return;
    const number = this.#requests;
    const now = await request("party_version", { party: this.path }).catch(() => null);
    const isStale = now?.version !== this.party?.version || this.#rules !== JSON.stringify(this.documents.buffer);
    if (now && isStale && number === this.#requests) await this.load();
  }

  /** With the action that comes `next`, if the one in hand is over. */
  #take(party, next = null) {
    const before = this.party?.problem ? null : this.party;
    if (!next && before?.version !== party.version) this.undone = "";
    this.party = party;
    if (!party.problem) {
      const changed = (old, now) => old && old.figures.find((it) => it.name === now.name)?.text !== now.text;
      for (const { name, figures } of party.characters) {
        const old = before?.characters.find((each) => each.name === name);
        for (const figure of figures) figure.changed = changed(old, figure);
      }
      const isNewTurn = before?.turns.now !== party.turns.now && !this.action.pending;
      if (next) this.action = next;
      else if (!before || isNewTurn || !this.action.fits(party)) this.action = Action.usual(party, this.action);
      else this.action.party = party;
    }
    this.draw();
  }

  /** One write at a time: a second tap while the first is on its way does nothing. */
  async #write(call, fields, complain) {
    if (this.#busy) return null;
    this.#busy = this.#tap.wrote = true;
    this.undone = "";
    this.#element.ariaBusy = "true";
    try {
      const doc = this.documents.current;
      if (!this.party.version && doc.isDraft && !doc.bundled && !(await this.save(doc))) return null;
      this.#requests++;
      return await this.ask(call, fields, complain);
    } finally {
      this.#busy = false;
      this.#element.ariaBusy = null;
    }
  }

  /** Whether it was made. */
  async change(change, fields = {}, complain = undefined) {
    const undone = change === "undo" && this.party.log[0];
    const party = await this.#write("party_change", { change, version: this.party.version, ...fields }, complain);
    if (!party) return void this.#follow();
    if (undone) this.undone = undoneText(undone.lines);
    this.#news.textContent = this.undone || (party.log[0]?.lines[0].text ?? "");
    const next = change === "next" && Action.usual(party, this.action);
    this.#take(party, undone ? Action.again(party, this.action, undone) : next);
    return true;
  }

  /** Rolls, or goes on with the roll that waits: `reply` changes the request of whoever it waits for. */
  async roll(reply = null) {
    // Two dice may well show the same face.
    if (this.#doubled && !this.action.pending?.due) return;
    const { action } = this;
    const asked = structuredClone(action.pending?.request ?? action.request(this.throws && action.rule.rolls));
    reply?.(asked.rolls[action.pending?.place ?? 0]);
    const answer = await this.#write("party_roll", asked, (message) => (action.complaint = message));
    if (answer?.party) {
      this.#take(answer.party, Action.usual(answer.party, action));
      this.#news.textContent = answer.party.log[0].lines.map((each) => each.text).join(" ");
      return this.#parts.board.querySelector(".piece.now")?.scrollIntoView({ block: "nearest" });
    }
    if (answer) action.wait(asked, answer);
    this.draw();
  }

  /** Runs something that changes the action, and shows what it then is. */
  choose(change) {
    if (this.#busy) return;
    Object.assign(this.action, { complaint: "", isTouched: true });
    change(this.action);
    this.#keep();
    this.draw();
  }

  edit(character = null) {
    return editSheet(this, character);
  }

  explain(roll) {
    return explain(this, roll);
  }

  arrange() {
    return arrange(this);
  }

  /** The last answer stays on the screen meanwhile, so that nothing moves under the finger. */
  async #askOdds(question) {
    if (this.#asked.odds === JSON.stringify(question)) return;
    this.#asked.odds = JSON.stringify(question);
    this.prospects = question && { list: [], ...this.prospects, stale: true };
    if (!question) return this.#lane.drop();
    const answer = await this.#lane.ask(question);
    if (!answer) return;
    this.prospects = { list: answer.prospects ?? [] };
    this.#drawLaunch();
  }

  async #askDice(question) {
    const asked = JSON.stringify(question);
    if (this.#asked.dice === asked) return;
    this.#asked.dice = asked;
    this.first = question && { ...this.first, stale: true };
    if (!question) return;
    // The odds say why a roll is refused.
    const answer = await this.ask("party_dice", question, () => {});
    if (this.#asked.dice !== asked) return;
    this.first = { due: answer?.due };
    this.#drawLaunch();
  }

  /** Alone, since someone may be typing in a box above it. */
  #drawLaunch() {
    const draw = () => this.prospects && this.#element.querySelector(".launch")?.replaceWith(launch(this));
    redraw(this.#element, draw);
  }

  draw() {
    if (!this.shown || !this.party) return;
    const { bar, board, dock: below } = this.#parts;
    const { action } = this;
    const question = !this.party.problem && action.isComplete ? this.#body(action.question()) : null;
    this.#askDice(question && this.throws && action.rule.rolls && action.who.length <= 1 ? question : null);
    this.#askOdds(question);
    redraw(this.#element, () => {
      const { party } = this;
      if (!party) return;
      fill(bar, this.#bar());
      below.hidden = Boolean(party.problem);
      if (party.problem) return fill(board, this.#problem());
      fill(board, turnBar(this), cards(this), party.warnings.map(remark), log(this));
      fill(below, dock(this));
    });
  }

  #bar() {
    const { game, log: entries } = this.party;
    const doc = this.documents.current;
    const rules = doc.isEdited ? say("{rules}, with unsaved edits", { rules: game ?? doc.name }) : (game ?? doc.name);
    const name = [h("b", {}, this.path.replace(/\.toml$/i, "")), h("small", {}, rules)];
    return [
      key("rules", () => this.leave(), say("Rules"), { className: "quiet back" }),
      key("party", () => pickParty(this), name, { className: "quiet party", title: say("Choose or start a party") }),
      key("undo", () => this.change("undo"), say("Undo"), { disabled: !entries?.length, title: "Ctrl+Z" }),
    ];
  }

  #problem() {
    const { problem, in_rules: inRules } = this.party;
    const title = inRules ? say("These rules have an error") : say("This party can’t be opened");
    const way = inRules
      ? key("mend", () => this.leave(), say("Go to the rules"))
      : key("other", () => pickParty(this), say("Choose or start a party"));
    return h("div.empty", {}, h("h2", {}, title), remark(problem), way);
  }

  /** The editor's keys would act on what is out of sight. */
  #shortcut(event) {
    if (!this.shown || this.party?.problem || document.querySelector("dialog")) return;
    const pressed = event.ctrlKey || event.metaKey ? `ctrl+${event.key.toLowerCase()}` : event.key;
    // A key that is held down would roll for one character after another.
    if (event.repeat && event.key === "Enter") return event.preventDefault();
    const press = (name) => this.#element.querySelector(`[data-key="${name}"]`)?.click();
    const run = {
      Escape: () => this.choose((action) => action.back()),
      "ctrl+enter": () => press("roll"),
      "ctrl+z": event.target.matches("input") || event.shiftKey ? null : () => press("undo"),
    }[pressed];
    if (!run) return;
    event.preventDefault();
    event.stopPropagation();
    run();
  }
}

const remark = ({ where, message, hint }) =>
  h("p.trouble", {}, where && h("b", {}, where), " ", prose(message), " ", prose(hint ?? ""));

function undoneText(lines) {
  const [change, more] = [lines[0].text, lines.length - 1];
  if (!more) return say("Undone: {change}", { change });
  return plural("Undone, with {count} more: {change}", "Undone, with {count} more: {change}", more, { change });
}
