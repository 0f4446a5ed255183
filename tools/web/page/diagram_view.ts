// An interactive diagram: pan, zoom, search, a key, a selected box with its details, and loops. It only shows the
// scenes that it is given and reports gestures, so the published page and an editor can both hold one. It has no ids,
// and needs theme.css and diagram.css.
import { Camera } from "./diagram_camera";
import { findBoxes, linksOf, loopName, type Navigator, stopsOf, summaryOf } from "./diagram_details";
import { followGestures } from "./diagram_gestures";
import { keyTo } from "./diagram_key";
import { boundsOf, distance } from "./diagram_routes";
import { drawConnector, svg } from "./diagram_shapes";
import { type BoxLoop, type Hit, Sheet } from "./diagram_sheet";
import markup from "./diagram_view.html";
import { closeButton, make } from "./dom";
import type { Words } from "./protocol";
import {
  type Box,
  isMarker,
  type LoopMark,
  type Point,
  type Scene,
  type SceneSymbol,
  type SceneView,
  type SourceSpan,
  titleOf,
  viewsWith,
} from "./scene";

const ZOOM_STEP = 1.3;
const PAN_STEP = 80;
const DIRECTIONS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

const NO_VIEW: SceneView = { name: "", authored: false, symbols: [], connectors: [], frames: [] };
const NO_SCENE: Scene = { boxes: [], arrows: [], views: [] };

export interface DiagramOptions {
  /** The user has selected a box, or none. The span is that of the class's member which was hit, or else the box's. */
  onSelect?(box: Box | null, span?: SourceSpan): void;
  /** The user has drawn a link. Without this, a drag from a box pans as any other does. */
  onLink?(from: Box, to: Box): void;
  /** False leaves out the panel about the selected box. */
  hasDetails?: boolean;
}

// The nearest that lies in the direction, where a step aside counts double.
function nextSymbol(symbols: SceneSymbol[], from: Point, direction: Point): SceneSymbol | undefined {
  const ahead = ({ x, y }: Point): number => (x - from.x) * direction.x + (y - from.y) * direction.y;
  const aside = ({ x, y }: Point): number => Math.abs((x - from.x) * direction.y - (y - from.y) * direction.x);
  const cost = (point: Point): number => ahead(point) + 2 * aside(point);
  return symbols.filter((symbol) => ahead(symbol) > 0).sort((a, b) => cost(a) - cost(b))[0];
}

export class DiagramView {
  readonly element = make("div", { className: "diagram", innerHTML: markup });
  /** The holder may add its own controls to the first, and its own details of the selected box to the second. */
  readonly bar = this.part(".controls");
  readonly extras = this.part(".extras");
  /** It has the focus while the keyboard is on the diagram. */
  readonly canvas = this.part(".canvas");

  private readonly world = this.part<SVGElement>(".world");
  private readonly finder = this.part<HTMLInputElement>(".finder input");
  private readonly views = this.part<HTMLSelectElement>(".views");
  private readonly loopChoice = this.part<HTMLSelectElement>(".loops");
  private readonly camera = new Camera(this.canvas, this.world);
  private readonly rubberBand = svg("g");

  private scene = NO_SCENE;
  private sheet = new Sheet(NO_SCENE, NO_VIEW);
  private loops: (LoopMark & BoxLoop)[] = [];
  private box: number | null = null;
  /** Which of the box's symbols in this view the user is on, where that is known. */
  private stoodOn?: SceneSymbol;
  private loopId = "";
  /** The box that the keyboard is drawing a link from. */
  private source: number | null = null;
  /** The view has been shown while the canvas had no size. */
  private needsOpening = false;

  // The button that was pressed is replaced, so the keyboard goes on from the diagram.
  private readonly go: Navigator = {
    goToBox: (box) => this.thenFocus(() => this.choose(box)),
    goToView: (view) => this.thenFocus(() => this.openView(view)),
    goToLoop: (id) => this.thenFocus(() => this.chooseLoop(id)),
  };

