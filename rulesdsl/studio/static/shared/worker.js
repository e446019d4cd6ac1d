// One Python, in a worker: it starts from nothing or from a snapshot of another, and then answers calls one at a time.
// It is started from a `data:` address, the only kind that works from `file://`, so it imports none of our modules.

const PACKAGES = "/program";
/** Run before Pyodide's own imports. zipimport compiles each module twice, the first time only to learn its path. */
const SITE = `
import gc, zipimport
gc.disable()
compiled, compile_source = {}, zipimport._compile_source
zipimport._compile_source = lambda path, source: (
    compiled.pop(path, None) or compiled.setdefault(path, compile_source(path, source))
)
`;
const ENTRY = `
import gc, sys
sys.dont_write_bytecode = True
sys.path.insert(0, "${PACKAGES}")
from rulesdsl.share.browser import hold, prepare, reply
prepare()
gc.freeze()
gc.enable()
`;
const UNPACK = `
import lzma, pathlib
pathlib.Path("/program.json").write_bytes(lzma.decompress(pathlib.Path("/program.xz").read_bytes()))
`;

const bytesOf = async (blob) => new Uint8Array(await blob.arrayBuffer());
const moduleOf = (blob) => import(new FileReaderSync().readAsDataURL(new Blob([blob], { type: "text/javascript" })));

async function load(runtime, memory) {
  // Pyodide asks for its own files, which the page has fetched and checked. Nothing leaves this worker.
  globalThis.fetch = async (address) =>
    new Response(runtime[`${address}`.split("/").pop()], { headers: { "Content-Type": "application/wasm" } });
  const [loader, core] = await Promise.all([runtime["pyodide.mjs"], runtime["pyodide.asm.mjs"]].map(moduleOf));
  return loader.loadPyodide({
    indexURL: "https://runtime.invalid/",
    lockFileContents: await runtime["pyodide-lock.json"].text(),
    fsInit: async (FS, { sitePackages }) => FS.writeFile(`${sitePackages}/sitecustomize.py`, SITE),
    async createPyodideModule(settings) {
      const made = await core.default(settings);
      if (memory) made._malloc(memory.size); // Pyodide doesn't grow its heap to the size of the snapshot.
      return made;
    },
    ...(memory ? { _loadSnapshot: await bytesOf(memory) } : { _makeSnapshot: true }),
  });
}

/** A snapshot holds Python's memory, but not its files. */
function install({ FS }, files) {
  for (const [name, text] of Object.entries(files)) {
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    FS.mkdirTree(`${PACKAGES}/${name}`.replace(/\/[^/]*$/, ""));
    FS.writeFile(`${PACKAGES}/${name}`, bytes, { canOwn: true });
  }
}

async function start({ runtime, program, snapshot }) {
  const python = await load(runtime, snapshot?.memory);
  postMessage({ loaded: true });
  let files = snapshot?.files;
  if (!snapshot) {
    python.FS.writeFile("/program.xz", await bytesOf(program));
    python.runPython(UNPACK);
    files = new Blob([python.FS.readFile("/program.json")]);
    python.FS.unlink("/program.json");
  }
  install(python, JSON.parse(await files.text()));
  if (!snapshot) {
    python.runPython(ENTRY);
    snapshot = { files, memory: new Blob([python.makeMemorySnapshot()]) };
  }
  const [hold, reply] = ["hold", "reply"].map((name) => python.globals.get(name));
  onmessage = reporting(({ game, job, body }) => {
    if (game) hold(JSON.stringify(game));
    postMessage({ reply: JSON.parse(reply(job, body)) });
  });
  postMessage({ snapshot });
}

const reporting = (handle) => async (event) => {
  try {
    await handle(event.data);
  } catch (error) {
    postMessage({ fault: `${error?.message ?? error}`.trim().split("\n").at(-1).slice(0, 200) });
  }
};

onmessage = reporting(start);
// Pyodide only warns when its WebAssembly can't be started, and would then wait for ever.
console.warn = (error) => error instanceof Error && postMessage({ fault: error.message.slice(0, 200) });
