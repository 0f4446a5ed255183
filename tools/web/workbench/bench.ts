// What the parts of the workbench share: the open model's files, and news of what has happened to them.
import type { Kit } from "../page/kit";
import type { ProjectFile } from "./files";
import type { Problem } from "./protocol";
import { Service } from "./service";

export type News =
  /** Another model is open. `changed` follows. */
  | "opened"
  /** The files are others than before. */
  | "changed"
  /** The user has changed them. */
  | "edited"
  | "checked"
  /** Another file, pane or DEFINE is in sight. */
  | "shown"
  /** The user has moved the cursor. */
  | "moved"
  | "slid"
  | "drew"
  | "created";

export interface Verdict {
  files: ProjectFile[];
  problems: Problem[];
  defines: string[];
  hasChecks: boolean;
}

const NOTICE_MS = 8000;

export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  return document.getElementById(`wb-${id}`) as Type;
}

export class Bench {
  /** The model's own is the first. A change makes another list, so an answer is current if its list is this one. */
  files: ProjectFile[] = [];
  /** The name of the file in the editor. */
  shown = "";
  /** The DEFINE whose diagram and sd.txt are shown; null for a flat file. */
  define: string | null = null;
  /** Of the latest check, which may be of older files. */
  verdict: Verdict | null = null;

  private readonly news = new EventTarget();
  private noticeTimer = 0;

  constructor(
    readonly pageKit: Kit & { html: string },
    private readonly servicesKit: Kit,
  ) {}

  on(kinds: News[], listener: () => void): void {
    for (const kind of kinds) this.news.addEventListener(kind, listener);
  }

  tell(...kinds: News[]): void {
    for (const kind of kinds) this.news.dispatchEvent(new Event(kind));
  }

  /** Each has its own worker, which starts with its first question. */
  newService(complain = (text: string): void => this.say(text)): Service {
    return new Service(this.servicesKit, (cause) => complain(`The compiler has stopped: ${cause}.`));
  }

  /** Shows a sentence for a while. */
  say(text: string): void {
    byId("notice").textContent = text;
    clearTimeout(this.noticeTimer);
    if (text) this.noticeTimer = window.setTimeout(() => this.say(""), NOTICE_MS);
  }

  file(name: string | null): ProjectFile | undefined {
    return this.files.find((file) => file.name === name);
  }

  open(files: ProjectFile[]): void {
    this.files = files;
    this.shown = files[0].name;
    this.define = null;
    this.verdict = null;
    this.tell("opened", "changed");
  }

  /** The model's own file must stay. */
  edit(files: ProjectFile[]): void {
    this.files = files;
    if (!this.file(this.shown)) this.shown = files[0].name;
    this.tell("changed", "edited");
  }

  show(name: string): void {
    if (name === this.shown) return;
    this.shown = name;
    this.tell("shown");
  }
}
