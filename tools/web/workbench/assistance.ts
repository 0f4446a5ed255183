// Completion, hover and the call around the cursor.
import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  completionStatus,
} from "@codemirror/autocomplete";
import { Prec } from "@codemirror/state";
import { type EditorView, hoverTooltip, keymap, type Tooltip } from "@codemirror/view";
import { make } from "../page/dom";
import { type Bench, byId } from "./bench";
import type { Editor } from "./editor";
import { isSource } from "./files";
import type { Hover, Offer } from "./protocol";
import { placeWord, type Service } from "./service";

// A hover waits this long for its values, which need the whole model.
const VALUES_MS = 500;
const SIGNATURE_DELAY_MS = 200;
const WORD = /^[\p{L}\p{N}_]*$/u;

function about({ source, documentation }: Offer | Hover): HTMLElement {
  return make(
    "div",
    { className: "about" },
    source && make("pre", {}, source),
    documentation && make("p", {}, documentation),
  );
}

async function complete(bench: Bench, service: Service, context: CompletionContext): Promise<CompletionResult | null> {
  if (!context.explicit && !context.matchBefore(/[\p{L}_][\p{L}\p{N}_]*|[.["]/u)) return null;

  const answer = await service.ask("completions", bench.files, { at: placeWord(bench.shown, context.pos) });
  if (!answer) return null;

  // Among equally good matches, the compiler's order stands.
  const options = answer.offers.map((offer, rank) => ({
    label: offer.text,
    sortText: String(rank).padStart(6, "0"),
    detail: offer.kind,
    info: offer.source ? () => about(offer) : undefined,
  }));
  return { from: answer.from, to: Math.max(answer.to, context.pos), options, validFor: WORD };
}

function hoverText(hover: Hover): HTMLElement {
  const text = about(hover);
  const facts = [hover.owner && `In ${hover.owner}`, hover.unit && `Unit: ${hover.unit}`];
  for (const fact of facts) if (fact) text.append(make("p", {}, fact));
  if (hover.values.length) text.append(make("p", {}, "At the start:"), make("pre", {}, hover.values.join("\n")));
  return text;
}

async function describe(bench: Bench, service: Service, position: number): Promise<Hover | undefined> {
  const { files } = bench;
  const at = placeWord(bench.shown, position);
  const brief = await service.ask("hover", files, { at });
  if (!brief?.hover) return undefined;

  const timer = setTimeout(() => service.stop(), VALUES_MS);
  const full = await service.ask("hover", files, { at, values: "" });
  clearTimeout(timer);
  return full?.hover ?? brief.hover;
}

// The line under the text shows the call that is being typed. Returns a function that drops the update that is due.
function followCalls(bench: Bench, editor: Editor, service: Service): () => void {
  const update = async (): Promise<void> => {
    const at = placeWord(bench.shown, editor.cursor());
    const call = isSource(bench.shown) ? await service.ask("signature", bench.files, { at }) : null;
    if (!call?.name) return;

    const parameters = call.parameters.flatMap((text, i) => [
      i ? ", " : "",
      i === call.active ? make("b", {}, text) : text,
    ]);
    byId("hint").replaceChildren(make("code", {}, `${call.name}(`, ...parameters, ")"));
  };

  let timer = 0;
  bench.on(["moved", "opened"], () => {
    byId("hint").replaceChildren();
    clearTimeout(timer);
    timer = window.setTimeout(update, SIGNATURE_DELAY_MS);
  });
  return () => clearTimeout(timer);
}

export function addAssistance(bench: Bench, editor: Editor): void {
  const completer = bench.newService();
  const describer = bench.newService();
  const dropSignature = followCalls(bench, editor, describer);

  const tooltip = async (_: unknown, position: number): Promise<Tooltip | null> => {
    const hover = await describe(bench, describer, position);
    return hover ? { pos: hover.from, end: hover.to, create: () => ({ dom: hoverText(hover) }) } : null;
  };

  // A keyboard or a finger cannot hover.
  const explain = (): boolean => {
    if (!isSource(bench.shown)) return false;

    // Asking for a signature would end the question.
    dropSignature();
    describe(bench, describer, editor.cursor()).then((hover) =>
      byId("hint").replaceChildren(hover ? hoverText(hover) : "Put the cursor on a name first."),
    );
    return true;
  };
  byId("explain").onclick = explain;

  const keys = [
    { key: "F1", run: explain },
    // A list that has only just opened takes no key, and Tab must not leave the text then.
    { key: "Tab", run: (view: EditorView) => acceptCompletion(view) || completionStatus(view.state) === "active" },
  ];
  editor.services.push(
    autocompletion({ override: [(context) => complete(bench, completer, context)], icons: false }),
    hoverTooltip(tooltip, { hideOnChange: true }),
    Prec.high(keymap.of(keys)),
  );
}
