// The engine as the page sees it: a worker with a queue of requests.

import type { Parts, Request, WorkerNews } from "./protocol";

/** The names that the build gave to these files. */
declare const ENGINE_FILE: string;
declare const WORKER_FILE: string;

/** How long a cancelled request may still run. Most end sooner than a new worker would start. */
const GRACE_MILLISECONDS = 40;

interface Job {
  request: Request;
  parts: Parts;
  onProgress: ((parts: Parts) => void) | undefined;
  finish: (parts: Parts | null) => void;
  hasStarted?: boolean;
  isCancelled?: boolean;
}

/** Compiled once, and shared by all workers. Not every host sends the type that streaming needs. */
const compiled = fetch(new URL(ENGINE_FILE, import.meta.url)).then(async (response) => {
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
});

export class Engine {
  #worker: Worker | null = null;
  /** The first is being answered. */
  #jobs: Job[] = [];
  #graceTimer = 0;

  /** Resolves to all the parts, or to null if it is cancelled. `onProgress` gets the parts so far. */
  ask(request: Request, onProgress?: (parts: Parts) => void): Promise<Parts | null> {
    return new Promise((finish) => {
      if (this.#jobs.push({ request, parts: {}, onProgress, finish }) === 1) void this.#start();
    });
  }

  /** Drops every request that has not been answered. */
  cancel(): void {
    for (const job of this.#jobs) {
      job.isCancelled = true;
      job.finish(null);
    }
    this.#jobs.splice(1);
    this.#stopSoonIfCancelled();
  }

  async #start(): Promise<void> {
    const job = this.#jobs.at(0);
    if (!job) return;
    try {
      const module = await compiled;
      this.#worker ??= this.#newWorker();
      this.#worker.postMessage({ module, request: job.request });
    } catch (error) {
      this.#fail(String(error));
    }
  }

  #newWorker(): Worker {
    const worker = new Worker(new URL(WORKER_FILE, import.meta.url));
    worker.onmessage = ({ data }: MessageEvent<WorkerNews>) => {
      if (worker === this.#worker) this.#hear(data);
    };
    worker.onerror = () => {
      if (worker === this.#worker) this.#fail("its worker did not start");
    };
    return worker;
  }

  #hear(news: WorkerNews): void {
    const job = this.#jobs.at(0);
    if (!job) return;
    if (news.kind === "done") {
      this.#next(news.isSpent);
    } else if (news.kind === "started") {
      job.hasStarted = true;
      this.#stopSoonIfCancelled();
    } else if (!job.isCancelled) {
      Object.assign(job.parts, news.part);
      job.onProgress?.(job.parts);
    }
  }

  #fail(cause: string): void {
    const error = { message: `the engine could not be loaded: ${cause}`, help: "reload the page, in a browser of mid-2024 or later" };
    this.#hear({ kind: "part", part: { error } });
    this.#next(true);
  }

  /** A search cannot be interrupted from outside its thread, so the thread is ended. */
  #stopSoonIfCancelled(): void {
    const job = this.#jobs.at(0);
    if (!job?.isCancelled || !job.hasStarted) return;
    this.#graceTimer ||= window.setTimeout(() => this.#next(true), GRACE_MILLISECONDS);
  }

  #next(needsNewWorker: boolean): void {
    clearTimeout(this.#graceTimer);
    this.#graceTimer = 0;
    if (needsNewWorker) {
      this.#worker?.terminate();
      this.#worker = null;
    }
    const job = this.#jobs.shift();
    job?.finish(job.parts);
    void this.#start();
  }
}

/** For questions that need no search, and so never keep each other waiting for long. */
export const quickEngine = new Engine();
