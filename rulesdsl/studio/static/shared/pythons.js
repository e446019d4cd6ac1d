// The workers that answer the page's calls, as the studio's server has processes.
//
// Python can't be interrupted without headers that a file can't send. So a slow question holds up only its own worker,
// which is ended if the question is dropped, and another starts in a moment from a snapshot of the first.

import { say } from "../messages.js";

const MOST = 5;
/** As many as an edit asks questions: its odds, its lint and its examples. */
const MOST_IDLE = 3;
/** Milliseconds for which all may be busy before another starts, a dropped question may go on, and a spare is kept. */
const [PATIENCE, GRACE, LINGER] = [150, 400, 20_000];

const faultReply = (error) => ({
  status: 500,
  changes: {},
  answer: {
    message: say("The studio met a fault of its own: `{error}`.", { error }),
    hint: say("Your text is safe. Please report this."),
  },
});

export class Pythons {
  /** Each is `{worker, ready, call, revision}`, oldest and so quickest first. */
  #all = [];
  #queue = [];
  #kit = null;
  #timer = null;

  /** `address` is that of `worker.js`. */
  constructor(address) {
    this.address = address;
    setInterval(() => this.#shrink(), LINGER);
  }

  /** Starts the first from `{runtime, program, snapshot}`, and gives its snapshot. Calls wait until then. */
  async start(kit, onLoaded) {
    const snapshot = await this.#add(kit, onLoaded);
    this.#kit = { runtime: kit.runtime, snapshot };
    this.#dispatch();
    return snapshot;
  }

  /** `{status, answer, changes}`, about this `folder`: `{revision, first, files}`, and the `next` revision if it changes. */
  ask(job, body, folder, signal) {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const call = { job, body, folder, resolve };
      signal?.addEventListener("abort", () => {
        reject(signal.reason);
        this.#drop(call);
      });
      this.#queue.push(call);
      this.#dispatch();
    });
  }

  #drop(call) {
    this.#queue = this.#queue.filter((each) => each !== call);
    setTimeout(() => this.#all.filter((python) => python.call === call).forEach((python) => this.#end(python)), GRACE);
  }

  #add(kit, onLoaded) {
    return new Promise((resolve, reject) => {
      const python = { worker: new Worker(this.address, { type: "module" }), ready: false, call: null };
      const fail = (error) => {
        python.call?.resolve(faultReply(error));
        reject(new Error(error));
        this.#end(python);
      };
      python.worker.onerror = (event) => fail(event.message ?? event.type);
      python.worker.onmessage = ({ data: { loaded, snapshot, reply, fault } }) => {
        if (loaded) return onLoaded?.();
        if (fault !== undefined) return fail(fault);
        if (snapshot) resolve(snapshot);
        if (reply && Object.keys(reply.changes).length) python.revision = python.call.folder.next;
        python.call?.resolve(reply);
        Object.assign(python, { ready: true, call: null });
        clearTimeout(this.#timer);
        this.#timer = null;
        this.#dispatch();
      };
      python.worker.postMessage(kit);
      this.#all.push(python);
    });
  }

  #end(python) {
    python.worker.terminate();
    this.#all = this.#all.filter((each) => each !== python);
    this.#dispatch();
  }

  get #idle() {
    return this.#all.filter((python) => python.ready && !python.call);
  }

  #dispatch() {
    if (!this.#kit) return;
    for (const python of this.#idle.slice(0, this.#queue.length)) {
      const { job, body, folder } = (python.call = this.#queue.shift());
      const game = python.revision !== folder.revision && { first: folder.first, files: folder.files };
      python.revision = folder.revision;
      python.worker.postMessage({ game, job, body: JSON.stringify(body) });
    }
    if (!this.#idle.length) this.#timer ??= setTimeout(() => this.#grow(), PATIENCE);
  }

  /** A phone has little memory to spare. */
  #shrink() {
    for (const python of this.#idle.slice(MOST_IDLE)) this.#end(python);
  }

  #grow() {
    this.#timer = null;
    if (this.#all.length >= MOST || this.#all.some((python) => !python.call)) return;
    this.#add(this.#kit).catch(({ message }) => {
      // The browser has no room for another, and trying again at once would never end.
      clearTimeout(this.#timer);
      this.#timer = null;
      if (!this.#all.length) for (const call of this.#queue.splice(0)) call.resolve(faultReply(message));
    });
  }
}
