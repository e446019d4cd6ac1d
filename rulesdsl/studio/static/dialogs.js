// Questions that wait for an answer, and short notices that don't.

import { byId, fill, h, prose } from "./dom.js";
import { say } from "./messages.js";
import { isShared } from "./server.js";

let fading;

export function toast(message, seconds = 3) {
  fill(byId("toast"), prose(message));
  clearTimeout(fading);
  fading = setTimeout(() => fill(byId("toast")), seconds * 1000);
}

/** Gives the key of the button that was pressed, or "" for Cancel and Escape. The last button is the suggested one. */
export function choose(title, body, buttons) {
  const keys = Object.keys(buttons);
  const dialog = h("dialog", { "aria-label": title });
  const row = keys.map((value) => h(value === keys.at(-1) ? "button.primary" : "button", { value }, buttons[value]));
  const cancel = h(
    "button.quiet",
    { type: "button", onclick: () => dialog.close("") },
    keys.length ? say("Cancel") : say("Close"),
  );
  dialog.append(h("form", { method: "dialog" }, h("h2", {}, title), body, h("div.actions", {}, cancel, row)));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
}

export const tell = (title, message, buttons = {}) => choose(title, h("p", {}, prose(message)), buttons);

/** A file's name with its ending, or "" if the user gave up. */
export async function askName(suggested, folder, complaint) {
  const input = h("input", { value: suggested, required: true, spellcheck: false, autofocus: true });
  const body = [
    complaint && h("p.trouble", { role: "alert" }, prose(complaint)),
    h("label.stacked", {}, say("File name"), input),
    h("p.aside", {}, isShared ? say("Kept in this browser.") : say("In {folder}", { folder })),
  ];
  const answer = choose(say("Save as a new file"), body, { save: say("Save") });
  input.setSelectionRange(0, suggested.replace(/\.\w+$/, "").length);
  const name = (await answer) && input.value.trim();
  if (!name || /\.(rules|md)$/i.test(name)) return name;
  return name + (/\.md$/i.test(suggested) ? ".md" : ".rules");
}
