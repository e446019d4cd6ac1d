// Makes a roll, and shows it for as long as it is about the rules and inputs that are in sight.

import { byId, fill, h } from "./dom.js";
import { say } from "./messages.js";
import { accountOf, linesUsed } from "./roll.js";
import { Lane } from "./server.js";

const story = byId("story");

export class RollPanel {
  #lane = new Lane("roll");

  constructor(editor, go) {
    Object.assign(this, { editor, go });
  }

  clear() {
    this.#lane.drop();
    this.editor.markUsed([]);
    fill(story, h("p.aside", {}, say("Roll to see the dice, and each line that led to the result.")));
  }

  outdate() {
    this.#lane.drop();
    if (!story.querySelector(".accounts") || story.querySelector(".outdated")) return;
    for (const offer of story.querySelectorAll(".ask, .rounds > .aside button")) offer.remove();
    story.prepend(h("p.aside.outdated", {}, say("Rolled before your last change.")));
  }

  /** An answer to an ask makes the same roll again from its seed, so that the dice stay as they fell. */
  async roll(question, { seed = null, dice = {}, witnessed = false, every = false } = {}) {
    const roll = await this.#lane.ask({ ...question, seed, dice, every, insist: !witnessed });
    if (!roll) return;
    const answer = (name, value) => {
      byId("roll").focus();
      this.roll({ ...question, inputs: { ...question.inputs, [name]: value } }, { seed: roll.seed, dice, witnessed });
    };
    const tellAll = () => this.roll(question, { seed: roll.seed, dice, witnessed, every: true });
    const heading = witnessed && h("p.aside", {}, say("The roll that shows the finding:"));
    fill(story, heading, accountOf(roll, dice, { go: this.go, answer, tellAll }));
    this.editor.markUsed(linesUsed(roll));
    const ask = story.querySelector(".ask");
    (ask?.querySelector("input, .primary") ?? ask?.querySelector("button"))?.focus();
    if (!every) (ask ?? story.querySelector(".outcome, .trouble")).scrollIntoView({ block: "nearest" });
  }
}
