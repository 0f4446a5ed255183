// Small forms in a modal dialog.
import { make, sentence } from "../page/dom";

export function textBox(value = "", placeholder = ""): HTMLInputElement {
  return make("input", {
    type: "text",
    value,
    placeholder,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
  });
}

/** Each option is a label and a value. */
export function choice(options: [string, string][], chosen?: string): HTMLSelectElement {
  return make("select", {}, ...options.map(([label, value]) => new Option(label, value, false, value === chosen)));
}

export function field(label: string, control: HTMLElement): HTMLElement {
  return make("label", {}, make("span", {}, label), control);
}

/** It leaves the document when it closes, and the browser gives the focus back. */
function openDialog(title: string, ...content: (HTMLElement | false)[]): HTMLDialogElement {
  const dialog = make("dialog", { ariaLabel: title }, make("h2", {}, title), ...content);
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

function closer(label: string): HTMLElement {
  const button = make("button", { type: "button" }, label);
  button.onclick = () => button.closest("dialog")?.close();
  return button;
}

export function inform(title: string, ...content: (HTMLElement | false)[]): HTMLDialogElement {
  return openDialog(title, ...content, make("div", { className: "row ends" }, closer("Close")));
}

/** `act` returns a complaint, which keeps the form open, or null. The promise says whether it was done. */
export function askForm(
  title: string,
  verb: string,
  fields: HTMLElement[],
  act: () => Promise<string | null> | string | null,
): Promise<boolean> {
  const complaint = make("p", { className: "complaint", role: "alert" });
  const submit = make("button", { type: "submit", className: "main" }, verb);
  const form = make("form", {}, ...fields, complaint, make("div", { className: "row ends" }, closer("Cancel"), submit));
  const dialog = openDialog(title, form);
  form.querySelector("input")?.select();

  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;

    form.ariaBusy = "true";
    const refusal = await act();
    form.ariaBusy = "false";
    complaint.textContent = refusal && sentence(refusal);
    if (!refusal) dialog.close("done");
  };
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "done")));
}
