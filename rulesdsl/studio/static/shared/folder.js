// A shared page's files, kept in the browser: what the disk is to the served studio.
//
// They are one record, under a key that comes from the game as it was shared, so another game or version has its own.
// A change is kept only if the record is still the one that it was made from, so two tabs never undo each other.

import { newId } from "../doc.js";
import { Store } from "../storage.js";

export const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
export const fromBase64 = (data) => Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
export const textInBase64 = (text) => toBase64(new TextEncoder().encode(text));

export const isParty = (path) => /\.toml$/i.test(path);
/** Not a party's history. */
export const isVisible = (path) => !/(^|\/)\./.test(path);

export class Folder {
  /** False once the browser has refused to keep something. */
  lasts = true;
  onChange = () => {};

  /** `game` is `{key, name, first, files}` as the page holds it, with each file in base64. */
  constructor(game) {
    this.game = game;
    this.store = new Store("shared pages", () => {
      this.lasts = false;
      this.onChange();
    });
    // `base` is the files as shared, `copies` those last downloaded or opened, and `seen` other versions' keys.
    const { name, files, seen = [] } = game;
    this.record = { revision: "", name, base: files, files, copies: {}, seen };
  }

  /** As it is now, which another tab may have changed. */
  async read() {
    const kept = this.lasts && (await this.store.get(this.game.key));
    if (kept && kept.revision !== this.record.revision) {
      this.record = kept;
      this.onChange();
    }
    return this.record;
  }

  /** False if the folder is no longer as `before`. */
  async #commit(before, parts) {
    const after = { ...before, revision: newId(), time: Date.now(), ...parts };
    const isUnchanged = (now = this.record) => now.revision === before.revision;
    const swapped = this.lasts ? await this.store.swap(this.game.key, isUnchanged, after) : null;
    if (!(swapped ?? isUnchanged())) return false;
    this.record = after;
    this.onChange();
    return true;
  }

  /** `change(record)` gives the parts to replace, or nothing. It runs again if another change came first. */
  async update(change) {
    for (;;) {
      const before = await this.read();
      const parts = await change(before);
      if (!parts || (await this.#commit(before, parts))) return;
    }
  }

  /** Makes a call of the service, and keeps what it writes before the page hears of it. */
  async ask(pythons, job, body, signal) {
    let reply;
    await this.update(async ({ revision, files }) => {
      const next = newId();
      reply = await pythons.ask(job, body, { revision, next, first: this.game.first, files }, signal);
      const hasWritten = reply.status === 200 && Object.keys(reply.changes).length;
      return hasWritten && { revision: next, files: changed(files, reply.changes) };
    });
    // The service takes every page's folder for the same one.
    if (job === "library") Object.assign(reply.answer, { key: this.game.key, folder: this.game.name });
    return reply;
  }

  /** Writes files from outside the service, or removes those that are null. A party's history goes with its file. */
  put(changes, areCopies = false) {
    const histories = Object.keys(changes).map((path) => path.replace(/[^/]*$/, ".$&.undo/"));
    return this.update(({ files, copies }) => {
      const outdated = Object.keys(files).filter((path) => histories.some((history) => path.startsWith(history)));
      return {
        files: changed(files, { ...Object.fromEntries(outdated.map((path) => [path, null])), ...changes }),
        copies: areCopies ? changed(copies, changes) : copies,
      };
    });
  }

  /** The records of the other versions of this game, each with its `key`, latest first. */
  async otherVersions() {
    return [...(await this.store.read())]
      .filter(([key, { name }]) => key !== this.game.key && name === this.game.name)
      .map(([key, record]) => ({ ...record, key }))
      .sort((one, other) => other.time - one.time);
  }
}

function changed(files, changes) {
  return Object.fromEntries(Object.entries({ ...files, ...changes }).filter(([, data]) => data !== null));
}
