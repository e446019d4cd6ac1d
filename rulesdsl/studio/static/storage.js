// What the browser keeps for one workspace, by name. It is in IndexedDB, where a write outlasts a crash of the browser.

import { toast } from "./dialogs.js";
import { say } from "./messages.js";

const TABLE = "kept";

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

export class Store {
  #database = null;
  #warned = false;

  constructor(workspace) {
    this.workspace = workspace;
  }

  /** The studio works without it, so a failure is only said. */
  #fail() {
    if (!this.#warned) toast(say("This browser can’t keep a copy of unsaved text, so save often."), 10);
    this.#warned = true;
  }

  /** All that is kept, as a Map. It comes before any write. */
  async read() {
    try {
      if (!this.#database) {
        const opening = indexedDB.open("rulesdsl studio");
        opening.onupgradeneeded = () => opening.result.createObjectStore(TABLE);
        this.#database = await result(opening);
      }
      const range = IDBKeyRange.bound([this.workspace], [this.workspace, []]);
      return new Map(await result(this.#database.transaction(TABLE).objectStore(TABLE).getAll(range)));
    } catch {
      this.#fail();
      return new Map();
    }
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
}
