// Makes a model of files that have arrived. Another tool's is imported, and data alone join the open model.
import { make, note } from "../page/dom";
import { readChosen, readDropped } from "./arrivals";
import { type Bench, byId } from "./bench";
import { askForm, choice, field, inform } from "./dialog";
import { baseName, isForeign, isSource, type ProjectFile, pathsFor, Refusal, withoutExtension } from "./files";
import type { Keeper } from "./keeper";
import { problemText } from "./problems";
import type { Problem } from "./protocol";
import type { Given, Service } from "./service";

const MOST_PROBLEMS = 8;

function busyWith<Value>(work: Promise<Value>): Promise<Value> {
  byId("open").ariaBusy = "true";
  return work.finally(() => {
    byId("open").ariaBusy = "false";
  });
}

function joined(old: ProjectFile[], fresh: ProjectFile[]): ProjectFile[] {
  return [...new Map([...old, ...fresh].map((file) => [file.name, file])).values()];
}

// A file that comes without its folder replaces the only one of its name, unless the model wants several of that name.
function inItsFolder(file: ProjectFile, old: ProjectFile[]): ProjectFile {
  const namesakes = old.filter(({ name }) => baseName(name) === file.name);
  const replaces = namesakes.length === 1 && pathsFor(file.name, old).size <= 1;
  return replaces ? { ...file, name: namesakes[0].name } : file;
}

// The models that no source imports.
function candidatesAmong(files: ProjectFile[]): ProjectFile[] {
  const models = files.filter(({ name }) => isSource(name) || isForeign(name));
  const isImported = (model: ProjectFile): boolean => {
    const others = files.filter((other) => other !== model);
    return pathsFor(model.name, others).size > 0;
  };
  const roots = models.filter((model) => !isImported(model));
  return roots.length ? roots : models;
}

// A folder may hold the changes and the results of many runs, and each would give other numbers. So the user says which
// are meant, as with --dataset and --values. Null if they would rather not go on.
async function chooseVensimInputs(model: ProjectFile, others: ProjectFile[]): Promise<Given | null> {
  const paths = /\.mdl$/i.test(model.name) ? others.map(({ name }) => name) : [];
  const uses = paths
    .filter((path) => /\.(cin|dat|vdfx?)$/i.test(path))
    .map((path) => {
      const use: [string, string] = /\.cin$/i.test(path)
        ? ["Apply its changes", "changes"]
        : ["Use its data", "datasets"];
      return { path, select: choice([["Leave it out", ""], use]) };
    });

  const fields = uses.map(({ path, select }) => field(baseName(path), select));
  if (uses.length && !(await askForm(`What goes with ${model.name}?`, "Import", fields, () => null))) return null;

  const chosen = (use: string): string =>
    uses.flatMap(({ path, select }) => (select.value === use ? path : [])).join("\n");
  return { datasets: chosen("datasets"), changes: chosen("changes") };
}

function problemList(problems: Problem[]): HTMLElement {
  const items = problems.slice(0, MOST_PROBLEMS).map((problem) => make("li", {}, problemText(problem)));
  const rest = problems.length - items.length;
  return make("ul", { className: "remarks" }, ...items, rest > 0 && make("li", {}, `And ${rest} more.`));
}

export class Opener {
  private readonly service: Service;
  /** Those of a model that could not be imported, while its dialog is open. Its data may still come. */
  private waiting: { files: ProjectFile[]; dialog: HTMLDialogElement } | null = null;

  constructor(
    private readonly bench: Bench,
    private readonly keeper: Keeper,
  ) {
    this.service = bench.newService();
    const chooser = byId<HTMLInputElement>("chooser");
    byId("open").onclick = () => chooser.click();
    chooser.onchange = () => {
      this.receive(readChosen([...(chooser.files ?? [])]));
      chooser.value = "";
    };

    // Before the editor, which would paste a file's text.
    const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
    addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault(), true);
    const drop = (event: DragEvent): void => {
      if (!event.dataTransfer || !hasFiles(event)) return;
      event.preventDefault();
      event.stopPropagation();
      this.receive(readDropped(event.dataTransfer));
    };
    addEventListener("drop", drop, true);
  }

  private async receive(arriving: Promise<ProjectFile[]>): Promise<void> {
    try {
      await this.take(await busyWith(arriving));
    } catch (error) {
      const text = error instanceof Refusal ? error.message : `The browser could not read the files: ${error}`;
      inform("Nothing was opened", make("p", {}, text));
    }
  }

  private async take(arrived: ProjectFile[]): Promise<void> {
    const { bench } = this;
    const earlier = this.waiting?.dialog.open ? this.waiting.files : [];
    this.waiting?.dialog.close();
    this.waiting = null;
    if (!arrived.length) throw new Refusal("There is no file in that.");

    // What the open model imports is a part of it, and not a model to open.
    const isWanted = ({ name }: ProjectFile): boolean => !bench.file(name) && pathsFor(name, bench.files).size > 0;
    const files = joined(earlier, arrived);
    const candidates = earlier.length ? [files[0]] : candidatesAmong(files);
    if (!earlier.length && candidates.every(isWanted)) return this.add(arrived);
    if (candidates.length === 1) return this.open(candidates[0], files);

    const chosen = choice(candidates.map(({ name }, index) => [name, String(index)]));
    const isChosen = await askForm("There are several models", "Open", [field("Model", chosen)], () => null);
    const model = candidates[Number(chosen.value)];
    const others = files.filter((file) => !candidates.includes(file));
    if (isChosen) await this.open(model, others);
  }

  private add(arrived: ProjectFile[]): void {
    const old = this.bench.files;
    this.bench.edit(
      joined(
        old,
        arrived.map((file) => inItsFolder(file, old)),
      ),
    );
    this.bench.say(`Added to this model: ${arrived.map(({ name }) => name).join(", ")}.`);
  }

  private async open(model: ProjectFile, all: ProjectFile[]): Promise<void> {
    const others = all.filter((file) => file !== model);
    if (isSource(model.name)) return this.keeper.openNew([model, ...others]);

    const inputs = await chooseVensimInputs(model, others);
    if (!inputs) return;

    this.bench.say(`Importing ${model.name}…`);
    const answer = await busyWith(this.service.ask("import", [model, ...others], inputs));
    if (!answer) return;
    this.bench.say("");
    if (answer.source === undefined) return this.wait([model, ...others], answer.problems);

    const stem = withoutExtension(model.name);
    const source = { name: `${stem}.hm`, text: answer.source };
    const layout = answer.layout ? [{ name: `${stem}.layout`, text: answer.layout }] : [];
    const data = others.filter(({ name }) => pathsFor(name, [source]).size > 0);
    this.keeper.openNew([source, ...layout, ...data]);
    if (answer.problems.length) inform(`${model.name} was imported, with remarks`, problemList(answer.problems));
  }

  private wait(files: ProjectFile[], problems: Problem[]): void {
    const more = make("button", { onclick: () => byId("chooser").click() }, "Add files");
    const advice = note("If it needs data files, drop or add them now.");
    const errors = problemList(problems.filter(({ isError }) => isError));
    this.waiting = { files, dialog: inform(`${files[0].name} could not be imported`, errors, advice, more) };
  }
}
