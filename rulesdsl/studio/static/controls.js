// A control for each input of a rule, made from the server's description of it.

import { byId, fill, h } from "./dom.js";
import { say } from "./messages.js";

/** The values of a flag or an option, as `[value, label]`. */
export function choicesOf(control) {
  if (control.kind === "flag")
    return [
      [true, say("yes")],
      [false, say("no")],
    ];
  return control.options.map((name, place) => [name, control.labels[place]]);
}

export function accepts(control, value) {
  if (control.kind === "number") return Number.isInteger(value) && control.low <= value && value <= control.high;
  return choicesOf(control).some(([each]) => each === value);
}

// Each maker gives its elements, a function that shows a value in them, and perhaps a remark to stand below.
// `change(null)` takes a value back.

function toggle(control, id, change) {
  const box = h("input", { id, type: "checkbox", role: "switch", onchange: () => change(box.checked) });
  return [[box], (value) => (box.checked = value)];
}

function menu(control, id, change) {
  const choices = [...(control.default === null ? [[null, say("not answered")]] : []), ...choicesOf(control)];
  const options = choices.map(([, label]) => h("option", {}, label));
  const select = h("select", { id, onchange: () => change(choices[select.selectedIndex][0]) }, options);
  return [[select], (value) => (select.selectedIndex = choices.findIndex(([each]) => each === value))];
}

function counter(control, id, change) {
  const { low: min, high: max } = control;
  const optional = control.default === null;
  const box = h("input", { id, type: "number", min, max, placeholder: optional ? "–" : null });
  // The box beside it takes the arrow keys, so the slider is only for a pointer.
  const slider = h("input", { type: "range", min, max, tabIndex: -1, "aria-hidden": true });
  box.style.width = `calc(${Math.max(3, `${min}`.length, `${max}`.length)}ch + 1.7rem)`;
  // The chart and the roll take the nearest value that is allowed, and say so until the box is left.
  const remark = h("small.remark", { role: "status" });
  const nearest = () => (box.value === "" ? null : Math.max(min, Math.min(max, Math.round(box.valueAsNumber))));
  let typing = false;
  slider.oninput = () => change(slider.valueAsNumber);
  box.oninput = () => {
    typing = true;
    change(nearest());
    typing = false;
  };
  box.onblur = box.onchange = () => show(shown, true);
  let shown = null;
  function show(value, settled = false) {
    const keepsText = !settled && (typing || (value === shown && document.activeElement === box));
    if (!keepsText && box.valueAsNumber !== value) box.value = value ?? "";
    const differs = value !== null && box.valueAsNumber !== value;
    box.setAttribute("aria-invalid", differs);
    const why = say("This takes a whole number from {min} to {max}, so {value} is used.", { min, max, value });
    fill(remark, differs && why);
    slider.value = value ?? min;
    shown = value;
  }
  return [[slider, box], show, remark];
}

function makerOf(control) {
  if (control.kind === "number") return counter;
  return control.kind === "flag" && control.default !== null ? toggle : menu;
}

export class Controls {
  #drawn = "";
  #rows = [];

  constructor(onChange) {
    this.onChange = onChange;
  }

  /**
   * Elements are kept while the inputs stay the same, so that an edit or an answer never takes the focus.
   * `controls` is null when there is no rule.
   */
  draw(controls, values, swept) {
    if (JSON.stringify(controls) !== this.#drawn) this.#build(controls);
    for (const { control, row, show } of this.#rows) {
      show(values.get(control.name) ?? control.default);
      row.classList.toggle("swept", swept.includes(control.name));
    }
  }

  #build(controls) {
    this.#drawn = JSON.stringify(controls);
    const groups = new Map();
    this.#rows = (controls ?? []).map((control, place) => {
      const id = `control-${place}`;
      const [parts, show, remark] = makerOf(control)(control, id, (value) => this.onChange(control.name, value));
      if (control.description) parts.at(-1).setAttribute("aria-description", control.description);
      const label = h("label", { htmlFor: id, "data-swept": say("swept") }, control.label);
      const row = h("div.control", { title: control.description || null }, label, parts, remark);
      if (!groups.has(control.group)) groups.set(control.group, []);
      groups.get(control.group).push(row);
      return { control, row, show };
    });
    const sets = [...groups].map(([group, rows]) => h("fieldset", {}, group && h("legend", {}, group), rows));
    fill(byId("controls"), sets.length ? sets : controls && h("p.aside", {}, say("This rule has no inputs.")));
  }
}
