// What the user chose in place of the system's way, such as the language or the colours.

/** Null if nothing was chosen. A browser may deny a page its storage. */
export function preferred(name) {
  try {
    return localStorage.getItem(name);
  } catch {
    return null;
  }
}

/** Choosing the `usual` value goes back to following the system. */
export function prefer(name, value, usual) {
  if (value === usual) localStorage.removeItem(name);
  else localStorage.setItem(name, value);
}
