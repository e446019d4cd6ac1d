// The lists of the user's files and drafts, and the shelf of bundled rulesets.

import { byId, fill, h, once, spoken } from "./dom.js";
import { say } from "./messages.js";
import { isShared } from "./server.js";

const panel = byId("library");
const toggle = byId("toggle-library");
/** As in page.css: with less room, the library lies over the editor. */
const roomy = matchMedia("(min-width: 1400px)");

function showLibrary(shown) {
  panel.hidden = !shown;
  toggle.setAttribute("aria-expanded", shown);
}

export function tuckLibrary() {
  if (!roomy.matches) showLibrary(false);
}

export function setUpLibrary() {
  showLibrary(roomy.matches);
  roomy.onchange = () => showLibrary(roomy.matches);
  toggle.onclick = () => {
    showLibrary(panel.hidden);
    panel.querySelector("[aria-current=true]")?.focus();
  };
  panel.onkeydown = (event) => {
    if (event.key !== "Escape") return;
    tuckLibrary();
    toggle.focus();
  };
  document.addEventListener("pointerdown", ({ target }) => {
    if (!panel.contains(target) && !toggle.contains(target)) tuckLibrary();
  });
}

let drawn = "";

export function drawLibrary({ folder, files, shelf, complete }, documents, { open, fork, discard }) {
  const marks = (file) => {
    const doc = documents.find(file);
    return { ...file, current: doc === documents.current, unsaved: Boolean(doc?.isUnsaved) };
  };
  const paths = (docs) => docs.map((doc) => doc.path);
  const own = (names) => [...new Set(names)].map((path) => marks({ path, bundled: false }));
  const lists = {
    files: own([...files, ...paths(documents.all.filter((doc) => doc.version))]),
    drafts: own(paths(documents.all.filter((doc) => doc.isDraft))),
    shelf: shelf.map(({ name, description }) => marks({ path: name, bundled: true, description })),
  };
  // This runs at each keystroke, and drawing again would take the focus off a button.
  const wanted = JSON.stringify([lists, complete]);
  if (wanted === drawn) return;
  drawn = wanted;

  const entry = (file) =>
    h(
      "button.entry",
      { "aria-current": file.current, title: file.description || file.path, onclick: () => open(file) },
      h(
        "b",
        {},
        file.bundled ? spoken(file.path) : file.path,
        file.unsaved && h("span.dot", { role: "img", "aria-label": say("unsaved") }),
      ),
      file.description && h("small", {}, file.description),
    );
  const action = (text, label, run) =>
    h("button.small", { "aria-label": label, title: label, onclick: once(run) }, text);
  for (const [id, list] of Object.entries(lists)) {
    const actions = (file) => [
      id === "drafts" && action(say("Close"), say("Close {file}", { file: file.path }), () => discard(file)),
      id !== "drafts" &&
        file.unsaved &&
        action(say("Discard"), say("Discard the changes to {file}", { file: file.path }), () => discard(file)),
      id === "shelf" && action(say("Fork"), say("Fork {file}", { file: file.path }), () => fork(file)),
    ];
    const items = list.map((file) => h("li", {}, entry(file), h("span.entry-actions", {}, actions(file))));
    fill(byId(id), items);
  }
  byId("unsaved").hidden = !lists.drafts.length;
  let remark = say("In the folder “{folder}”.", { folder });
  if (!lists.files.length) remark = say("None yet in the folder “{folder}”.", { folder });
  if (isShared) remark = lists.files.length ? say("Kept in this browser.") : say("None yet in this browser.");
  if (!complete) remark = say("The folder “{folder}” is too large to list whole. Open a smaller one.", { folder });
  fill(byId("folder"), remark);
}
