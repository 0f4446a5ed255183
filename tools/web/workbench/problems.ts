// Checks the files after each change, marks what is wrong in the text, and lists it below.
import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { keymap } from "@codemirror/view";
import { make, sentence } from "../page/dom";
import { type Bench, byId } from "./bench";
import type { Editor } from "./editor";
import { isSource } from "./files";
import type { Problem } from "./protocol";

const MOST_LISTED = 30;

/** Such as "model.hm:3: there is no Birth. Did you mean Births?" */
export function problemText({ file, line, message, hint }: Problem): string {
  return `${file === null ? "" : `${file}:${line}: `}${message}${hint ? `. ${sentence(hint)}` : ""}`;
}

export function countErrors(problems: Problem[]): number {
  return problems.filter(({ isError }) => isError).length;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function marksOf(bench: Bench, problems: Problem[]): Diagnostic[] {
  return problems
    .filter(({ file }) => file === bench.shown)
    .map(({ from, to, isError, message, hint }) => ({
      from,
      to,
      severity: isError ? "error" : "warning",
      message: hint ? `${message}\n${hint}` : message,
    }));
}

function itemOf(bench: Bench, editor: Editor, problem: Problem): HTMLElement {
  const { files } = bench;
  const inText = (act: () => void) => (): void => {
    if (files === bench.files) act();
    editor.view.focus();
  };

  const place = make(
    "button",
    { className: "plain", onclick: inText(() => editor.reveal(problem)) },
    problemText(problem),
  );
  const fixes = problem.fixes.map(({ title, edit }) =>
    make("button", { onclick: inText(() => editor.apply([edit], true)) }, title),
  );
  return make("li", { className: problem.isError ? "error" : "warning" }, place, ...fixes);
}

function show(bench: Bench, editor: Editor, problems: Problem[]): void {
  const errors = countErrors(problems);
  const warnings = problems.length - errors;
  const counts = [errors && counted(errors, "error"), warnings && counted(warnings, "warning")].filter(Boolean);
  byId("verdict").textContent = counts.join(", ") || "No errors";
  byId("verdict").className = errors ? "error" : "";

  const listed = [...problems].sort((a, b) => Number(b.isError) - Number(a.isError)).slice(0, MOST_LISTED);
  byId("problems").replaceChildren(...listed.map((problem) => itemOf(bench, editor, problem)));

  const { view } = editor;
  if (typeof bench.file(bench.shown)?.text === "string")
    view.dispatch(setDiagnostics(view.state, marksOf(bench, problems)));
}

/** The list is aria-busy until it is of the present text. */
export function addProblems(bench: Bench, editor: Editor): void {
  const service = bench.newService((cause) => {
    show(bench, editor, [
      { file: null, line: 0, from: 0, to: 0, isError: true, message: cause, hint: null, fixes: [] },
    ]);
    byId("problems").ariaBusy = "false";
  });
  editor.services.push(keymap.of(lintKeymap));

  let asked = { files: bench.files, shown: bench.shown };
  bench.on(["changed", "shown"], async () => {
    const { files, shown } = bench;
    if (asked.files === files && asked.shown === shown) return;
    asked = { files, shown };

    byId("problems").ariaBusy = "true";
    const answer = await service.ask("check", files, { file: isSource(shown) && shown });
    if (!answer || files !== bench.files) return;

    bench.verdict = { ...answer, files };
    if (!answer.defines.includes(bench.define ?? "")) bench.define = answer.defines[0] ?? null;
    show(bench, editor, answer.problems);
    byId("problems").ariaBusy = "false";
    bench.tell("checked");
  });
}
