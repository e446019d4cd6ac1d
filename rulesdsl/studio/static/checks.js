// Follows the text: it is compiled, then charted, linted and tried on its examples, side by side.

import { Findings } from "./findings.js";
import { say } from "./messages.js";
import { Lane } from "./server.js";

const TYPING_PAUSE = 160;
const BROKEN = { message: say("The text has an error. The odds will follow again once it is mended.") };

export class Checks {
  #lanes = { outline: new Lane("outline"), lint: new Lane("lint"), examples: new Lane("examples") };
  /** For lint and for the examples, the digest of the texts that the answer is about, or is awaited for. */
  #asked = {};
  #waiting = null;

  /** `actions` are `go(place)`, `play(witness)` and `save(doc)`. */
  constructor(editor, documents, bench, actions) {
    Object.assign(this, { documents, bench, actions });
    this.findings = new Findings(editor, actions);
  }

  /** The text has changed. With `anew`, it is another document's. */
  outdate(anew = false) {
    this.#asked = {};
    for (const lane of Object.values(this.#lanes)) lane.drop();
    this.bench.expect();
    this.findings.expect(anew);
    clearTimeout(this.#waiting);
    this.#waiting = setTimeout(() => this.check(), anew ? 0 : TYPING_PAUSE);
  }

  /** Ends once the controls fit the text. What takes longer is asked only if some file's text has changed. */
  async check() {
    clearTimeout(this.#waiting);
    const { rule, former } = this.bench.choices;
    const outline = await this.#lanes.outline.ask({ ...this.documents.buffer, rule, former });
    if (!outline) return;
    const cautions = (outline.ancestors ?? []).flatMap((file) => this.#caution(this.documents.find(file)));
    if (outline.problem || outline.errors) {
      this.#asked = {};
      this.#lanes.lint.drop();
      this.#lanes.examples.drop();
      this.bench.fail(outline.problem ?? BROKEN);
      const lint = outline.problem ? outline : { findings: outline.errors };
      return this.findings.update({ cautions, lint, examples: { examples: [] } });
    }
    this.bench.update(outline);
    this.findings.update({ cautions });
    for (const job of ["lint", "examples"]) this.#ask(job, outline.digest);
  }

  async #ask(job, digest) {
    if (this.#asked[job] === digest) return;
    this.#asked[job] = digest;
    this.findings.update({ [job]: null });
    const answer = await this.#lanes[job].ask(this.documents.buffer);
    if (answer?.problem) this.#asked[job] = null;
    if (answer) this.findings.update({ [job]: answer });
  }

  /** A warning, if what is shown of this ancestor is not what the fork would get outside the studio. */
  #caution(doc) {
    if (!doc?.isUnsaved) return [];
    const file = doc.path;
    if (doc.bundled) {
      const message = say("Your edits to `{file}` don’t count here: this file extends the one on the shelf.", { file });
      const hint = say("Save them as a copy, and name that copy after `extends`.");
      return { message, hint, action: [say("Save a copy"), () => this.actions.save(doc)] };
    }
    const message = say("These odds and findings rest on the unsaved text of `{file}`.", { file });
    const hint = say("Until that is saved too, this file may fail or roll differently outside the studio.");
    return { message, hint, action: [say("Save {file}", { file }), () => this.actions.save(doc)] };
  }
}
