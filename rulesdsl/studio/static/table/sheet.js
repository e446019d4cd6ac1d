// The form of one character's sheet: to add them, to correct them, to copy them or to take them out.

import { fill, h, prose } from "../dom.js";
import { captioned, plural, say } from "../messages.js";
import { chip, key, options, panel, redraw, stepper } from "./widgets.js";

const MOST_ADDED = 50;
const MOST_CHIPS = 4;

/** Without a `character`, it adds one. With `copied`, it adds more like that one. */
export function editSheet(table, character, copied = null) {
  const { sheets } = table.party;
  const model = character ?? copied;
  let sheet = sheets.find((each) => each.name === model?.sheet) ?? sheets[0];
  let [values, count, complaint] = [new Map(Object.entries(model?.fields ?? {})), 1, ""];
  const valueOf = (field) => values.get(field.name) ?? field.default;
  const title = character?.name ?? (copied ? say("More like {name}", { name: copied.name }) : say("Add a character"));
  const { form, close } = panel(title, submit);
  const name = h("input", { value: model?.name ?? "", autocomplete: "off", spellcheck: false, "data-key": "name" });
  const body = h("div.fields");
  const after = (change) => (value) => {
    change(value);
    redraw(body, draw);
  };

  async function send(change, fields) {
    const complain = after((message) => (complaint = message));
    if (await table.change(change, fields, complain)) close();
  }

  function submit() {
    const was = (field) => (character ? character.fields[field.name] : field.default);
    const changed = sheet.fields.filter((field) => valueOf(field) !== was(field));
    const fields = Object.fromEntries(changed.map((field) => [field.name, valueOf(field)]));
    if (character) send("correct", { name: character.name, called: name.value, fields });
    else send("add", { name: name.value, count, sheet: sheet.name, after: copied?.name, fields });
  }

  function input(field) {
    const [value, change] = [valueOf(field), after((value) => values.set(field.name, value))];
    const control = { ...field, label: field.group ? captioned(field.group, field.label) : field.label };
    if (field.kind === "flag")
      return chip(`flag ${field.name}`, value, () => change(!value), field.label, {
        className: "chip tick",
        title: field.description,
      });
    const widget =
      field.kind === "number"
        ? stepper(control, value, change)
        : options(control, value, change, field.group ? 0 : MOST_CHIPS);
    return h(`div.input.${field.kind}`, { title: field.description }, h("small", {}, field.label), widget);
  }

  function group([label, fields]) {
    const ofKind = (isFlag) => fields.filter((each) => (each.kind === "flag") === isFlag).map(input);
    return h(
      "fieldset",
      {},
      label && h("legend", {}, label),
      h("div.chips", {}, ofKind(true)),
      h("div.numbers", {}, ofKind(false)),
    );
  }

  /** A copy of someone who is wounded is seldom meant to be. */
  function unhurt() {
    const played = sheet.fields.filter((field) => field.played && valueOf(field) !== field.default);
    const reset = after(() => played.forEach((field) => values.delete(field.name)));
    return played.length > 0 && key("reset", reset, say("Reset what the rules change"));
  }

  function actions() {
    if (!character) {
      const many = stepper(
        { name: "copies", label: say("How many"), low: 1, high: MOST_ADDED },
        count,
        after((it) => (count = it)),
      );
      const add = h(
        "button.primary",
        { "data-key": "submit" },
        plural("Add {count} character", "Add {count} characters", count),
      );
      return [many, add];
    }
    const copy = () => {
      close();
      editSheet(table, null, character);
    };
    return [
      key("remove", () => send("remove", { name: character.name }), say("Remove"), { className: "quiet danger" }),
      key("copy", copy, say("Copy…")),
      h("button.primary", { "data-key": "submit" }, say("Save")),
    ];
  }

  function draw() {
    const choices = sheets.map((each) => [each.name, each.label, ""]);
    const change = after((chosen) => ([sheet, values] = [sheets.find((each) => each.name === chosen), new Map()]));
    const statuses = character?.flags.filter((each) => each.status) ?? [];
    fill(
      body,
      !model && sheets.length > 1 && options({ name: "sheet", label: say("Sheet"), choices }, sheet.name, change),
      statuses.map(({ label, description }) => h("p", {}, h("span.flag.status", {}, label), " ", description)),
      copied && unhurt(),
      [...Map.groupBy(sheet.fields, (each) => each.group)].map(group),
      h(
        "div.foot",
        {},
        complaint && h("p.trouble", { role: "alert" }, prose(complaint)),
        h("div.actions", {}, actions()),
      ),
    );
  }

  draw();
  fill(form, h("label.stacked", {}, say("Name"), name), body);
  if (!model) name.focus();
}
