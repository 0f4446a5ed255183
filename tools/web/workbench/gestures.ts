// The buttons, forms and keys by which one draws. The compiler turns each gesture into edits: see compiler/ide/gesture.h.
import { make, sentence } from "../page/dom";
import { type Box, type DiagramKind, isMarker, titleOf } from "../page/scene";
import type { Bench } from "./bench";
import { askForm, choice, field, textBox } from "./dialog";
import type { Drawing, Drawn } from "./drawing";
import type { Editor } from "./editor";
import { counted } from "./problems";
import type { Refactoring } from "./refactoring";
import { type Given, placeWord } from "./service";

interface Tool {
  label: string;
  title: string;
  kinds: DiagramKind[];
  use(drawn: Drawn): void;
}

const OUTSIDE: [string, string] = ["The outside", ""];

export class Gestures {
  private readonly tools: Tool[] = [
    { label: "Stock", title: "Add a level", kinds: ["stock", "class"], use: (drawn) => this.addMember(drawn, "stock") },
    {
      label: "Flow",
      title: "Add a rate that fills or drains a stock",
      kinds: ["stock"],
      use: (drawn) => this.addFlow(drawn),
    },
    {
      label: "Variable",
      title: "Add a value that is worked out at every step",
      kinds: ["stock", "class"],
      use: (drawn) => this.addMember(drawn, "variable"),
    },
    {
      label: "Constant",
      title: "Add a number",
      kinds: ["stock", "class"],
      use: (drawn) => this.addMember(drawn, "constant"),
    },
    { label: "Class", title: "Add a kind of thing", kinds: ["class", "instance"], use: () => this.addClass() },
    {
      label: "Instance",
      title: "Add one or many of a class",
      kinds: ["class", "instance"],
      use: (drawn) => this.addInstance(drawn),
    },
    {
      label: "Link",
      title: "Link two boxes. You can also drag from one to the other",
      kinds: ["stock", "class", "instance"],
      use: (drawn) => this.chooseLink(drawn),
    },
    {
      label: "Rename",
      title: "Rename the chosen box (F2)",
      kinds: ["stock", "class", "instance", "state"],
      use: () => this.rename(),
    },
    {
      label: "Delete",
      title: "Delete the chosen box (Delete)",
      kinds: ["stock", "class", "instance", "state"],
      use: () => this.remove(),
    },
  ];

  constructor(
    private readonly bench: Bench,
    private readonly editor: Editor,
    private readonly drawing: Drawing,
    private readonly refactoring: Refactoring,
  ) {
    const buttons = this.tools.map(({ label, title, use }) =>
      make("button", { title, onclick: () => this.ifCurrent(use) }, label),
    );
    drawing.tools.append(...buttons, make("button", { title: "Ctrl+Z", onclick: () => editor.undo() }, "Undo"));
    drawing.onDrawn = () => {
      for (const [index, { kinds }] of this.tools.entries())
        buttons[index].hidden = !kinds.includes(drawing.drawn?.kind ?? "stock");
    };
    drawing.onLink = (from, to) => this.ifCurrent((drawn) => this.dragged(drawn, from, to));
    drawing.view.canvas.addEventListener("keydown", (event) => this.pressed(event));
  }

  // The places of an older diagram would point at other text.
  private ifCurrent(act: (drawn: Drawn) => void): void {
    const drawn = this.drawing.current();
    if (drawn) act(drawn);
    else this.bench.say("The diagram is of an earlier text. Mend the errors first, or undo.");
  }

  private pressed(event: KeyboardEvent): void {
    const key = `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.key}`;
    const actions: Record<string, () => void> = {
      F2: () => this.ifCurrent(() => this.rename()),
      Delete: () => this.ifCurrent(() => this.remove()),
      Backspace: () => this.ifCurrent(() => this.remove()),
      "Ctrl+z": () => this.editor.undo(),
      "Ctrl+Z": () => this.editor.redo(),
      "Ctrl+y": () => this.editor.redo(),
    };
    if (!actions[key]) return;

    event.preventDefault();
    actions[key]();
  }

  /** The box's declaration, as a request takes it. It is empty where that is in no file of the user's. */
  private placeOf(box: Box | null | undefined): string {
    return box?.span ? placeWord(box.span.file, this.drawing.offsetOf(box.span)) : "";
  }

  private boxChoice(boxes: Box[], chosen?: Box | null, ...more: [string, string][]): HTMLSelectElement {
    const options = boxes.filter(({ span }) => span).map((box): [string, string] => [titleOf(box), box.id]);
    return choice([...more, ...options], chosen?.id);
  }

  // The class that is chosen, or that the chosen box belongs to, comes up first.
  private classChoice({ classes }: Drawn, ...more: [string, string][]): HTMLSelectElement {
    const box = this.drawing.view.selected();
    const own = classes.flatMap(({ name, file, from }): [string, string][] =>
      file === null ? [] : [[name, placeWord(file, from)]],
    );
    const likely = own.find(([name]) => name === (box?.kind === "class" ? box.name : box?.group));
    return choice([...more, ...own], likely?.[1]);
  }

