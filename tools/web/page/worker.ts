// The worker that holds the WebAssembly module, and supplies what tools/web/module/browser.h asks for.
import * as compiled from "./code";
import type { FromWorker, HandedFile, ToWorker, Words } from "./protocol";
import * as unicode from "./unicode";

interface Exports extends compiled.Engine {
  _initialize(): void;
  allocate(size: number): number;
  removeFiles(): void;
  addFile(words: number, size: number): void;
  ask(words: number, size: number): void;
}

const PROGRESS_EVERY_MS = 100;
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const WASI_BAD_FILE = 8;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
let wasm: Exports;
let pieces: Blob[] = [];
let reportedAt = 0;

const send = (message: FromWorker): void => postMessage(message);
// WebAssembly hands addresses over as signed numbers.
const bytes = (at: number, size: number): Uint8Array<ArrayBuffer> => new Uint8Array(wasm.memory.buffer, at >>> 0, size);
const text = (at: number, size: number): string => decoder.decode(bytes(at, size));

const browser = {
  reply(at: number, size: number): void {
    send({ json: text(at, size), file: pieces });
  },
  write(at: number, size: number): void {
    pieces.push(new Blob([bytes(at, size)]));
  },
  progress(share: number): void {
    if (performance.now() - reportedAt < PROGRESS_EVERY_MS) return;
    reportedAt = performance.now();
    send({ progress: share });
  },
  exhausted(): never {
    throw new Error("it needs more memory than a page may have");
  },
  format(value: number, at: number): number {
    const digits = String(value);
    const out = bytes(at, digits.length);
    for (let i = 0; i < digits.length; i++) out[i] = digits.charCodeAt(i);
    return digits.length;
  },
  parse(at: number, size: number): number {
    const digits = text(at, size);
    const value = DECIMAL.test(digits) ? Number(digits) : Number.NaN;
    const underflows = value === 0 && /^[^e]*[1-9]/i.test(digits);
    return underflows ? Number.NaN : value;
  },
  category: unicode.category,
  width: unicode.width,
  fold(at: number, size: number, loosely: number, out: number, room: number): number {
    const codes = Array.from(unicode.fold(text(at, size), loosely !== 0), (character) => character.codePointAt(0) ?? 0);
    if (codes.length <= room) new Int32Array(wasm.memory.buffer, out >>> 0, room).set(codes);
    return codes.length;
  },
};

const code = {
  load: (at: number, size: number, count: number): number => compiled.load(wasm, bytes(at, size), count),
  unload: (first: number, count: number): void => compiled.unload(wasm, first, count),
};

// Expat salts its hash tables with these.
function randomBytes(at: number, size: number): number {
  crypto.getRandomValues(bytes(at, size));
  return 0;
}

// The C library also links to WASI's calls on files, but a page has none.
const system = new Proxy({}, { get: (_, name) => (name === "random_get" ? randomBytes : () => WASI_BAD_FILE) });

function hand(words: Words, to: (at: number, size: number) => void): void {
  const encoded = encoder.encode(words.map((word) => `${word.replaceAll("\0", "")}\0`).join(""));
  const at = wasm.allocate(encoded.length);
  bytes(at, encoded.length).set(encoded);
  to(at, encoded.length);
}

// As two words, though the second may hold NULs.
function handBytes(name: string, content: Uint8Array): void {
  const head = encoder.encode(`${name}\0`);
  const size = head.length + content.length + 1;
  const at = wasm.allocate(size);
  bytes(at, size).fill(0, -1).set(head);
  bytes(at, size).set(content, head.length);
  wasm.addFile(at, size);
}

function start(module: ArrayBuffer): void {
  const imports = { browser, code, wasi_snapshot_preview1: system };
  wasm = new WebAssembly.Instance(new WebAssembly.Module(module), imports).exports as unknown as Exports;
  wasm._initialize();
}

function replaceFiles(files: HandedFile[]): void {
  wasm.removeFiles();
  for (const { name, text } of files) {
    if (typeof text === "string") hand([name, text], wasm.addFile);
    else handBytes(name, text);
  }
}

// A worker's stack may run out before the engine's own limit on calls is reached. Browsers word that differently.
function causeOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return /call stack|recursion/i.test(message) ? "a function calls itself too deeply, perhaps without end" : message;
}

self.onmessage = ({ data }: MessageEvent<ToWorker>): void => {
  pieces = [];
  reportedAt = performance.now();
  try {
    if ("module" in data) start(data.module);
    else if ("files" in data) replaceFiles(data.files);
    else hand(data.words, wasm.ask);
  } catch (error) {
    send({ crash: causeOf(error) });
  }
};
