// Starts the studio in a shared file: its calls go to Python in workers, on a folder that the browser keeps.

import { byId } from "../dom.js";
import { connect } from "../server.js";
import { Folder, isParty } from "./folder.js";
import { Keeping } from "./keeping.js";
import { Pythons } from "./pythons.js";
import { Rulebook } from "./rulebook.js";
import { NotStarted, startPython } from "./runtime.js";

/** `file` is what boot.js gives: the blocks and texts that the HTML file holds, and the page's Trusted Types policy. */
export async function start(file) {
  const folder = new Folder(JSON.parse(await file.block("game").text()));
  const script = `data:text/javascript,${encodeURIComponent(file.texts["shared/worker.js"])}`;
  const pythons = new Pythons(file.trusted.createScriptURL(script));
  const rulebook = new Rulebook(file.trusted);
  const running = keepTrying(pythons, file, rulebook);

  // A question that can be dropped shows its own progress.
  connect((job, body, signal) => {
    const reply = folder.ask(pythons, job, body, signal);
    return signal ? reply : showingWait(reply);
  });
  // Before the studio listens, which takes every file that is dropped for one of tables.
  addEventListener("drop", (event) => keeping.takeDropped(event), { capture: true });
  const studio = await import("../main.js");
  const keeping = new Keeping(folder, studio, file);
  byId("read").onclick = () => studio.documents.current && rulebook.open(studio.documents.buffer);
  byId("to-table").classList.toggle("primary", Object.keys(folder.game.files).some(isParty));
  await keeping.recall();
  await running;
  await studio.started;
  rulebook.showReady();
}

let awaited = 0;

/** A Python compiles each part of the program when it first needs it, so a tap on a phone may take seconds. */
async function showingWait(reply) {
  byId("keeping").classList.toggle("waiting", ++awaited > 0);
  try {
    return await reply;
  } finally {
    byId("keeping").classList.toggle("waiting", --awaited > 0);
  }
}

async function keepTrying(pythons, file, rulebook) {
  for (;;) {
    try {
      return await startPython(pythons, file, (...stage) => rulebook.showStage(...stage));
    } catch (error) {
      if (!(error instanceof NotStarted)) throw error;
      await rulebook.showFailure(error.message);
    }
  }
}