  // Returns a refusal, or null.
  private async carryOut(given: Given, shownIn?: DiagramKind): Promise<string | null> {
    const plan = await this.refactoring.carryOut("gesture", { define: this.bench.define, ...given });
    if (plan.choices.length) return this.chooseRelation(given, plan.choices);
    if (plan.refusal) return plan.refusal;

    if (shownIn) this.drawing.expect(shownIn);
    if (plan.usesLeft)
      this.bench.say(`The text still names it in ${counted(plan.usesLeft, "place")}, now marked as errors.`);
    this.bench.tell("drew");
    return null;
  }

  private async carryOutAtOnce(given: Given): Promise<void> {
    const refusal = await this.carryOut(given);
    if (refusal) this.bench.say(sentence(refusal));
  }

  private chooseRelation(given: Given, names: string[]): null {
    const via = choice(names.map((name) => [name, name]));
    askForm("By which relation?", "Link", [field("Relation", via)], () => this.carryOut({ ...given, via: via.value }));
    return null;
  }

  private addMember(drawn: Drawn, kind: "stock" | "variable" | "constant"): void {
    const [name, value] = [textBox(), textBox("", kind === "constant" ? "1" : "0")];
    const owner = this.classChoice(drawn, ["The whole model", ""]);
    const label = { stock: "At the start", variable: "Equation", constant: "Value" }[kind];
    const fields = [
      field("Name", name),
      field(label, value),
      ...(drawn.classes.length ? [field("Part of", owner)] : []),
    ];

    askForm(`Add a ${kind}`, "Add", fields, () =>
      this.carryOut({ kind, name: name.value.trim(), value: value.value.trim(), from: owner.value }),
    );
  }

  private addFlow({ scene }: Drawn, start = this.drawing.view.selected(), end?: Box): void {
    const stocks = scene.boxes.filter(({ kind }) => kind === "stock");
    const [name, value] = [textBox(), textBox("", "0")];
    const [from, to] = [this.boxChoice(stocks, start, OUTSIDE), this.boxChoice(stocks, end, OUTSIDE)];
    const placeIn = (select: HTMLSelectElement): string => this.placeOf(stocks.find(({ id }) => id === select.value));

    const fields = [field("Name", name), field("From", from), field("To", to), field("Equation", value)];
    askForm("Add a flow", "Add", fields, () =>
      this.carryOut({
        kind: "flow",
        name: name.value.trim(),
        value: value.value.trim(),
        from: placeIn(from),
        to: placeIn(to),
      }),
    );
  }

  private addClass(): void {
    const name = textBox();
    askForm("Add a class", "Add", [field("Name", name)], () =>
      this.carryOut({ kind: "class", name: name.value.trim() }, "class"),
    );
  }

  private addInstance(drawn: Drawn): void {
    const [name, size, kind] = [textBox(), textBox("", "1"), this.classChoice(drawn)];
    const fields = [field("Name", name), field("Class", kind), field("How many", size)];
    askForm("Add an instance", "Add", fields, () => {
      const value = size.value.trim() === "1" ? "" : size.value.trim();
      return this.carryOut({ kind: "instance", name: name.value.trim(), from: kind.value, value }, "instance");
    });
  }

  // The fields of a new relation, and what they say.
  private relationFields(): [HTMLElement[], () => Given] {
    const name = textBox();
    const many = choice([
      ["One", ""],
      ["Any number", "many"],
    ]);
    return [
      [field("Name", name), field("Each links", many)],
      () => ({ name: name.value.trim(), many: many.value || null }),
    ];
  }

  private dragged(drawn: Drawn, from: Box, to: Box): void {
    const given = { kind: "link", from: this.placeOf(from), to: this.placeOf(to) };
    if (from.kind === "stock" && to.kind === "stock") {
      this.addFlow(drawn, from, to);
    } else if (from.kind === "class" && to.kind === "class") {
      const [fields, relation] = this.relationFields();
      askForm(`Relate ${from.text} to ${to.text}`, "Link", fields, () => this.carryOut({ ...given, ...relation() }));
    } else {
      this.carryOutAtOnce(given);
    }
  }

  private chooseLink({ scene, kind }: Drawn): void {
    const boxes = scene.boxes.filter((box) => !isMarker(box) && (kind !== "class" || box.kind === "class"));
    const [from, to] = [this.boxChoice(boxes, this.drawing.view.selected()), this.boxChoice(boxes)];
    const placeIn = (select: HTMLSelectElement): string => this.placeOf(boxes.find(({ id }) => id === select.value));
    const [more, relation] = kind === "class" ? this.relationFields() : [[], () => ({})];

    askForm("Link", "Link", [field("From", from), field("To", to), ...more], () =>
      this.carryOut({ kind: "link", from: placeIn(from), to: placeIn(to), ...relation() }),
    );
  }

  // Null after saying why there is none.
  private ownSelection(): Box | null {
    const box = this.drawing.view.selected();
    if (!box) this.bench.say("Choose a box first.");
    else if (!box.span) this.bench.say(`${box.text} is not declared in this model's own files.`);
    return box?.span ? box : null;
  }

  private rename(): void {
    const span = this.ownSelection()?.span;
    if (span) this.refactoring.rename(span.file, this.drawing.offsetOf(span));
  }

  private remove(): void {
    const box = this.ownSelection();
    if (box) this.carryOutAtOnce({ kind: "delete", from: this.placeOf(box) });
  }
}
