// The header's account of the work in hand.
import type { Listener, Status } from "./api";
import { byId, say } from "./dom";

/** Work that ends sooner than this, in milliseconds, is never announced. */
const quietFor = 300;

const running: Work[] = [];
let idleWords = "";

export class Work implements Listener {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  readonly started = performance.now();
  status?: Status;

  constructor(public words: string, readonly onCancel?: () => void) {
    running.push(this);
    setTimeout(show, quietFor + 1);
    show();
  }

  progress = (status: Status) => {
    this.status = status;
    show();
  };

  next(words: string) {
    this.words = words;
    this.status = undefined;
    show();
  }

  /** Stops any call that is still open. */
  end() {
    this.controller.abort();
    if (running.includes(this)) running.splice(running.indexOf(this), 1);
    show();
  }
}

export async function working<Answer>(words: string, action: (work: Work) => Promise<Answer>): Promise<Answer> {
  const work = new Work(words);
  try {
    return await action(work);
  } finally {
    work.end();
  }
}

export function endAll() {
  for (const work of [...running]) work.end();
}

export function sayWhenIdle(words: string) {
  idleWords = words;
  show();
}

function show() {
  const work = running.findLast((work) => performance.now() - work.started >= quietFor);
  const bar = byId("progress");
  const words = work ? (work.status?.words ?? `${work.words}…`) : idleWords;
  say(byId("status"), words);
  document.body.classList.toggle("prompt", running.length > 0 && !work); // figures do not fade for so short a wait
  byId("cancel").hidden = bar.hidden = !work;
  document.body.ariaBusy = String(running.length > 0);
  if (work?.status?.share) bar.setAttribute("value", String(work.status.share));
  else bar.removeAttribute("value");
}

function cancel() {
  for (const work of [...running]) {
    work.end();
    work.onCancel?.();
  }
}

export function startStatus() {
  byId("cancel").onclick = cancel;
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !byId("cancel").hidden && !document.querySelector("dialog[open]")) cancel();
  });
}
