// The one script that stands in a shared file. It inflates the page's modules, and starts `start.js`.

(async (nonce) => {
  const pristine = document.documentElement.cloneNode(true);
  const same = (text) => text;
  const rules = { createHTML: same, createScript: same, createScriptURL: same };
  const trusted = globalThis.trustedTypes?.createPolicy("page", rules) ?? rules;

  /** The bytes of one of the file's blocks of base64. */
  function block(id) {
    const text = atob(document.getElementById(id).textContent);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    return new Blob([bytes]);
  }
  const inflated = (id) => new Response(block(id).stream().pipeThrough(new DecompressionStream("gzip")));

  const texts = await inflated("scripts").json();
  const address = (text) => URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
  const imports = Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, address(text)]));
  const map = Object.assign(document.createElement("script"), { type: "importmap", nonce });
  map.text = trusted.createScript(JSON.stringify({ imports }));
  document.head.append(map);
  const { start } = await import("shared/start.js");
  await start({ block, inflated, texts, trusted, pristine });
})(document.currentScript.nonce).catch((error) => {
  document.getElementById("outdated").hidden = false;
  throw error;
});
