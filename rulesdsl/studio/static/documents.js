// The open documents: opening, starting and closing them, and keeping them in step with the disk.
// No two have the same path, so a draft gives way to a file that takes its name.

import { toast } from "./dialogs.js";
import { Doc, sameFile } from "./doc.js";
import { say } from "./messages.js";
import { request } from "./server.js";

export class Documents {
  all = [];
  current = null;
  #files = [];
  #starting = Promise.resolve();
  #wanted = null;

  /** `onShow` hears when another document is shown, and `onChange` and `onClose` are given the one concerned. */
  constructor(editor, { onShow, onChange, onClose }) {
    Object.assign(this, { editor, onShow, onChange, onClose });
  }

  find(file) {
    return this.all.find((doc) => sameFile(doc, file));
  }

  /** What the server needs to read the current document, with the unsaved text of files that it may extend. */
  get buffer() {
    const { path, bundled, text } = this.current;
    const unsaved = this.all.filter((doc) => doc !== this.current && !doc.bundled && doc.isUnsaved);
    return { path, bundled, text, others: Object.fromEntries(unsaved.map((doc) => [doc.path, doc.text])) };
  }

  show(doc) {
    this.#wanted = null;
    if (doc === this.current) return;
    this.current = doc;
    this.editor.show(doc);
    this.onShow();
  }

  /** If that path is open already, the text becomes a draft. */
  add({ text, saved = text, ...fields }) {
    const doc = new Doc({ saved, ...fields });
    doc.state = this.editor.stateOf(text, doc.path);
    if (this.find(doc)) this.#setAside(doc);
    this.all.push(doc);
    this.onChange(doc);
    return doc;
  }

  /** Makes it a draft, under a name that is free. */
  #setAside(doc) {
    const [, stem, ending] = /^(.*?)(?:_\d+)?(\.\w+)$/s.exec(doc.name);
    let [path, number] = [doc.name, 1];
    while (this.#files.includes(path) || this.find({ path, bundled: false })) path = `${stem}_${++number}${ending}`;
    Object.assign(doc, { path, bundled: false, version: null, onDisk: "", bases: null });
  }

  /** These are the files of the folder now. */
  setFiles(paths) {
    this.#files = paths;
    for (const draft of this.all.filter((doc) => doc.isDraft && paths.includes(doc.path))) {
      if (draft.saving) continue;
      this.#setAside(draft);
      this.onChange(draft);
    }
  }

  /** `doc` has been written to `path`. Another that stood for that path is closed, unless it holds work. */
  moveTo(doc, path) {
    const other = this.find({ path, bundled: false });
    if (other && other !== doc && other.isUnsaved) {
      this.#setAside(other);
      this.onChange(other);
    } else if (other && other !== doc) {
      if (other === this.current) this.show(doc);
      this.close(other);
    }
    if (path !== doc.path) this.editor.rename(doc, path);
    Object.assign(doc, { path, bundled: false });
  }

  async open({ path, bundled }) {
    const file = (this.#wanted = { path, bundled });
    if (this.find(file)) {
      this.show(this.find(file));
      return this.follow();
    }
    const { text, version, line_end: lineEnd } = await request("open", file);
    // The user may have turned to another file while this one was read.
    if (this.#wanted === file) this.show(this.find(file) ?? this.add({ ...file, text, version, lineEnd }));
  }

  /** A starter file, or a fork of `parent`; one at a time, so that each knows the names that are taken. */
  start(parent = null) {
    const from = parent && { path: parent.path, bundled: parent.bundled };
    const start = async () => {
      const taken = this.all.filter((doc) => !doc.bundled).map((doc) => doc.path);
      this.show(this.add(await request("start", { parent: from, taken })));
      this.editor.focus();
    };
    return (this.#starting = this.#starting.then(start, start));
  }

  /** The caller has another one shown if this is the current one. */
  close(doc) {
    this.all = this.all.filter((each) => each !== doc);
    this.onClose(doc);
  }

  /** Takes up what other programs did to the open files. Unsaved work stays, and saving it will ask. */
  async follow() {
    const docs = this.all.filter((doc) => doc.version && !doc.saving);
    const known = docs.map((doc) => doc.version);
    const { versions } = await request("versions", { paths: docs.map((doc) => doc.path) });
    for (const [at, doc] of docs.entries()) {
      const [version, before] = [versions[at], doc.onDisk];
      const disk = version && version !== known[at] && (await request("open", { path: doc.path }));
      if (doc.saving || doc.version !== known[at] || !this.all.includes(doc)) continue;
      if (disk) this.#takeUp(doc, disk);
      else doc.onDisk = version ? "" : version === null ? "gone" : "unreadable";
      if (disk || doc.onDisk !== before) this.onChange(doc);
    }
  }

  #takeUp(doc, disk) {
    doc.lineEnd = disk.line_end ?? "\n";
    if (disk.text === doc.text || disk.text === doc.saved) return doc.matchDisk(disk);
    if (doc.isEdited) return void (doc.onDisk = "changed");
    doc.matchDisk(disk);
    // With a new history: an undo would take out what the other program wrote, and a save would then erase it.
    this.editor.reload(doc, disk.text);
    if (doc === this.current) toast(say("The file changed on disk, and was loaded again."));
  }
}
