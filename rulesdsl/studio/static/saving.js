// Saves a document: over its file, or as a new one. It never writes over a text that the user hasn't seen.

import { askAboutConflict } from "./conflict.js";
import { askName, tell, toast } from "./dialogs.js";
import { say } from "./messages.js";
import { Refusal, request } from "./server.js";

export class Saver {
  /** The name of the folder, to show. */
  folder = "";

  constructor(documents, editor) {
    Object.assign(this, { documents, editor });
  }

  /** Whether the text is now on disk. A save that is under way ends first. */
  save(doc) {
    if (doc.saving?.text === doc.text) return doc.saving.done;
    const earlier = doc.saving?.done;
    const saving = (doc.saving = { text: doc.text });
    this.documents.onChange(doc);
    saving.done = this.#save(doc, earlier).finally(() => {
      if (doc.saving === saving) doc.saving = null;
      this.documents.onChange(doc);
    });
    return saving.done;
  }

  async #save(doc, earlier) {
    await earlier;
    try {
      return await (doc.version === null ? this.#saveAs(doc) : this.#saveOver(doc, doc.version));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      await tell(say("The file was not saved"), error.message);
      return false;
    }
  }

  /** Gives what the disk holds instead, if that is not `version`. */
  async #write(doc, path, version) {
    const { text } = doc;
    const written = await request("save", { path, version, text, line_end: doc.lineEnd });
    if (written.conflict && (written.conflict.text !== text || !version)) return written.conflict;
    this.documents.moveTo(doc, path);
    doc.matchDisk(written.conflict ?? { text, version: written.version });
    toast(written.notice || say("Saved `{file}`.", { file: path }), written.notice ? 10 : 3);
    return null;
  }

  async #saveOver(doc, version) {
    let disk;
    try {
      disk = await this.#write(doc, doc.path, version);
    } catch (error) {
      if (error.status !== 400) throw error;
      const wanted = await tell(say("The file was not saved"), error.message, { copy: say("Save a copy") });
      return Boolean(wanted) && this.#saveAs(doc);
    }
    if (!disk) return true;
    doc.onDisk = disk.text === null ? "gone" : "changed";
    const choice = await askAboutConflict(doc.path, doc.text, disk.text);
    if (choice === "mine") return this.#saveOver(doc, disk.version);
    if (choice === "copy") return this.#saveAs(doc);
    if (choice === "theirs") this.#load(doc, disk);
    return false;
  }

  /** An undo brings the user's text back with its old version, so that saving it asks again. */
  #load(doc, disk) {
    const mine = [doc.text, { saved: doc.saved, version: doc.version, onDisk: "changed" }];
    doc.matchDisk(disk);
    doc.bases = new Map([mine, [disk.text, { saved: disk.text, version: disk.version, onDisk: "" }]]);
    this.editor.replaceAll(doc, disk.text);
    toast(say("Loaded `{file}` from disk. Undo brings your version back.", { file: doc.path }), 6);
  }

  /** The name starts from the document's folder, where the paths after `extends` hold. */
  async #saveAs(doc) {
    const folder = doc.path.slice(0, doc.path.lastIndexOf("/") + 1);
    let name = doc.bundled ? say("my_{file}", { file: doc.name }) : doc.path.slice(folder.length);
    if (doc.version) name = name.replace(/.*(?=\.\w+$)/, (stem) => say("{stem}_copy", { stem }));
    let complaint = "";
    while ((name = await askName(name, `${this.folder}/${folder}`, complaint))) {
      try {
        if (!(await this.#write(doc, joined(folder, name), null))) return true;
        complaint = say("There is already a file `{file}`. Choose another name.", { file: name });
      } catch (error) {
        if (error.status !== 400) throw error;
        complaint = error.message;
      }
    }
    return false;
  }
}

/** As the list of files spells it, so that one file is never open under two paths. */
function joined(folder, name) {
  const parts = [];
  for (const part of (folder + name).split(/[/\\]/)) {
    if (part === ".." && parts.length && parts.at(-1) !== "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  return parts.join("/");
}
