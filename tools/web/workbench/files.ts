// A model's files: how they are read from the user's bytes, and how they go back.

export interface ProjectFile {
  name: string;
  /** What the editor can show is a string, with plain line feeds. Anything else stays as its bytes. */
  text: string | Uint8Array<ArrayBuffer>;
  /** It is saved with Windows' line ends, or with a byte order mark, as it came. */
  hasCrLf?: boolean;
  hasMark?: boolean;
}

/** What the user is told, as it is. */
export class Refusal extends Error {}

const EDITABLE = /\.(hm|csv|tsv|txt|layout)$/i;
const FOREIGN = /\.(mdl|xmile|stmx|itmx|xml|insightmaker|json)$/i;
const MOST_EDITABLE_DATA_BYTES = 1e6;
const MARK = "\uFEFF";

export function isSource(name: string): boolean {
  return /\.hm$/i.test(name);
}

/** Whether it is another tool's model. */
export function isForeign(name: string): boolean {
  return FOREIGN.test(name);
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function withoutExtension(path: string): string {
  return path.replace(/\.[^./]*$/, "");
}

export function titleOf(files: ProjectFile[]): string {
  return withoutExtension(baseName(files[0].name));
}

/** The paths that the sources among some files seem to give to a file of this name, in lower case. */
export function pathsFor(path: string, files: ProjectFile[]): Set<string> {
  const name = baseName(path).toLowerCase();
  const sources = files.filter((file) => isSource(file.name));
  const quoted = sources.flatMap(({ text }) => String(text).toLowerCase().split('"').slice(1, -1));
  return new Set(quoted.filter((words) => baseName(words.replaceAll("\\", "/")) === name));
}

// Null where the bytes are no such text.
function decode(bytes: Uint8Array, encoding: string): string | null {
  try {
    const text = new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes);
    return text.includes("\0") ? null : text;
  } catch {
    return null;
  }
}

function sourceText(name: string, bytes: Uint8Array): string {
  const wide = { "255,254": "utf-16le", "254,255": "utf-16be" }[String(bytes.subarray(0, 2))];
  const text = wide ? decode(bytes, wide)?.slice(MARK.length) : decode(bytes, "utf-8");
  if (typeof text !== "string") throw new Refusal(`${name} is not UTF-8 text. Save it as UTF-8, and open it again.`);
  return text;
}

/** Data in another encoding are left to the compiler's reader. */
export function fileOf(name: string, bytes: Uint8Array<ArrayBuffer>): ProjectFile {
  const mayEdit = EDITABLE.test(name) && bytes.length <= MOST_EDITABLE_DATA_BYTES;
  let text = mayEdit ? decode(bytes, "utf-8") : null;
  if (isSource(name)) text = sourceText(name, bytes);
  if (text === null) return { name, text: bytes };

  const hasMark = text.startsWith(MARK);
  const plain = text.slice(hasMark ? MARK.length : 0).replace(/\r\n?/g, "\n");
  return { name, text: plain, hasCrLf: text.includes("\r\n"), hasMark };
}

export function bytesOf({ text, hasCrLf, hasMark }: ProjectFile): Uint8Array<ArrayBuffer> {
  if (typeof text !== "string") return text;
  return new TextEncoder().encode((hasMark ? MARK : "") + (hasCrLf ? text.replaceAll("\n", "\r\n") : text));
}
