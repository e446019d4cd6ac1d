// What a user has made in a shared page: the folder's files with the editor's unsaved texts over them.

import { textsIn } from "../memory.js";
import { say } from "../messages.js";
import { Store } from "../storage.js";
import { isVisible, textInBase64 } from "./folder.js";

/** `name`, or else `name_2` and so on. */
export function freeName(name, files) {
  const taken = Object.keys(files).map((path) => path.toLowerCase());
  let [path, number] = [name, 1];
  while (taken.includes(path.toLowerCase())) path = name.replace(/\.\w+$/, `_${++number}$&`);
  return path;
}

/** The records of the documents that the page with this key has left unsaved. */
export const keptTexts = (key) => textsIn(new Store(key, () => {}));

/** The `files` in base64 by path, and the `paths` that the unsaved texts have among them, by their documents' ids. */
export function workIn(record, texts) {
  const files = Object.fromEntries(Object.entries(record.files).filter(([path]) => isVisible(path)));
  const paths = {};
  for (const { id, path, bundled, version, text, lineEnd } of texts) {
    paths[id] = version ? path : freeName(bundled ? say("my_{file}", { file: `${path}.rules` }) : path, files);
    files[paths[id]] = textInBase64(text.replaceAll("\n", lineEnd));
  }
  return { files, paths };
}

/** The paths of the files that are nowhere but in this browser, under any name. */
export function onlyHere({ base, copies }, files) {
  const elsewhere = new Set([...Object.values(base), ...Object.values(copies)]);
  return Object.keys(files).filter((path) => !elsewhere.has(files[path]));
}

const mine = (path) => path.replace(/.*(?=\.\w+$)/, (stem) => say("{stem}_mine", { stem }));

/** What was changed in another version's `files`, as changes to these. No text of either side is written over. */
export function carriedOver({ base }, theirs, files) {
  const [here, changes] = [new Set(Object.values(files)), {}];
  for (const [path, data] of Object.entries(theirs)) {
    if (data === base[path] || here.has(data)) continue;
    const isAsItWas = !(path in files) || files[path] === base[path];
    changes[isAsItWas ? path : freeName(mine(path), { ...files, ...changes })] = data;
  }
  return changes;
}
