// Asking the server. A slow answer is polled for, and the server drops a job that nobody polls.

const JUST_ASKED = "Working…";

class Refusal extends Error {
  constructor({ error, place }) {
    super(error);
    this.place = place;
  }
}

/** Resolves to JSON or a Blob. `waiting` gets a sentence each second that the answer is late. */
async function ask(path, body, { signal, waiting } = {}) {
  const headers = { "Content-Type": "application/json" };
  let response = await reach(path, { method: "POST", headers, body: JSON.stringify(body) }, signal);
  while (response.status === 202) {
    const { ticket, compiling, seconds, limit } = await response.json();
    signal?.throwIfAborted();
    waiting?.(
      compiling
        ? "Compiling the solver for this machine. That happens once, and can take a minute."
        : `Working: ${seconds} s of at most ${limit}.`,
    );
    response = await reach(`jobs/${ticket}`, {}, signal);
  }
  const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
  const content = await (isJson ? response.json() : response.blob());
  signal?.throwIfAborted();
  if (!response.ok) {
    throw new Refusal({ error: `The server answered ${response.status}.`, ...content });
  }
  return content;
}

async function reach(path, options, signal) {
  try {
    return await fetch(`api/${path}`, { ...options, signal });
  } catch {
    signal?.throwIfAborted();
    throw new Refusal({ error: "The server does not answer. Is `gamesweep serve` still running?" });
  }
}

/** One question at a time: asking again abandons the last. `changed` is called as it progresses. */
export class Inquiry {
  answer = null;
  refusal = null;
  waiting = null;
  #controller = null;

  constructor(changed) {
    this.changed = changed;
  }

  get isLate() {
    return Boolean(this.waiting) && this.waiting !== JUST_ASKED;
  }

  clear() {
    this.#controller?.abort();
    this.answer = this.refusal = this.waiting = null;
  }

  /** Resolves to the answer, or to null if it was refused or abandoned. */
  async ask(path, body) {
    this.clear();
    const { signal } = (this.#controller = new AbortController());
    const waiting = (text) => {
      this.waiting = text;
      this.changed();
    };
    waiting(JUST_ASKED);
    try {
      this.answer = await ask(path, body, { signal, waiting });
    } catch (error) {
      if (signal.aborted) return null;
      if (!(error instanceof Refusal)) throw error;
      this.refusal = error;
    }
    waiting(null);
    return this.answer;
  }
}
