// Joins the parts of the page, and opens it where the user left off.

import { Bench } from "./bench.js";
import { Checks } from "./checks.js";
import { tell, toast } from "./dialogs.js";
import { sameFile } from "./doc.js";
import { Documents } from "./documents.js";
import { byId, once } from "./dom.js";
import { Editor } from "./editor.js";
import { drawHeader } from "./header.js";
import { drawLibrary, setUpLibrary, tuckLibrary } from "./library.js";
import { Memory } from "./memory.js";
import { say } from "./messages.js";
import { Pasting } from "./pasting.js";
import { Saver } from "./saving.js";
import { isShared, Refusal, request } from "./server.js";
import { Table } from "./table/table.js";
import { setUpTheme } from "./theme.js";

const buffer = () => documents.buffer;
const save = (doc) => saver.save(doc);

const editor = new Editor(byId("editor"), { onEdit: edited, buffer });
export const documents = new Documents(editor, { onShow: shown, onChange: changed, onClose: closed });
const saver = new Saver(documents, editor);
const bench = new Bench(editor, {
  buffer,
  go,
  recheck: () => checks.check(),
  onChoose: () => memory.keepChoices(documents.current),
});
const checks = new Checks(editor, documents, bench, { go, save, play: (witness) => bench.play(witness) });
const pasting = new Pasting(editor, { buffer, current: () => documents.current, roll: (rule) => bench.rollRule(rule) });
export const table = new Table(documents, { open, go, save });
let library = null;
let memory = null;

function draw() {
  if (documents.current) drawHeader(documents.current);
  drawLibrary(library, documents, { open, fork, discard });
  dispatchEvent(new Event("documents"));
}

function shown() {
  pasting.withdraw();
  memory.noteShown(documents.current);
  bench.show(memory.choicesOf(documents.current));
  checks.outdate(true);
  draw();
}

function edited(doc) {
  pasting.withdraw();
  Object.assign(doc, doc.bases?.get(doc.text));
  memory.keep(doc);
  checks.outdate();
  draw();
}

/** Its path or its standing on disk may be new, and the current document may extend it. */
function changed(doc) {
  if (documents.all.includes(doc)) memory.keep(doc);
  if (!documents.current) return;
  memory.noteShown(documents.current);
  checks.check();
  draw();
}

function closed(doc) {
  memory.forget(doc);
  changed(doc);
}

/** Runs something that the server may refuse, and says so if it does. */
async function attempt(title, action) {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (!error.isInBanner) await tell(title, error.message);
  }
}

export function open(file) {
  tuckLibrary();
  return attempt(say("The file was not opened"), async () => {
    await documents.open(file);
    editor.focus();
  });
}

async function go(place) {
  if (!place.here) await open(place.document);
  if (place.here || sameFile(documents.current, place.document)) editor.reveal(place);
}

/** A fork extends what is on disk or on the shelf, so its parent is saved first. */
async function fork({ path, bundled }) {
  tuckLibrary();
  let doc = documents.find({ path, bundled });
  if (doc?.bundled && doc.isEdited) {
    const told = say("A fork of `{file}` extends the one on the shelf, without your edits.", { file: path });
    const choice = await tell(say("You have edited this ruleset"), told, {
      original: say("Fork the original"),
      copy: say("Save a copy and fork it"),
    });
    if (!choice) return;
    if (choice === "original") doc = null;
  }
  if (doc && (doc.isDraft || doc.isUnsaved) && !(await save(doc))) return;
  await attempt(say("The fork was not started"), () => documents.start(doc ?? { path, bundled }));
}

/** Closes a draft, or goes back to a file as it is stored. */
async function discard(file) {
  const doc = documents.find(file);
  const told = say("What is not saved of `{file}` will be lost.", { file: doc.name });
  if (doc.isUnsaved && !(await tell(say("Discard this text?"), told, { discard: say("Discard") }))) return;
  documents.close(doc);
  const isStored = !doc.isDraft && doc.onDisk !== "gone";
  if (doc === documents.current) await showAny([isStored && file, documents.all.at(-1), library.first]);
}

/** Shows the first of these that can be opened, or else a new game. */
async function showAny(files) {
  for (const file of files.filter(Boolean)) {
    try {
      return await documents.open(file);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      toast(error.message, 10);
    }
  }
  await attempt(say("The file was not started"), () => documents.start());
}

async function resume() {
  const records = await memory.recover();
  const last = memory.lastShown(!library.named);
  // A draft that was never touched is worth keeping only while it is in sight.
  const isIdle = (record) => record.version === null && record.text === record.saved && record.id !== last?.id;
  records.filter(isIdle).forEach((record) => memory.forget(record));
  const docs = records.filter((record) => !isIdle(record)).map((record) => documents.add(record));
  documents.setFiles(library.files);
  draw();
  const unsaved = docs.filter((doc) => doc.isEdited).map((doc) => `\`${doc.name}\``);
  if (unsaved.length) toast(say("Your unsaved text is back: {files}.", { files: unsaved.join(", ") }), 8);
  const isThere = last && (last.bundled || library.files.includes(last.path));
  const others = library.files.slice(1, 5).map((path) => ({ path, bundled: false }));
  await showAny([docs.find((doc) => doc.id === last?.id), isThere && last, library.first, ...others]);
}

/** Files may have changed while the user was in another program: the open ones, their parents, or the list. */
async function catchUp() {
  const listed = await request("library");
  if (library && listed.key !== library.key) return leaveFolder();
  library = listed;
  saver.folder = library.folder;
  const isFirst = !memory;
  if (isFirst) {
    memory = new Memory(library.key);
    await resume();
    table.resume(library);
  }
  documents.setFiles(library.files);
  draw();
  await documents.follow();
  if (documents.current && !isFirst) changed(documents.current);
}

/** These files were replaced or removed at the user's word, so what the editor had of them goes. */
export async function reopen(paths) {
  const { current } = documents;
  for (const doc of documents.all.filter((doc) => !doc.bundled && paths.includes(doc.path))) documents.close(doc);
  await catchUp();
  if (documents.all.includes(current)) return;
  await showAny([library.files.includes(current.path) && current, documents.all.at(-1), library.first]);
}

/** The address is now that of a studio on other files. Unsaved texts wait for a studio on their own folder. */
function leaveFolder() {
  removeEventListener("beforeunload", warnOfLoss);
  location.reload();
}

function warnOfLoss(event) {
  if (documents.all.some((doc) => doc.isUnsaved)) event.preventDefault();
}

function shortcut(event) {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey) return;
  const action = { s: () => save(documents.current), enter: () => bench.roll() }[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  if (documents.current && !document.querySelector("dialog")) action();
}

setUpTheme();
setUpLibrary();
byId("save").onclick = () => documents.current && save(documents.current);
byId("fork").onclick = once(() => documents.current && fork(documents.current));
byId("new").onclick = once(() => {
  tuckLibrary();
  if (memory) attempt(say("The file was not started"), () => documents.start());
});
addEventListener("keydown", shortcut);
if (!isShared) addEventListener("beforeunload", warnOfLoss);
for (const event of ["focus", "hashchange"])
  addEventListener(event, () => attempt(say("The files were not listed"), catchUp));
/** Ends once a document is shown. */
export const started = attempt(say("The files were not listed"), catchUp);
