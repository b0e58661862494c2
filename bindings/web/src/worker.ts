// The thread that runs the engine. It answers one request at a time.

import { Instance } from "./module";
import type { Parts, Request, WorkerNews } from "./protocol";

/** A worker whose memory has grown past this is replaced, which gives the memory back. */
const KEPT_MEGABYTES = 200;

let instance: Instance | undefined;

function tell(news: WorkerNews): void {
  postMessage(news);
}

addEventListener("message", ({ data }: MessageEvent<{ module: WebAssembly.Module; request: Request }>) => {
  let last: Parts = {};
  try {
    instance ??= new Instance(data.module);
    tell({ kind: "started" });
    instance.ask(data.request, (part) => {
      last = part;
      tell({ kind: "part", part });
    });
    tell({ kind: "done", isSpent: instance.megabytes > KEPT_MEGABYTES });
  } catch (crash) {
    const message = "the engine stopped, perhaps for lack of memory";
    tell({ kind: "part", part: { error: { message, help: last.error?.message ?? String(crash) } } });
    tell({ kind: "done", isSpent: true });
  }
});
