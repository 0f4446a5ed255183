// The commands that the compiler answers with edits, and the way to a name's declaration.
import { EditorView, keymap } from "@codemirror/view";
import { sentence } from "../page/dom";
import { type Bench, byId } from "./bench";
import { askForm, field, textBox } from "./dialog";
import type { Editor } from "./editor";
import { isSource } from "./files";
import type { Plan } from "./protocol";
import { type Given, placeWord, type Service } from "./service";

export class Refactoring {
  private readonly service: Service;

  constructor(
    private readonly bench: Bench,
    private readonly editor: Editor,
  ) {
    this.service = bench.newService();
    const rename = this.inSource(() => this.rename(bench.shown, editor.cursor()));
    const format = this.inSource(() => this.format());
    byId("rename").onclick = rename;
    byId("format").onclick = format;

    const follow = (event: MouseEvent, view: EditorView): boolean => {
      const position = event.ctrlKey || event.metaKey ? view.posAtCoords(event) : null;
      if (position !== null) this.goToDeclaration(position);
      return position !== null;
    };
    editor.services.push(
      EditorView.domEventHandlers({ mousedown: follow }),
      keymap.of([
        { key: "F2", run: rename },
        { key: "Shift-Alt-f", run: format },
        { key: "F12", run: this.inSource(() => this.goToDeclaration(editor.cursor())) },
      ]),
    );
  }

  /** Asks for edits, and makes them unless the plan that it returns has a refusal. */
  async carryOut(name: "rename" | "format" | "gesture", given: Given): Promise<Plan> {
    const { files } = this.bench;
    byId("editor").ariaBusy = "true";
    const plan = await this.service.ask(name, files, given);
    byId("editor").ariaBusy = "false";
    if (!plan || files !== this.bench.files)
      return { edits: [], choices: [], usesLeft: 0, refusal: "the text has changed meanwhile; try again" };
    return { ...plan, refusal: plan.refusal ?? this.editor.apply(plan.edits, name === "gesture") };
  }

  async rename(file: string, offset: number): Promise<void> {
    const at = placeWord(file, offset);
    const found = await this.service.ask("name", this.bench.files, { at });
    if (!found) return;
    if (found.obstacle) return this.bench.say(sentence(found.obstacle));

    const name = textBox(found.name);
    const act = async (): Promise<string | null> =>
      (await this.carryOut("rename", { file, at, name: name.value.trim() })).refusal;
    await askForm(`Rename ${found.name}`, "Rename", [field("New name", name)], act);
  }

  private inSource(act: () => void): () => boolean {
    return () => {
      if (isSource(this.bench.shown)) act();
      else this.bench.say("That is for .hm files only.");
      return true;
    };
  }

  private async format(): Promise<void> {
    const { refusal, edits } = await this.carryOut("format", { file: this.bench.shown });
    if (refusal || !edits.length) this.bench.say(sentence(refusal ?? "the text is tidy already"));
  }

  private async goToDeclaration(offset: number): Promise<void> {
    const found = await this.service.ask("name", this.bench.files, { at: placeWord(this.bench.shown, offset) });
    if (!found?.definition) return;

    if (found.definition.file === null) this.bench.say("This is declared in the standard library.");
    else this.editor.reveal(found.definition);
  }
}
