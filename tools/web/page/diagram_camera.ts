// Pans and zooms a diagram's canvas.
import { clamp } from "./diagram_routes";
import type { Point, Rectangle } from "./scene";

const MARGIN = 16;
const LEAST_SCALE = 0.05;
const MOST_SCALE = 4;
const LARGEST_FIT = 1.25;
// Text is 10 pixels high at this scale.
const LEGIBLE = 0.84;
// It may be a little smaller, if a whole view is then in sight.
const LEAST_READ = 0.7;
// A first look is for the whole, as long as its shapes can be made out.
const LEAST_OVERVIEW = 0.45;

export class Camera {
  /** The diagram's point that is in the middle of the canvas. */
  private centre: Point = { x: 0, y: 0 };
  private scale = 1;

  constructor(
    private readonly canvas: Element,
    private readonly world: SVGElement,
  ) {}

  /** The diagram's point under a point of the window. */
  pointAt({ x, y }: Point): Point {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    return {
      x: this.centre.x + (x - left - width / 2) / this.scale,
      y: this.centre.y + (y - top - height / 2) / this.scale,
    };
  }

  middle(): Point {
    return this.centre;
  }

  /** Moves the picture by so many of the window's pixels. */
  pan(x: number, y: number): void {
    this.look({ x: this.centre.x - x / this.scale, y: this.centre.y - y / this.scale }, this.scale);
  }

  /** The diagram's point `fixed` stays where it is. */
  zoom(factor: number, fixed = this.centre): void {
    const scale = clamp(this.scale * factor, LEAST_SCALE, MOST_SCALE);
    const towards = (axis: "x" | "y"): number => fixed[axis] + ((this.centre[axis] - fixed[axis]) * this.scale) / scale;
    this.look({ x: towards("x"), y: towards("y") }, scale);
  }

  fit(area: Rectangle): void {
    this.look(area, this.scaleFor(area));
  }

  /** Shows all of the area, unless it would be too small even for an overview. */
  survey(area: Rectangle, focus?: Point): void {
    if (this.scaleFor(area) < LEAST_OVERVIEW) this.open(area, focus);
    else this.fit(area);
  }

  /** Shows all of the area if it can then be read, and else as much as can, around `focus`. */
  open(area: Rectangle, focus: Point = area): void {
    const scale = this.scaleFor(area) < LEAST_READ ? LEGIBLE : this.scaleFor(area);
    const [x, y] = this.slack(area, scale).map((room) => Math.max(-room, 0));
    this.look({ x: clamp(focus.x, area.x - x, area.x + x), y: clamp(focus.y, area.y - y, area.y + y) }, scale);
  }

  /** Leaves the picture still if the area can be read in it. Otherwise the area comes to the middle. */
  reveal(area: Rectangle): void {
    const [x, y] = this.slack(area, this.scale).map((room) => Math.max(room + MARGIN / this.scale, 0));
    const isInSight = Math.abs(area.x - this.centre.x) <= x && Math.abs(area.y - this.centre.y) <= y;
    if (!isInSight || this.scale < LEAST_READ) this.look(area, Math.max(this.scale, LEGIBLE));
  }

  /** Is called when the canvas has another size. */
  refresh(): void {
    const x = this.canvas.clientWidth / 2 - this.centre.x * this.scale;
    const y = this.canvas.clientHeight / 2 - this.centre.y * this.scale;
    this.world.setAttribute("transform", `translate(${x} ${y}) scale(${this.scale})`);
  }

  private look({ x, y }: Point, scale: number): void {
    this.centre = { x, y };
    this.scale = scale;
    this.refresh();
  }

  // How far the area could move each way from the middle, and still be in sight.
  private slack({ width, height }: Rectangle, scale: number): number[] {
    const { clientWidth, clientHeight } = this.canvas;
    return [(clientWidth / 2 - MARGIN) / scale - width / 2, (clientHeight / 2 - MARGIN) / scale - height / 2];
  }

  private scaleFor({ width, height }: Rectangle): number {
    const across = (this.canvas.clientWidth - 2 * MARGIN) / Math.max(width, 1);
    const down = (this.canvas.clientHeight - 2 * MARGIN) / Math.max(height, 1);
    return clamp(Math.min(across, down), LEAST_SCALE, LARGEST_FIT);
  }
}
