// Files that leave a shared page: one of the user's, or the page itself with other files in it.

import { newId } from "../doc.js";
import { h } from "../dom.js";
import { textInBase64 } from "./folder.js";

const SLOT = "the rulebook's place";

export function download(path, content, type = "application/octet-stream") {
  const href = URL.createObjectURL(new Blob([content], { type }));
  h("a", { href, download: path.split("/").pop() }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** `pristine` is the page before any script touched it, `game` is as `Folder` takes it, and `book` is Python's. */
export function pageWith(pristine, game, book) {
  const page = pristine.cloneNode(true);
  page.querySelector("#game").firstChild.data = textInBase64(JSON.stringify({ ...game, key: newId() }));
  page.querySelector("title").textContent = book.title ?? game.name;
  page.querySelector("#rulebook").replaceChildren(new Comment(SLOT));
  const style = document.getElementById("rulebook").shadowRoot.querySelector("style").outerHTML;
  const shadow = `<template shadowrootmode="open">${style}<article>${book.markup ?? ""}</article></template>`;
  return `<!doctype html>\n${page.outerHTML.replace(`<!--${SLOT}-->`, () => shadow)}`;
}
