// Calls into the WebAssembly module.

import type { Parts, Request } from "./protocol";

interface Exports {
  memory: WebAssembly.Memory;
  request_buffer(length: number): number;
  answer(): void;
}

export class Instance {
  readonly #exports: Exports;
  #onPart: (part: Parts) => void = () => undefined;

  constructor(module: WebAssembly.Module) {
    const reply = (start: number, length: number) => {
      this.#onPart(JSON.parse(new TextDecoder().decode(this.#bytes(start, length))) as Parts);
    };
    const host = { reply, milliseconds: () => performance.now() };
    this.#exports = new WebAssembly.Instance(module, { host }).exports as unknown as Exports;
  }

  /** The size of its memory, which never shrinks. */
  get megabytes(): number {
    return this.#exports.memory.buffer.byteLength / 2 ** 20;
  }

  /** Throws if the engine crashes. The instance is then of no further use. */
  ask(request: Request, onPart: (part: Parts) => void): void {
    const bytes = new TextEncoder().encode(JSON.stringify(request));
    this.#bytes(this.#exports.request_buffer(bytes.length), bytes.length).set(bytes);
    this.#onPart = onPart;
    this.#exports.answer();
  }

  /** JavaScript reads the module's unsigned numbers as signed. */
  #bytes(start: number, length: number): Uint8Array {
    return new Uint8Array(this.#exports.memory.buffer, start >>> 0, length >>> 0);
  }
}
