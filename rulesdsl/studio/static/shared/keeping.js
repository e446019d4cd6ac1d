// Says where a shared page's work is kept, and lets the user take it out, bring files in, and start again.

import { choose, tell, toast } from "../dialogs.js";
import { byId, fill, h, prose } from "../dom.js";
import { language, listing, plural, say } from "../messages.js";
import { Lane, request, Refusal } from "../server.js";
import { download, pageWith } from "./copies.js";
import { fromBase64, isParty, toBase64 } from "./folder.js";
import { carriedOver, freeName, keptTexts, onlyHere, workIn } from "./work.js";

const MOST_BYTES = 2 ** 20;

const named = (paths) => listing(paths.map((path) => `\`${path}\``));
const button = (kind, words, onclick, label) => h(kind, { type: "button", onclick, "aria-label": label }, words);

export class Keeping {
  #list = h("ul");
  /** Unsaved texts as the browser has them, until Python has started and the studio has opened them. */
  #left = [];
  #others = [];

  /** `studio` is the module main.js, and `file` is what boot.js gives. */
  constructor(folder, studio, file) {
    Object.assign(this, { folder, studio, file });
    folder.onChange = () => this.#draw();
    let waiting;
    addEventListener("documents", () => {
      clearTimeout(waiting);
      waiting = setTimeout(folder.onChange, 200);
    });
    addEventListener("beforeunload", (event) => {
      if (onlyHere(folder.record, this.#files).length) event.preventDefault();
    });
    byId("work").onclick = byId("rescue").onclick = () => this.#show();
  }

  async recall() {
    // The record is there from the first visit, so that another version can find the unsaved texts under its key.
    await this.folder.update(({ revision }) => !revision && {});
    this.#left = await keptTexts(this.folder.game.key);
    const withWork = async (other) => ({ ...other, work: workIn(other, edited(await keptTexts(other.key))).files });
    this.#others = await Promise.all((await this.folder.otherVersions()).map(withWork));
    this.#draw();
    const [latest] = this.#offers.filter(({ key }) => !this.folder.record.seen.includes(key));
    if (latest) this.#offer(latest);
  }

  get #isRunning() {
    return Boolean(this.studio.documents.current);
  }

  get #texts() {
    if (!this.#isRunning) return edited(this.#left);
    return this.studio.documents.all.filter((doc) => doc.isUnsaved).map((doc) => doc.record);
  }

  get #files() {
    return workIn(this.folder.record, this.#texts).files;
  }

  get #offers() {
    return this.#others.filter((other) => Object.keys(carriedOver(other, other.work, this.#files)).length);
  }

