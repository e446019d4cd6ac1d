// Light or dark: as the system has it, until the user picks the other.

import { byId } from "./dom.js";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const system = () => (systemIsDark.matches ? "dark" : "light");

function apply(theme) {
  document.documentElement.dataset.theme = theme;
  byId("theme").setAttribute("aria-pressed", theme === "dark");
}

/** A browser may deny a page its storage. */
function chosen() {
  try {
    return localStorage.getItem("theme");
  } catch {
    return null;
  }
}

export function setUpTheme() {
  const follow = () => apply(chosen() ?? system());
  follow();
  systemIsDark.onchange = follow;
  byId("theme").onclick = () => {
    const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
    apply(theme);
    if (theme === system()) localStorage.removeItem("theme");
    else localStorage.setItem("theme", theme);
  };
}
