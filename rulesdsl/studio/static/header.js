// The name of the document that is shown, and whether it is safe.

import { byId, fill, prose } from "./dom.js";
import { say } from "./messages.js";
import { isShared } from "./server.js";

function stateOf(doc) {
  if (doc.bundled) return doc.isEdited ? say("Edited: save a copy to keep it") : say("From the shelf");
  if (doc.isDraft) return doc.isEdited ? say("Unsaved changes") : say("Not saved yet");
  if (doc.onDisk === "gone") return say("No longer on disk");
  if (doc.onDisk === "unreadable") return say("Can’t be read from disk");
  if (doc.isEdited) return say("Unsaved changes");
  if (doc.onDisk === "changed") return say("Changed on disk");
  return isShared ? say("Saved in this browser") : say("Saved");
}

function noticeOf(doc) {
  if (doc.bundled && doc.isEdited) {
    return say(
      "Forks extend the ruleset on the shelf, without these edits. To build on them, save a copy and fork that.",
    );
  }
  return {
    changed: say("This file has also changed on disk. Saving will show both versions, and ask which to keep."),
    gone: say("This file was moved, renamed or deleted. Its text is still here: save it to keep it."),
    unreadable: say("This file can no longer be read. Its text is still here: save a copy to keep it."),
  }[doc.onDisk];
}

export function drawHeader(doc) {
  const [unsaved, notice] = [doc.isUnsaved, noticeOf(doc) ?? ""];
  document.title = `${unsaved ? "• " : ""}${doc.name} – ${say("rulesdsl studio")}`;
  fill(byId("name"), doc.name);
  fill(byId("state"), stateOf(doc));
  fill(byId("save"), doc.bundled ? say("Save a copy") : say("Save"));
  byId("state").classList.toggle("unsaved", unsaved);
  byId("save").classList.toggle("primary", unsaved || doc.isDraft);
  if (byId("notice").textContent !== notice) fill(byId("notice"), prose(notice));
  byId("notice").hidden = !notice;
}
