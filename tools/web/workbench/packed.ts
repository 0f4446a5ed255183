// What workbench.mk puts into the document: the page's kit, the services' module and the samples.
import { gunzipSync } from "fflate";
import { bytesOfBase64, type Kit, unpackKit } from "../page/kit";
import { baseName, fileOf, isSource, type ProjectFile } from "./files";

function unpack(element: Element | null): Uint8Array<ArrayBuffer> {
  return gunzipSync(bytesOfBase64(element?.textContent ?? "")) as Uint8Array<ArrayBuffer>;
}

/** The page's kit, with its text for exports, and the same worker with the services' module. */
export async function unpackKits(): Promise<[Kit & { html: string }, Kit]> {
  const html = new TextDecoder().decode(unpack(document.getElementById("kit")));
  const page = await unpackKit(new DOMParser().parseFromString(html, "text/html"));
  const module = unpack(document.getElementById("services")).buffer;
  return [
    { ...page, html },
    { ...page, module },
  ];
}

function sampleFiles(): ProjectFile[] {
  const elements = [...document.querySelectorAll<HTMLElement>("[data-sample]")];
  return elements.map((element) => fileOf(element.dataset.sample ?? "", unpack(element)));
}

// A comment counts too, since it may give a command with a table of observations.
function mentions({ name, text }: ProjectFile, other: ProjectFile): boolean {
  return isSource(name) && String(text).includes(baseName(other.name));
}

/** Each sample, with the files that it names. */
export function samples(): ProjectFile[][] {
  const all = sampleFiles();
  const withNamed = (model: ProjectFile): ProjectFile[] => {
    const files = new Set([model]);
    for (const file of files) for (const other of all) if (mentions(file, other)) files.add(other);
    return [...files];
  };
  return all.filter(({ name }) => isSource(name)).map(withNamed);
}
