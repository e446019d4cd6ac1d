// One open document: a file of the user's, a bundled ruleset (whose path is its name), or a draft that is no file yet.

export const sameFile = (one, other) => one.path === other.path && one.bundled === other.bundled;

/** A page from a plain `http://` host has no `crypto.randomUUID`. */
export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export class Doc {
  /** The editor's state: the text, with its selection and undo history. */
  state = null;
  /** What has become of the file since it was read: "", "changed", "gone" or "unreadable". */
  onDisk = "";
  /** The save that is under way, as `{text, done}`. */
  saving = null;
  /** After a conflict, each of the two texts with the `{saved, version}` that it was written against. */
  bases = null;
  #known = { doc: null, text: "" };

  /** `saved` is the text as it was last read or written, and `version` is the server's name for that file. */
  constructor({ id = newId(), path, bundled = false, version = null, saved, lineEnd = "\n" }) {
    Object.assign(this, { id, path, bundled, version, saved, lineEnd });
  }

  get text() {
    const { doc } = this.state;
    if (doc !== this.#known.doc) this.#known = { doc, text: doc.toString() };
    return this.#known.text;
  }

  /** As its file is or would be named. */
  get name() {
    return this.bundled ? `${this.path}.rules` : this.path;
  }

  get isDraft() {
    return !this.bundled && this.version === null;
  }

  get isEdited() {
    return this.text !== this.saved;
  }

  /** Whether closing it would lose something. */
  get isUnsaved() {
    return this.isEdited || this.onDisk === "gone" || this.onDisk === "unreadable";
  }

  /** What the constructor takes, with the text. */
  get record() {
    const { id, path, bundled, version, saved, lineEnd, text } = this;
    return { id, path, bundled, version, saved, lineEnd, text };
  }

  /** The file is now known to hold this. */
  matchDisk({ text, version }) {
    Object.assign(this, { saved: text, version, onDisk: "", bases: null });
  }
}
