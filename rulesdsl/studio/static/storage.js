// What the browser keeps for one workspace, by name. It is in IndexedDB, where a write outlasts a crash of the browser.

import { toast } from "./dialogs.js";
import { say } from "./messages.js";
import { isShared } from "./server.js";

const TABLE = "kept";

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

function opened() {
  const opening = indexedDB.open("rulesdsl studio");
  opening.onupgradeneeded = () => opening.result.createObjectStore(TABLE);
  return result(opening);
}

/** In a shared page, a saved file is in the browser too. */
function warn() {
  if (isShared) toast(say("This browser keeps nothing: download your work before you close it."), 10);
  else toast(say("This browser can’t keep a copy of unsaved text, so save often."), 10);
}

export class Store {
  #database = null;
  #failed = false;

  /** The studio works without it, so a failure is only told to `onFail`, once. */
  constructor(workspace, onFail = warn) {
    Object.assign(this, { workspace, onFail });
  }

  #fail() {
    if (!this.#failed) this.onFail();
    this.#failed = true;
  }

  async #entries(range) {
    try {
      this.#database ??= await opened();
      return new Map(await result(this.#database.transaction(TABLE).objectStore(TABLE).getAll(range)));
    } catch {
      this.#fail();
      return new Map();
    }
  }

  /** All that is kept, as a Map. This or `get` comes before any write. */
  read() {
    return this.#entries(IDBKeyRange.bound([this.workspace], [this.workspace, []]));
  }

  async get(name) {
    return (await this.#entries([this.workspace, name])).get(name);
  }

  /** A value of null is forgotten. */
  write(name, value) {
    try {
      const transaction = this.#database.transaction(TABLE, "readwrite");
      const [table, key] = [transaction.objectStore(TABLE), [this.workspace, name]];
      if (value === null) table.delete(key);
      else table.put([name, value], key);
      transaction.onabort = () => this.#fail();
      transaction.commit();
    } catch {
      this.#fail();
    }
  }

  /** Writes only if `test` accepts what is there, with no other tab in between. Whether it did, or null on a failure. */
  async swap(name, test, value) {
    try {
      const transaction = this.#database.transaction(TABLE, "readwrite");
      const [table, key] = [transaction.objectStore(TABLE), [this.workspace, name]];
      if (!test((await result(table.get(key)))?.[1])) return false;
      table.put([name, value], key);
      await new Promise((resolve, reject) => Object.assign(transaction, { oncomplete: resolve, onabort: reject }));
      return true;
    } catch {
      this.#fail();
      return null;
    }
  }
}
