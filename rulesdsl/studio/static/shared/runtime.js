// Gets Pyodide, from the file itself or from its one address, and starts the first Python with it.

import { byId } from "../dom.js";
import { say } from "../messages.js";
import { Store } from "../storage.js";

/** Milliseconds: writing 40 MB would hold up the first odds. */
const KEEP_AFTER = 1000;

/** Its message is for the user. */
export class NotStarted extends Error {}

async function fetched(address, integrity) {
  const options = { credentials: "omit", referrerPolicy: "no-referrer" };
  const host = new URL(address).host;
  try {
    const response = await fetch(address, { ...options, integrity });
    if (response.ok) return await response.blob();
  } catch {
    // A browser gives one error for a file that fails its hash and for no network, so this tells them apart.
    const found = await fetch(address, { ...options, method: "HEAD" }).catch(() => null);
    if (found?.ok) {
      throw new NotStarted(
        say(
          "What came from {host} is not the Python that this page expects, so it was not run. " +
            "Try again, on another network if you can. The rulebook below needs none.",
          { host },
        ),
      );
    }
  }
  throw new NotStarted(
    say(
      "Python could not be fetched from {host}, so nothing can be rolled or edited. Connect to the internet and " +
        "try again, or ask for a page made with `rulesdsl share --runtime`, which needs no network.",
      { host },
    ),
  );
}

/** `onStage(words, from, to)` is told what is under way, and the shares of the whole at which it starts and ends. */
export async function startPython(pythons, { block, inflated }, onStage) {
  const { address, hashes, build } = JSON.parse(await block("runtime").text());
  const names = Object.keys(hashes);
  const isInside = Boolean(byId(names[0]));
  const starting = say("Starting Python. You can read the rules meanwhile.");
  onStage(isInside ? starting : say("Fetching Python. You can read the rules meanwhile."), 0, isInside ? 0.1 : 0.3);
  const read = (name) => (isInside ? inflated(name).blob() : fetched(address + name, hashes[name]));
  // A snapshot saves most of the start. One is kept, for whichever pages have the same build: it holds no game.
  const store = new Store("python", () => {});
  const [kept, ...files] = await Promise.all([store.get("snapshot"), ...names.map(read)]);
  const runtime = Object.fromEntries(names.map((name, at) => [name, files[at]]));

  onStage(starting, isInside ? 0.1 : 0.3, 0.7);
  const start = (snapshot) =>
    pythons.start({ runtime, program: block("program"), snapshot }, () => onStage(starting, 0.7, 1));
  if (kept?.build === build && (await start(kept.snapshot).catch(() => null))) return;
  try {
    const snapshot = await start(null);
    setTimeout(() => store.write("snapshot", { build, snapshot }), KEEP_AFTER);
  } catch ({ message: error }) {
    throw new NotStarted(
      say(
        "Python could not start in this browser: `{error}`. Close other tabs and try again, " +
          "or open the file in a recent Chrome, Edge, Firefox or Safari.",
        { error },
      ),
    );
  }
}
