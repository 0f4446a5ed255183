// The shapes of what `hector publish` writes into the page, and of what the WebAssembly module answers.
import type { DiagramKind, LoopMark, Scene } from "./scene";

export interface Manifest {
  version: string;
  title: string;
  introduction: string[];
  editions: Edition[];
  catalogues: Catalogue[];
  observed: ObservedSeries[][];
  files: ModelFile[];
}

export interface ObservedSeries {
  name: string;
  /** Times and values in turn. */
  points: number[];
}

export interface ModelFile {
  name: string;
  text: string;
}

/** A DEFINE, or a flat file, whose name is empty. */
export interface Edition {
  name: string;
  about: string | null;
  /** A phrase on each DATA that covers only a part of the run. */
  heldData: string[];
  catalogue: number;
  observed: number;
  sets: string[];
  fittedIn: string[];
  /** For each set, its draws from a saved fit, as the module reads them. */
  draws: (string | null)[];
  varies: string[];
  specs: (string | null)[];
  picks: string[];
  inputs: Input[];
  inputCount: number;
  /** The classes that the map can show. */
  agents: string[];
}

export interface Input {
  path: string;
  unit: string | null;
  about: string | null;
  /** The heading that it stands under, or its class. */
  group: string | null;
  value: number;
  /** Its own value is worked out from other inputs. */
  derived: boolean;
  low: number;
  high: number;
  /** Between the slider's stops; 0 where the page chooses. */
  step: number;
  uncertain: boolean;
  /** Those of a CHOICE. */
  options: number[];
}

export interface Catalogue {
  instances: Instance[];
  /** The first list is the globals. */
  members: Member[][];
}

export interface Instance {
  name: string;
  class: string;
  members: number;
  size: number;
  /** Those of an array's first rows. */
  subscripts: string[] | null;
}

export interface Member {
  kind: "stock" | "state" | "rate" | "formula" | "property";
  name: string;
  unit: string | null;
  about: string | null;
  /** The first few, where it has dimensions. */
  elements?: string[];
}

export interface Figure {
  title: string;
  svg: string;
  /** For a reader who cannot see it, where the title does not say enough. */
  description?: string;
}

export interface Final {
  name: string;
  unit: string | null;
  /** For each run. Above 1, its value is the mean of an array. */
  elements: number[];
  values: (number | null)[];
}

export interface PickedFigure extends Figure {
  pick: number;
  member: string;
  finals: Final[];
}

/** In every answer: for each input that is worked out from others, its value in the current run. */
export interface Derived {
  derived: [string, number | null][];
}

export interface Failure {
  message: string;
  /** For the model's author. */
  details: string | null;
  /** The model did run, so no input is to blame. */
  isNotice: boolean;
}

/** An experiment's quantiles at the last time, in one case. */
export interface FinalBand {
  label: string;
  median: number | null;
  low: number | null;
  high: number | null;
}

export interface Answers {
  inputs: { failure: Failure | null };
  charts: {
    outcomes: { failure: Failure | null; end: number | null; date?: string }[];
    figures: PickedFigure[];
    figureCount: number;
  };
  rows: {
    names: string[];
    /** Each row has a date after its time. */
    dated: boolean;
    final: (number | string | null)[];
    rows: (number | string | null)[][];
    rowCount: number;
    columnCount: number;
    /** The run reached STOP before its UNTIL held. */
    unfinished: boolean;
    failure: Failure | null;
  };
  csv: { failure: Failure | null };
  /** These two have a failure or null for each case. */
  bands: { figures: (Figure & { ends: FinalBand[] })[]; figureCount: number; failures: (Failure | null)[] };
  simdec: { names: string[]; chosen: string; reports: Report[]; failures: (Failure | null)[] };
  loops: {
    finding: string | null;
    /** How to read the figures. */
    key: string | null;
    subsystems: Subsystem[];
    untold: string | null;
    failure: Failure | null;
  };
  /** It is asked with `diagram` and a kind, and with a DiagramView's `places()`. After an error there is no scene. */
  diagram: { scene?: Scene; kinds?: DiagramKind[]; hasQuickLoops: boolean; failure: Failure | null };
  loopMarks: { loops: LoopMark[]; failure: Failure | null };
  /** There is one picture, or none. */
  map: { pictures: (Figure & { time: number; date?: string; frames: number })[]; failure: Failure | null };
}

/** Stocks that move each other. Its figure has their behaviour, and their loops' shares in it. */
export interface Subsystem extends Figure {
  /** A stretch of time, and the loops that lead in it. */
  periods: [string, string][];
  loops: Figure[];
}

export interface Report extends Figure {
  /** Of its case. */
  label: string;
  remarks: string[];
  tables: { heading: string | null; headers: string[]; rows: string[][] }[];
}

/** A request's name, then keys and values in turn. */
export type Words = string[];

/** A worker also takes a file's bytes, such as a workbook's. */
export interface HandedFile {
  name: string;
  text: string | Uint8Array;
}

export type ToWorker = { module: ArrayBuffer } | { files: HandedFile[] } | { words: Words };
export type FromWorker = { progress: number } | { json: string; file: Blob[] } | { crash: string };