  constructor(
    signal: AbortSignal,
    private readonly options: DiagramOptions = {},
  ) {
    this.part(".closer").onclick = () => this.camera.zoom(ZOOM_STEP);
    this.part(".further").onclick = () => this.camera.zoom(1 / ZOOM_STEP);
    this.part(".fit").onclick = () => this.camera.fit(this.sheet.bounds);
    this.part(".top").append(closeButton("Close the details", () => this.thenFocus(() => this.choose(null))));
    this.views.onchange = () => this.openView(this.scene.views[this.views.selectedIndex]);
    this.loopChoice.onchange = () => this.chooseLoop(this.loopChoice.value);
    this.canvas.onkeydown = (event) => this.pressed(event);
    this.offerSearch();

    followGestures(this.canvas, this.camera, {
      tapped: (hit) => this.tapped(hit),
      linksFrom: () => options.onLink !== undefined,
      linking: (from, to) => this.stretch(from, to),
      linked: (from, to) => this.endLink(from, to),
    });

    const observer = new ResizeObserver(() => (this.needsOpening ? this.aim() : this.camera.refresh()));
    observer.observe(this.canvas);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  /**
   * Shows a scene, without loops. The view, the camera and the selection stay,
   * unless most of it is new or it is to be seen `afresh`.
   */
  show(scene: Scene, afresh = false): void {
    const id = this.selected()?.id ?? null;
    const known = new Set(this.scene.boxes.map((box) => box.id));
    const isAnother = afresh || 2 * scene.boxes.filter((box) => known.has(box.id)).length < scene.boxes.length;
    const kept = isAnother ? undefined : scene.views.find(({ name }) => name === this.sheet.view.name);
    this.scene = scene;
    this.box = this.indexOf(id);
    this.source = null;
    this.loops = [];

    this.views.replaceChildren(...scene.views.map(({ name }) => new Option(name)));
    this.views.hidden = scene.views.length < 2;
    this.loopChoice.hidden = true;
    if (kept) this.draw(kept);
    else this.openView(this.firstView());
  }

  /** Marks the loops of the scene's own model. */
  showLoops(loops: LoopMark[]): void {
    const boxes = new Map(this.scene.boxes.map(({ variable }, index) => [variable, index]));
    this.loops = loops.map((loop) => ({ ...loop, boxes: loop.variables.flatMap((one) => boxes.get(one) ?? []) }));

    const choices = loops.map((loop) => new Option(loopName(loop), loop.id));
    this.loopChoice.replaceChildren(new Option("Mark a loop", ""), ...choices);
    this.loopChoice.hidden = !loops.length;
    this.decorate();
  }

  /** The words for the next request of this diagram, which keep each box where it is now. */
  places(): Words {
    const ours = this.scene.views.filter((view) => !view.authored);
    const wordsOf = ({ x, y, box = 0 }: SceneSymbol): Words => ["place", `${x} ${y} ${this.scene.boxes[box].id}`];
    return ours.flatMap(({ name, symbols }) => ["placesIn", name, ...symbols.flatMap(wordsOf)]);
  }

  selected(): Box | null {
    return this.box === null ? null : this.scene.boxes[this.box];
  }

  /** Selects a box by its id and brings it into sight, without a call of `onSelect`. */
  select(id: string | null): void {
    if (this.indexOf(id) !== this.box) this.moveTo(this.indexOf(id));
  }

  /** The same for the innermost box that is declared around a byte of a file. Returns that box. */
  selectAt(file: string, offset: number): Box | null {
    const sizeAround = (span?: SourceSpan): number =>
      span?.file === file && span.start <= offset && offset <= span.end ? span.end - span.start : Infinity;
    const sizeOf = ({ span, rows = [] }: Box): number =>
      Math.min(sizeAround(span), ...rows.map((row) => sizeAround(row.span)));

    // The rows of an array share their declaration, and the one that is selected stays so.
    let best = this.selected();
    for (const box of this.scene.boxes) if (!best || sizeOf(box) < sizeOf(best)) best = box;
    this.select(best && sizeOf(best) < Infinity ? best.id : null);
    return this.selected();
  }

  private part<Type extends Element = HTMLElement>(selector: string): Type {
    return this.element.querySelector(selector) as Type;
  }

  private indexOf(id: string | null): number | null {
    const index = this.scene.boxes.findIndex((box) => box.id === id && !isMarker(box));
    return index < 0 ? null : index;
  }

  private thenFocus(act: () => void): void {
    act();
    this.canvas.focus({ preventScroll: true });
    this.canvas.scrollIntoView({ block: "nearest" });
  }

  // An author's first views are often a title page or controls.
  private firstView(): SceneView {
    const { views } = this.scene;
    if (this.box !== null) return viewsWith(this.scene, this.box)[0];
    return views.find(({ symbols }) => symbols.some(({ shape }) => shape === "stock")) ?? views[0] ?? NO_VIEW;
  }

  private draw(view: SceneView): void {
    this.sheet = new Sheet(this.scene, view);
    this.stoodOn = undefined;
    this.world.replaceChildren(this.sheet.element, this.rubberBand);
    this.views.selectedIndex = this.scene.views.indexOf(view);
    this.decorate();
  }

  private openView(view: SceneView): void {
    this.draw(view);
    this.aim();
  }

  private aim(): void {
    this.needsOpening = this.canvas.clientWidth === 0;
    const symbols = this.sheet.targets();
    const selected = this.sheet.symbolOf(this.box);
    if (selected) this.camera.open(this.sheet.bounds, selected);
    else this.camera.survey(this.sheet.bounds, symbols.find(({ shape }) => shape === "stock") ?? symbols[0]);
  }

  private decorate(): void {
    const key = keyTo(this.sheet.view, this.loops.length > 0, this.options.onLink !== undefined);
    this.part(".key div").replaceChildren(...key);
    this.sheet.showBadges(this.loops);
    this.mark();
  }

  // Brings the marks and the details up to date.
  private mark(): void {
    const loop = this.loops.find(({ id }) => id === this.loopId);
    const box = this.selected();
    this.sheet.markSelected(this.box);
    this.sheet.markLoop(loop);
    this.loopChoice.value = loop?.id ?? "";

    const title = box ? titleOf(box) : loop && loopName(loop);
    this.part(".spoken").textContent = this.part("h3").textContent = title ?? "";
    this.part(".details").hidden = !title || this.options.hasDetails === false;
    this.extras.hidden = !box;

    const stops = loop ? stopsOf(this.scene, loop.boxes, this.sheet.view, this.go) : [];
    const links = this.box === null ? stops : linksOf(this.scene, this.box, this.loops, this.go);
    this.part(".summary").replaceChildren(...(box ? summaryOf(box) : []));
    this.part(".links").replaceChildren(...links);
  }

  // Selects a box, in the view that defines it unless one of this view's symbols is meant.
  private moveTo(box: number | null, meant?: SceneSymbol): void {
    this.box = box;
    this.stoodOn = meant;
    if (box === null || !this.loops.some(({ id, boxes }) => id === this.loopId && boxes.includes(box)))
      this.loopId = "";

    const own = this.sheet.symbolOf(box);
    const home = box === null || meant || (own && own.shape !== "shadow") ? null : viewsWith(this.scene, box)[0];
    if (home && home !== this.sheet.view) this.openView(home);
    else this.mark();

    const symbol = meant ?? this.sheet.symbolOf(box);
    if (symbol) this.camera.reveal(symbol);
  }

  private choose(box: number | null, meant?: SceneSymbol, row?: number): void {
    this.moveTo(box, meant);
    const chosen = this.selected();
    this.options.onSelect?.(chosen, chosen?.rows?.[row ?? -1]?.span ?? chosen?.span);
  }

  // Goes to the view that has most of the loop.
  private chooseLoop(id: string): void {
    this.choose(null);
    this.loopId = id;

    const boxes = this.loops.find((loop) => loop.id === id)?.boxes ?? [];
    const held = ({ symbols }: SceneView): number =>
      boxes.filter((box) => symbols.some((symbol) => symbol.box === box)).length;
    this.draw(this.scene.views.reduce((best, view) => (held(view) > held(best) ? view : best), this.sheet.view));

    const symbols = boxes.flatMap((box) => this.sheet.symbolOf(box) ?? []);
    if (symbols.length) this.camera.open(this.sheet.bounds, boundsOf(symbols));
  }

  private tapped({ box, row, symbol, loop }: Hit): void {
    if (loop) this.chooseLoop(loop);
    else this.choose(box ?? null, this.sheet.view.symbols[symbol ?? -1], row);
  }

  private stretch(from: number, to: Point): void {
    const start = this.sheet.symbolOf(from) ?? to;
    this.rubberBand.replaceChildren(drawConnector({ kind: "initial", from, to: from }, [start, to]));
  }

  private endLink(from: number, to?: number | null): void {
    this.source = null;
    this.rubberBand.replaceChildren();
    if (typeof to === "number" && to !== from) this.options.onLink?.(this.scene.boxes[from], this.scene.boxes[to]);
  }

  // With nothing selected here, a step goes to the box in the middle.
  private step(direction: Point): void {
    const symbols = this.sheet.targets().filter(({ box }) => box !== this.box);
    const middle = this.camera.middle();
    const from = this.stoodOn ?? this.sheet.symbolOf(this.box);
    const [central] = [...symbols].sort((a, b) => distance(a, middle) - distance(b, middle));
    const next = from ? nextSymbol(symbols, from, direction) : central;
    if (!next) return;

    this.choose(next.box ?? null, next);
    if (this.source !== null) this.stretch(this.source, next);
  }

  private pressed(event: KeyboardEvent): void {
    const { source } = this;
    const actions: Record<string, (() => void) | false> = {
      "+": () => this.camera.zoom(ZOOM_STEP),
      "=": () => this.camera.zoom(ZOOM_STEP),
      "-": () => this.camera.zoom(1 / ZOOM_STEP),
      "0": () => this.camera.fit(this.sheet.bounds),
      "/": () => this.finder.focus(),
      l: this.options.onLink !== undefined && (() => this.startLink()),
      enter: source !== null && (() => this.endLink(source, this.box)),
      escape: () => (source === null ? this.choose(null) : this.endLink(source)),
    };

    const direction = DIRECTIONS[event.key];
    const pan = (): void => this.camera.pan(-direction.x * PAN_STEP, -direction.y * PAN_STEP);
    let action = actions[event.key.toLowerCase()];
    if (direction) action = event.shiftKey ? pan : () => this.step(direction);
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;

    event.preventDefault();
    action();
  }

  private startLink(): void {
    this.source = this.box;
    if (this.box !== null) this.part(".spoken").textContent = "Go to the box to link to, and press Enter.";
  }

  private offerSearch(): void {
    const list = this.part(".found");
    const search = (): void => list.replaceChildren(...findBoxes(this.scene, this.finder.value, this.go));
    this.finder.oninput = search;
    this.finder.onfocus = search;

    this.part(".finder").onkeydown = (event) => {
      const stops = [this.finder, ...list.querySelectorAll("button")];
      const step = DIRECTIONS[event.key]?.y;
      if (step) stops[stops.indexOf(event.target as HTMLButtonElement) + step]?.focus();
      else if (event.key === "Enter" && event.target === this.finder) stops[1]?.click();
      else if (event.key === "Escape") this.canvas.focus();
      else return;
      event.preventDefault();
    };
  }
}
