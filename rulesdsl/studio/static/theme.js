// Light or dark: as the system has it, until the user picks the other.

import { byId } from "./dom.js";
import { prefer, preferred } from "./preferences.js";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const system = () => (systemIsDark.matches ? "dark" : "light");

function apply(theme) {
  document.documentElement.dataset.theme = theme;
  byId("theme").setAttribute("aria-pressed", theme === "dark");
}

export function setUpTheme() {
  const follow = () => apply(preferred("theme") ?? system());
  follow();
  systemIsDark.onchange = follow;
  byId("theme").onclick = () => {
    const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
    apply(theme);
    prefer("theme", theme, system());
  };
}
