// A button for each of the model's files, and a form to add, rename or remove one.
import { make, refill } from "../page/dom";
import { type Bench, byId } from "./bench";
import { askForm, field, textBox } from "./dialog";
import { isSource, type ProjectFile, titleOf } from "./files";

function complaintAbout(bench: Bench, name: string, old?: ProjectFile): string | null {
  if (!name) return "a file needs a name";
  if (name !== old?.name && bench.file(name)) return `there is a file called ${name} already`;
  if (!old) return /\.(hm|csv)$/i.test(name) ? null : "the name must end in .hm or .csv";
  return isSource(name) === isSource(old.name) ? null : "the name must keep its ending";
}

function addFile(bench: Bench): void {
  const name = textBox("", "parts.hm or data.csv");
  askForm("Add a file", "Add", [field("Name", name)], () => {
    const fresh = { name: name.value.trim(), text: "" };
    const complaint = complaintAbout(bench, fresh.name);
    if (complaint) return complaint;

    bench.edit([...bench.files, fresh]);
    bench.show(fresh.name);
    return null;
  });
}

// Another tab's changes may come in while the form is open, so each action looks at the files afresh.
function manageFile(bench: Bench, file: ProjectFile): void {
  const isThis = (other: ProjectFile): boolean => other.name === file.name;
  const others = (): ProjectFile[] => bench.files.filter((other) => !isThis(other));
  const name = textBox(file.name);
  const action = (label: string, act: () => void): HTMLElement => {
    const onclick = (): void => {
      name.closest("dialog")?.close();
      act();
    };
    return make("button", { type: "button", onclick }, label);
  };

  const remove = (): unknown => confirm(`Remove ${file.name} from this model?`) && bench.edit(others());
  const putFirst = (): void => bench.edit([...bench.files.filter(isThis), ...others()]);
  const actions = make(
    "div",
    { className: "row" },
    file !== bench.files[0] && action("Remove", remove),
    file !== bench.files[0] && isSource(file.name) && action("Run this file", putFirst),
  );

  askForm(file.name, "Rename", [field("Name", name), actions], () => {
    const wanted = name.value.trim();
    const complaint = bench.file(file.name) ? complaintAbout(bench, wanted, file) : "this file has gone meanwhile";
    if (complaint) return complaint;

    bench.edit(bench.files.map((other) => (isThis(other) ? { ...other, name: wanted } : other)));
    bench.show(wanted);
    return null;
  });
}

export function addTabs(bench: Bench): void {
  const tabOf = (file: ProjectFile): HTMLElement => {
    const isShown = file.name === bench.shown;
    const onclick = (): void => (isShown ? manageFile(bench, file) : bench.show(file.name));
    const title = isShown ? "Rename or remove this file" : "Show this file";
    return make("button", { ariaPressed: String(isShown), title, onclick }, file.name);
  };

  byId("add-file").onclick = () => addFile(bench);
  bench.on(["changed", "shown"], () => {
    refill(byId("files"), bench.files.map(tabOf));
    document.title = `${titleOf(bench.files)} – Hector workbench`;
  });
}
