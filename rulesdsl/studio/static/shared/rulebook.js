// The rulebook in front of the studio, with the bar that tells how far Python has got.

import { byId, fill, prose } from "../dom.js";
import { say } from "../messages.js";
import { Lane } from "../server.js";

/** Milliseconds in which the bar goes two thirds of the way through a stage, whose length isn't known. */
const CREEP = 1500;

export class Rulebook {
  #lane = new Lane("book");
  #article = byId("rulebook").shadowRoot.querySelector("article");
  #creeping = null;
  #written = null;

  constructor(trusted) {
    this.trusted = trusted;
    byId("enter").onclick = () => this.close();
    // A browser doesn't look for an anchor in a shadow tree.
    this.#article.onclick = (event) => {
      const anchor = event.target.closest("a")?.getAttribute("href");
      if (!anchor) return;
      event.preventDefault();
      const heading = byId("rulebook").shadowRoot.getElementById(anchor.slice(1));
      if (heading) scrollBy(0, heading.getBoundingClientRect().top - 80);
    };
  }

  #tell(words, { failed = false, waiting = false, ready = false }) {
    clearInterval(this.#creeping);
    fill(byId("stage"), prose(words));
    byId("stage").parentNode.classList.toggle("failed", failed);
    byId("starting").hidden = !waiting;
    byId("enter").hidden = !ready;
    byId("retry").hidden = byId("rescue").hidden = !failed || ready;
  }

  showStage(words, from, to) {
    this.#tell(words, { waiting: true });
    const since = performance.now();
    const creep = () => (byId("starting").value = to - (to - from) * Math.exp((since - performance.now()) / CREEP));
    this.#creeping = setInterval(creep, 100);
    creep();
  }

  /** Ends when the user asks to try again. */
  showFailure(words) {
    this.#tell(words, { failed: true });
    return new Promise((resolve) => (byId("retry").onclick = resolve));
  }

  /** Someone who has started to read is not taken away from it. */
  showReady() {
    this.#tell(say("The studio is ready."), { ready: true });
    if (scrollY < 40) this.close();
  }

  close() {
    this.#lane.drop();
    document.body.classList.remove("reading");
    scrollTo(0, 0);
  }

  /** Shows the rulebook of the text in the editor. */
  async open(buffer) {
    document.body.classList.add("reading");
    scrollTo(0, 0);
    fill(byId("enter"), say("Back"));
    this.#tell(say("Writing the rulebook…"), { ready: true });
    if (this.#written !== buffer.path) this.#article.replaceChildren();
    const book = await this.#lane.ask(buffer);
    if (!book) return;
    this.#written = buffer.path;
    // Python has escaped all that a user wrote, and the page's policy would run and fetch nothing from it.
    this.#article.innerHTML = this.trusted.createHTML(book.markup ?? "");
    const error = book.problem?.message;
    const words = error && say("There is no rulebook while the rules have an error. {error}", { error });
    this.#tell(words ?? "", { ready: true, failed: Boolean(words) });
  }
}
