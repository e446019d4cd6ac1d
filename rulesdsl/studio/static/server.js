// Requests to the service: over HTTP to the studio's server, unless a shared page has connected its own Python.

import { byId, fill, prose } from "./dom.js";
import { language, say } from "./messages.js";

const UNREACHABLE = say(
  "The studio has stopped, so nothing can be checked or saved. Your text is still here: " +
    "run `rulesdsl studio` again and paste the address that it prints into this tab.",
);

/** The server said no, or could not be reached. */
export class Refusal extends Error {
  constructor(status, answer) {
    super([answer.message, answer.hint].filter(Boolean).join(" "));
    this.status = status;
    this.answer = answer;
  }

  /** The banner says so already: the studio has stopped, or this address is not its own. */
  get isInBanner() {
    return [0, 401].includes(this.status);
  }
}

function warn(message) {
  const banner = byId("banner");
  if (message || !banner.hidden) fill(banner, prose(message));
  banner.hidden = !message;
}

async function post(job, body, signal) {
  // Read each time: pasting the address of a restarted studio changes only the fragment, and keeps unsaved work.
  const headers = {
    "Content-Type": "application/json",
    "Accept-Language": language,
    "X-Studio-Token": location.hash.slice(1),
  };
  let response, answer;
  try {
    response = await fetch(`api/${job}`, { method: "POST", headers, body: JSON.stringify(body), signal });
    answer = await response.json();
  } catch (error) {
    if (signal?.aborted) throw error;
    warn(UNREACHABLE);
    throw new Refusal(0, { message: say("The studio can't be reached.") });
  }
  warn(response.status === 401 ? `${answer.message} ${answer.hint}` : "");
  return { status: response.status, answer };
}

let send = post;
/** Whether this page is a file made by `rulesdsl share`, whose files are in the browser and on no disk. */
export let isShared = false;

/** `transport(job, body, signal)` gives `{status, answer}`, as the server would. */
export function connect(transport) {
  [send, isShared] = [transport, true];
}

export async function request(job, body = {}, signal = undefined) {
  const { status, answer } = await send(job, { ...body, lang: language }, signal);
  if (status !== 200) throw new Refusal(status, answer);
  return answer;
}

/** Questions of which only the latest matters. Dropping a request makes the server stop work on it. */
export class Lane {
  #controller = new AbortController();

  constructor(job) {
    this.job = job;
  }

  drop() {
    this.#controller.abort();
  }

  /** The answer, `{problem}` if there is none, or null if the question was dropped. */
  async ask(body) {
    this.drop();
    const { signal } = (this.#controller = new AbortController());
    try {
      const answer = await request(this.job, body, signal);
      return signal.aborted ? null : answer;
    } catch (error) {
      if (signal.aborted) return null;
      if (error instanceof Refusal) return { problem: error.answer };
      throw error;
    }
  }
}
