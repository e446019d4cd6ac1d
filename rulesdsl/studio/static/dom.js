// Makes elements. Text only ever becomes a text node, so nothing that a user wrote is read as markup.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** `h("td.number", {title: "…", onclick() {}, style: {width: "5%"}}, "text", child)` */
export function h(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (value === undefined || value === null) continue;
    if (name === "style") Object.assign(element.style, value);
    else if (name.includes("-") || name === "role") element.setAttribute(name, value);
    else element[name] = value;
  }
  element.append(...present(children));
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
}

/** A click handler that a double click runs once. */
export const once = (run) => (event) => void (event.detail < 2 && run());

/** A message, with what stands between backticks set as code. */
export const prose = (text) => text.split("`").map((part, place) => (place % 2 ? h("code", {}, part) : part));

/** A name as people read it. */
export const spoken = (name) => name.replaceAll("_", " ");

/** Whether a value is a sentence, which needs other room than a name or a number. */
export const isWordy = (text) => text.length > 40;

/** Gives a select these `[value, label]` choices, and leaves it alone if it has them, since it may be open. */
export function offer(select, choices, chosen) {
  const current = [...select.options].map((option) => [option.value, option.textContent]);
  if (JSON.stringify(current) !== JSON.stringify(choices)) {
    fill(
      select,
      choices.map(([value, label]) => h("option", { value }, label)),
    );
  }
  select.value = chosen;
  select.title = select.selectedOptions[0]?.textContent ?? "";
  select.disabled = !choices.length;
}
