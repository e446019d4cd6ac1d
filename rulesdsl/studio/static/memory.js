// What outlasts a reload or a crash: unsaved texts, which file was shown, and what was chosen for each.
//
// A tab holds a lock for each text that it keeps, so another tab recovers only those whose tab is gone.

import { Choices } from "./choices.js";
import { Store } from "./storage.js";

/** Milliseconds. At a reload, the old page may take a moment to let go. */
const LOCK_WAIT = 400;

/** One that stays referenced: a lock is let go when its promise is collected. */
const FOREVER = new Promise(() => {});

/** Whether this tab now holds the lock, which it then does until it closes. A plain `http://` host gives none. */
const claim = (name) =>
  new Promise((resolve) => {
    const hold = (lock) => {
      resolve(Boolean(lock));
      return lock && FOREVER;
    };
    if (!navigator.locks) return resolve(true);
    navigator.locks.request(name, { ifAvailable: true }, hold).catch(() => resolve(true));
  });

async function claimPatiently(name) {
  if (await claim(name)) return true;
  await new Promise((resolve) => setTimeout(resolve, LOCK_WAIT));
  return claim(name);
}

const isText = (name) => name.startsWith("text ");

/** The records of all the unsaved texts in a store, whichever tab has them. */
export const textsIn = async (store) => [...(await store.read())].flatMap(([name, kept]) => (isText(name) ? kept : []));

const choicesName = (doc) => `choices ${doc.bundled} ${doc.path}`;

export class Memory {
  #kept = new Map();
  #texts = new Set();
  #choices = new WeakMap();

  constructor(workspace) {
    this.store = new Store(workspace);
  }

  /** The records of the documents that no other tab has open. */
  async recover() {
    const names = [...(await this.store.read()).keys()].filter(isText);
    const claimed = await Promise.all(names.map(claimPatiently));
    this.#kept = await this.store.read();
    this.#texts = new Set(names.filter((name, at) => claimed[at] && this.#kept.has(name)));
    return [...this.#texts].map((name) => this.#kept.get(name));
  }

  /** After any change to a document. */
  keep(doc) {
    if (!doc.isUnsaved && !doc.isDraft) return this.forget(doc);
    const name = `text ${doc.id}`;
    if (!this.#texts.has(name)) claim(name);
    this.#texts.add(name);
    this.store.write(name, doc.record);
  }

  forget({ id }) {
    if (this.#texts.delete(`text ${id}`)) this.store.write(`text ${id}`, null);
  }

  /** The file that this tab showed before a reload; or else, with `anyTab`, the last one that any showed. */
  lastShown(anyTab) {
    return history.state?.[this.store.workspace] ?? (anyTab ? this.#kept.get("shown") : null);
  }

  noteShown({ id, path, bundled }) {
    const [shown, { workspace }] = [{ id, path, bundled }, this.store];
    if (JSON.stringify(history.state?.[workspace]) === JSON.stringify(shown)) return;
    history.replaceState({ [workspace]: shown }, "");
    this.store.write("shown", shown);
  }

  choicesOf(doc) {
    if (!this.#choices.has(doc)) this.#choices.set(doc, new Choices(this.#kept.get(choicesName(doc))));
    return this.#choices.get(doc);
  }

  keepChoices(doc) {
    const record = structuredClone({ ...this.choicesOf(doc) });
    this.#kept.set(choicesName(doc), record);
    this.store.write(choicesName(doc), record);
  }
}
