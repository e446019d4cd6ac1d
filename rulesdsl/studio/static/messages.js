// What the page says to a person: an English template with named values, a literal so that it can be extracted.
// The translations come inside the page, from `wording.py`. The language is fixed until the page is loaded again.

import { prefer, preferred } from "./preferences.js";

const carried = JSON.parse(document.getElementById("translations")?.textContent ?? '{"catalogues": {"en": {}}}');
const LANGUAGES = Object.keys(carried.catalogues);
const LABELS = ["alt", "aria-label", "placeholder", "title"];
const PLURALS = ["zero", "one", "two", "few", "many", "other"];

const firstKnown = (codes) => codes.map((code) => code?.split("-")[0]).find((code) => LANGUAGES.includes(code));
const usual = firstKnown([carried.language, ...navigator.languages, "en"]);

export const language = firstKnown([preferred("language"), usual]);
const catalogue = new Map(Object.entries(carried.catalogues[language]));
const pluralRules = new Intl.PluralRules(language);
const categories = PLURALS.filter((each) => pluralRules.resolvedOptions().pluralCategories.includes(each));

/** `1,234.5` */
export const figure = (number) => number.toLocaleString(language);

/** `a, b and c` */
export const listing = (items) => new Intl.ListFormat(language === "en" ? "en-GB" : language).format(items);

/** As in Python, `{count:,}` sets thousands apart. */
const filled = (template, values) =>
  template.replace(/\{(\w+)(:,)?\}/g, (_, name, grouped) => (grouped ? figure(values[name]) : values[name]));

export const say = (template, values = {}) => filled(catalogue.get(template) ?? template, values);

export function plural(one, many, count, values = {}) {
  const forms = catalogue.get(`${one}\0${many}`) ?? [one, many];
  return filled(forms[categories.indexOf(pluralRules.select(count))] ?? forms.at(-1), { count, ...values });
}

/** `Success: 50%` */
export const captioned = (name, value) => say("{name}: {value}", { name, value });

/** Words what the HTML itself says. It runs before any script has put a user's text in the page. */
function wordPage() {
  const worded = (text) => text.replace(/\S(.*\S)?/s, (words) => catalogue.get(words.replace(/\s+/g, " ")) ?? words);
  for (const element of document.querySelectorAll(":not(script, style)")) {
    for (const label of element.attributes) if (LABELS.includes(label.name)) label.value = worded(label.value);
    for (const node of element.childNodes) if (node instanceof Text) node.data = worded(node.data);
  }
  document.documentElement.lang = language;
}

function setUpSwitch(select) {
  for (const code of LANGUAGES) {
    const name = new Intl.DisplayNames(code, { type: "language" }).of(code);
    select.add(new Option(name[0].toUpperCase() + name.slice(1), code, false, code === language));
  }
  select.onchange = () => {
    prefer("language", select.value, usual);
    select.value = language; // The browser may ask before it leaves unsaved text, and be told to stay.
    location.reload();
  };
}

wordPage();
document.querySelectorAll("select#language").forEach(setUpSwitch);
