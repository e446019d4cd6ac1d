// The table's buttons and inputs. The screen is drawn afresh at each tap, so each has a key by which focus finds it.

import { h } from "../dom.js";
import { say } from "../messages.js";

const MOST_CHIPS = 8;
const CLICK_MILLISECONDS = 350;

export const key = (name, onclick, label, properties = {}) =>
  h("button", { type: "button", "data-key": name, onclick, ...properties }, label);

export const chip = (name, pressed, onclick, label, properties = {}) =>
  key(name, onclick, label, { className: "chip", "aria-pressed": pressed, ...properties });

/** While a finger is down, the drawings that wait: a button that was replaced under it would never hear the tap. */
let waiting = null;
let lifted = null;

function release() {
  clearTimeout(lifted);
  const due = waiting ?? [];
  waiting = null;
  if (due.length) setTimeout(() => due.forEach((each) => redraw(...each)));
}

function press() {
  clearTimeout(lifted);
  waiting ??= [];
}

addEventListener("pointerdown", ({ button, target }) => !button && target.closest("button") && press(), true);
addEventListener("pointerup", () => (lifted = setTimeout(release, CLICK_MILLISECONDS)), true);
for (const event of ["click", "pointercancel"]) addEventListener(event, release, true);

/** For a change that Tab or Enter brings, so that the key first moves the focus or sends the form. */
function drawnLater(change) {
  if (waiting) return change();
  waiting = [];
  change();
  release();
}

/** Keeps the focus and what was scrolled. If the focused control is gone, the next thing to do takes its place. */
export function redraw(element, draw) {
  if (waiting) return void waiting.push([element, draw]);
  const focused = element.contains(document.activeElement) && document.activeElement;
  const scrolled = [...element.querySelectorAll("[data-scroll]")].map((it) => [it.dataset.scroll, it.scrollTop]);
  const typed = focused?.localName === "input" && focused.dataset.typing && focused.value;
  // A box that is taken out with the focus in it would report a change while the screen is half drawn.
  if (focused) focused.onchange = null;
  draw();
  const find = (kind, name) => element.querySelector(`[data-${kind}="${CSS.escape(name)}"]:not(:disabled)`);
  for (const [name, top] of scrolled) find("scroll", name)?.scrollTo(0, top);
  if (!focused || focused.isConnected) return;
  const same = find("key", focused.dataset.key);
  if (same && typed) same.value = typed;
  const next = ["button.primary:enabled", ".asking button", ".rules button", "button"].map((it) => `.dock ${it}`);
  (same ?? next.map((it) => element.querySelector(it)).find(Boolean))?.focus({ preventScroll: true });
}

/** A number between two buttons. One that is typed past the range becomes the nearest allowed. */
export function stepper({ name, label, low, high }, value, change) {
  const set = (number) => change(Math.min(high, Math.max(low, Number.isFinite(number) ? Math.round(number) : value)));
  const box = h("input", {
    type: "number",
    inputMode: low < 0 ? null : "numeric",
    min: low,
    max: high,
    value,
    "aria-label": label,
    "data-key": `number ${name}`,
    onfocus: () => box.select(),
    onchange: () => drawnLater(() => set(box.valueAsNumber)),
  });
  const step = (by, sign, spoken) =>
    key(`${sign} ${name}`, () => set(box.valueAsNumber + by), sign, {
      "aria-label": spoken,
      "aria-disabled": value + by < low || value + by > high,
      tabIndex: -1,
    });
  const [less, more] = [say("{name}: one less", { name: label }), say("{name}: one more", { name: label })];
  return h("span.stepper", {}, step(-1, "−", less), box, step(1, "+", more));
}

/** One of a few options is a tap, and one of many a menu. */
export function options({ name, label, choices }, value, change, most = MOST_CHIPS) {
  if (choices.length <= most) {
    const each = ([own, text, title]) => chip(`${name} ${own}`, own === value, () => change(own), text, { title });
    return h("span.chips", { role: "group", "aria-label": label }, choices.map(each));
  }
  const onchange = ({ target }) => change(choices[target.selectedIndex][0]);
  const all = choices.map(([own, text]) => h("option", { selected: own === value }, text));
  return h("select", { "aria-label": label, "data-key": `menu ${name}`, onchange }, all);
}

/** A dialog that rises from the foot of a phone. `submit` hears of Enter, and of the main button. */
export function panel(title, submit = null) {
  const form = h("form", { noValidate: true });
  const close = key("close", () => dialog.close(), "×", { className: "quiet close", "aria-label": say("Close") });
  const heading = h("div.heading", {}, h("h2", {}, title), close);
  const dialog = h("dialog.panel", { "aria-label": title, onclose: () => dialog.remove() }, heading, form);
  form.onsubmit = (event) => {
    event.preventDefault();
    submit?.();
  };
  document.body.append(dialog);
  dialog.showModal();
  return { form, close: () => dialog.close() };
}