  #draw() {
    const [files, { lasts, record }] = [this.#files, this.folder];
    const risked = onlyHere(record, files);
    const words = risked.length
      ? plural("{count} file is only in this browser.", "{count} files are only in this browser.", risked.length)
      : say("Changes are kept in this browser.");
    fill(byId("kept"), lasts ? words : say("This browser keeps nothing: download your work before you close it."));
    byId("kept").classList.toggle("at-risk", risked.length > 0 || !lasts);
    if (this.#list.isConnected) this.#drawList(files, risked);
  }

  #drawList(files, risked) {
    const { base } = this.folder.record;
    const row = (path) => {
      const isShared = files[path] === base[path];
      const state = isShared ? say("As it was shared") : say("You have a copy");
      const note = risked.includes(path) ? h("small.at-risk", {}, say("Only in this browser")) : h("small", {}, state);
      const isStored = path in this.folder.record.files;
      const [words, label] =
        path in base ? [say("Restore"), say("Restore {path}", { path })] : [say("Remove"), say("Remove {path}", { path })];
      return h(
        "li",
        {},
        h("span", {}, h("b", { translate: false }, path), note),
        !isShared && isStored && this.#isRunning && button("button.small.quiet", words, () => this.#takeBack(path, risked), label),
        button("button.small", say("Download"), () => this.#download(path), say("Download {path}", { path })),
      );
    };
    const offer = (other) =>
      h("li", {}, h("span", {}, this.#about(other)), button("button.small", say("Bring it in"), () => this.#bring(other)));
    fill(this.#list, Object.keys(files).map(row), this.#isRunning && this.#offers.map(offer));
  }

  async #show() {
    const picker = h("input", { type: "file", multiple: true, hidden: true });
    picker.onchange = () => this.#openFiles([...picker.files]);
    const where = say(
      "What you change here is kept in this browser, on this device: not in the file that you opened, and on no " +
        "server. It is lost if the browser’s data is cleared or a private window is closed, and may be if the file " +
        "is moved. Download what you want to keep or send.",
    );
    const actions = [
      button("button.primary", say("Save a copy of this page"), (event) => this.#savePage(event.target)),
      button("button", say("Open files…"), () => picker.click()),
    ];
    const licences = h("details", {}, h("summary", {}, say("Licences")), h("pre", {}, this.file.texts.licences));
    const body = [h("p", {}, where), this.#isRunning && h("div.actions", {}, actions), this.#list, picker, licences];
    choose(say("Your work"), h("div.work", {}, body), {});
    this.#draw();
  }

  #close() {
    this.#list.closest("dialog")?.close();
  }

  #noteCopies(files) {
    return this.folder.update(({ copies }) => ({ copies: { ...copies, ...files } }));
  }

  #download(path) {
    const data = this.#files[path];
    download(path, fromBase64(data));
    return this.#noteCopies({ [path]: data });
  }

  /** It opens on the text that is shown, and holds the unsaved ones as files. */
  async #savePage(pressed) {
    const { current, buffer } = this.studio.documents;
    const texts = current.isDraft && !current.isUnsaved ? [...this.#texts, current.record] : this.#texts;
    const { files, paths } = workIn(this.folder.record, texts);
    const first = paths[current.id] ? { path: paths[current.id], bundled: false } : current;
    Object.assign(pressed, { disabled: true, textContent: say("Writing the rulebook…") });
    const book = await new Lane("book").ask(buffer);
    // An edited ruleset of the shelf becomes a file, and the parties that play it go on with that one.
    const copied = Object.fromEntries(texts.filter(({ bundled }) => bundled).map(({ id, path }) => [path, paths[id]]));
    const { parties } = await request("relink", { copied });
    const shown = { path: first.path, bundled: first.bundled };
    const seen = [this.folder.game.key, ...this.folder.record.seen];
    const game = { name: this.folder.game.name, first: shown, files: { ...files, ...parties }, seen };
    const name = first.path.replace(/\.(rules|md)$/i, "") + ".html";
    download(name, pageWith(this.file.pristine, game, book), "text/html");
    await this.#noteCopies(files);
    this.#close();
    toast(say("`{name}` is in your downloads, with your changes in it.", { name: name.split("/").pop() }), 6);
  }

  async #takeBack(path, risked) {
    const told = say("What you did to `{path}` was never downloaded, and will be lost.", { path });
    if (risked.includes(path) && !(await tell(say("Lose this work?"), told, { lose: say("Lose it") }))) return;
    await this.folder.put({ [path]: this.folder.record.base[path] ?? null });
    await this.studio.reopen([path]);
  }

  takeDropped(event) {
    const files = [...event.dataTransfer.files];
    if (!this.#isRunning || !files.some(({ name }) => /\.(rules|toml)$/i.test(name))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    this.#openFiles(files);
  }

  async #openFiles(chosen) {
    this.#close();
    const paths = [];
    // Rules come first, so that a party finds its own.
    for (const file of chosen.sort((one, other) => isParty(one.name) - isParty(other.name))) {
      try {
        paths.push(await this.#admit(file));
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        await tell(say("The file was not opened"), error.message);
      }
    }
    if (paths.some(Boolean)) await this.#turnTo(paths.filter(Boolean));
  }

  /** Its path here, or null if the user gave up. */
  async #admit(file) {
    const { name } = file;
    const refuse = (message) => Promise.reject(new Refusal(400, { message }));
    if (file.size > MOST_BYTES) return refuse(say("`{name}` is larger than the limit of 1 MiB.", { name }));
    const content = await file.arrayBuffer().catch(() => refuse(say("`{name}` could not be read.", { name })));
    let { path, data } = await request("admit", { name, data: toBase64(new Uint8Array(content)) });
    const files = this.#files;
    if (files[path] === data && this.folder.record.files[path] === data) return path;
    if (path in files) {
      const told = onlyHere(this.folder.record, files).includes(path)
        ? say("There is already a `{path}` here, with work that was never downloaded. Replacing it loses that.", { path })
        : say("There is already a different `{path}` here.", { path });
      const choice = await tell(say("Replace this file?"), told, { replace: say("Replace"), both: say("Keep both") });
      if (!choice) return null;
      if (choice === "both") path = freeName(path, files);
    }
    await this.folder.put({ [path]: data }, true);
    await this.studio.reopen([path]);
    return path;
  }

  async #turnTo(paths) {
    const [rules, party] = [paths.findLast((path) => !isParty(path)), paths.findLast(isParty)];
    if (rules) await this.studio.open({ path: rules, bundled: false });
    if (party) await this.studio.table.show(party);
    else if (this.studio.table.shown) this.studio.table.leave();
    toast(say("Opened {files}.", { files: named(paths) }), 6);
  }

  #about({ time, work, ...other }) {
    const date = new Date(time).toLocaleDateString(language, { dateStyle: "long" });
    const files = named(Object.keys(work).filter((path) => work[path] !== other.base[path]));
    return prose(say("This browser has your work of {date} on another version of this game: {files}.", { date, files }));
  }

  #offer(other) {
    const actions = [
      button("button.small.quiet", say("Not now"), () => this.#settle()),
      button("button.small.primary", say("Bring it in"), () => this.#bring(other)),
    ];
    fill(byId("earlier"), h("p", {}, this.#about(other)), h("div.actions", {}, actions));
    byId("earlier").hidden = false;
  }

  #settle() {
    byId("earlier").hidden = true;
    return this.folder.update(() => ({ seen: this.#others.map(({ key }) => key) }));
  }

  async #bring(other) {
    this.#close();
    const changes = carriedOver(other, other.work, this.#files);
    const paths = Object.keys(changes);
    await this.folder.put(changes);
    await this.#settle();
    await this.studio.reopen(paths);
    const beside = paths.filter((path) => !(path in other.work));
    if (!beside.length) return toast(say("Brought in {files}.", { files: named(paths) }), 6);
    const told = say(
      "Where this version and your work both changed a file, yours now stands beside it: {files}.",
      { files: named(beside) },
    );
    await tell(say("Your work was brought in"), told);
  }
}

const edited = (records) => records.filter(({ text, saved }) => text !== saved);
