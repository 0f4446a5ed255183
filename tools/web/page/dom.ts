// Makes elements. Strings only ever become text nodes or properties, so nothing that a model says is read as markup.

type Child = Node | string | null | false;

const SHOWN_DIGITS = 6;
const MOST_LISTED = 8;
const DATE = /^\d{4}-\d\d-\d\d/;

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child): child is Node | string => Boolean(child)));
  return element;
}

let lastDownload = "";

/** Has the browser save a file. Its bytes are held until the next one. */
export function download(name: string, file: Blob): void {
  URL.revokeObjectURL(lastDownload);
  lastDownload = URL.createObjectURL(file);
  make("a", { href: lastDownload, download: name }).click();
}

export function closeButton(label: string, onclick: () => void): HTMLButtonElement {
  return make("button", { className: "close", ariaLabel: label, title: label, onclick }, "×");
}

/** A chart from the module, whose renderer has escaped its texts. */
export function drawing(svg: string, label: string): HTMLElement {
  const holder = make("div", { className: "drawing", innerHTML: svg });
  holder.querySelector("title")?.replaceChildren(label);
  return holder;
}

/** Documentation: an empty line parts paragraphs, and indented lines keep their shape. */
export function prose(text: string | null): HTMLElement[] {
  return (text?.split(/\n\s*\n/) ?? []).map((part) => make(/^(\s|[-*] )/m.test(part) ? "pre" : "p", {}, part));
}

export function rounded(value: number | null): string {
  return value === null ? "" : String(Number.isSafeInteger(value) ? value : Number(value.toPrecision(SHOWN_DIGITS)));
}

/** A rounded number with gaps between its thousands. They are no characters, so a copy of it is still a number. */
export function grouped(value: number | null): Child[] {
  const [, whole, rest] = /^(-?\d{5,})(.*)/.exec(rounded(value)) ?? [];
  if (!whole) return [rounded(value)];

  const [first, ...groups] = whole.split(/\B(?=(?:\d{3})+$)/);
  return [first, ...groups.map((group) => make("span", { className: "thousands" }, group)), rest];
}

/** Such as "A, B and C". A long list is cut short. */
export function listed(items: string[]): string {
  const parts =
    items.length > MOST_LISTED ? [...items.slice(0, MOST_LISTED - 1), `${items.length - MOST_LISTED + 1} more`] : items;
  return parts.length > 1 ? `${parts.slice(0, -1).join(", ")} and ${parts[parts.length - 1]}` : parts.join("");
}

/** The compiler's messages start in lower case, and have no full stop. */
export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
}

export function withUnit(name: string, unit: string | null): string {
  return unit ? `${name} [${unit}]` : name;
}

// A number is rounded, with all its digits as the tooltip. A date is never broken at its hyphens.
function cell(value: string | number | null): HTMLElement {
  if (typeof value === "number") return make("td", { title: String(value) }, ...grouped(value));
  return make("td", DATE.test(value ?? "") ? { className: "date" } : {}, value);
}

export function table(caption: string | null, headers: string[], rows: (string | number | null)[][]): HTMLElement {
  const head = make("tr", {}, ...headers.map((header) => make("th", { scope: "col" }, header)));
  const body = rows.map((row) => make("tr", {}, ...row.map(cell)));
  const whole = make(
    "table",
    {},
    caption && make("caption", {}, caption),
    make("thead", {}, head),
    make("tbody", {}, ...body),
  );
  return make("div", { className: "scroller", tabIndex: 0 }, whole);
}

export function note(text: string | Child[]): HTMLElement {
  return make("p", { className: "note" }, ...[text].flat());
}

// Makes `old` like `fresh`. Changing the few attributes and texts that differ costs the browser far less than new
// elements do, and keeps the focus and the places that were scrolled to.
function patch(old: ChildNode, fresh: ChildNode): void {
  if (old.nodeName !== fresh.nodeName) {
    old.replaceWith(fresh);
  } else if (old instanceof Element && fresh instanceof Element) {
    for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    for (const name of fresh.getAttributeNames()) {
      const value = fresh.getAttribute(name) ?? "";
      if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    }
    if (old instanceof HTMLElement && fresh instanceof HTMLElement) old.onclick = fresh.onclick;
    patchChildren(old, [...fresh.childNodes]);
  } else if (old.nodeValue !== fresh.nodeValue) {
    old.nodeValue = fresh.nodeValue;
  }
}

function patchChildren(parent: Element, children: ChildNode[]): void {
  const olds = [...parent.childNodes];
  for (const [index, child] of children.entries()) {
    if (index < olds.length) patch(olds[index], child);
    else parent.append(child);
  }
  for (const extra of olds.slice(children.length)) extra.remove();
}

/** Makes an element hold these. If that takes the focused button away, the keyboard goes on from the view. */
export function refill(element: HTMLElement, children: (HTMLElement | null | false)[]): void {
  const focused = element.contains(document.activeElement);
  patchChildren(
    element,
    children.filter((child) => child instanceof HTMLElement),
  );
  if (focused && !element.contains(document.activeElement)) element.closest("main")?.focus({ preventScroll: true });
}
