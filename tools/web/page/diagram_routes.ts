// The course of each connector in a view, as a line through points from the edge of one symbol to that of another.
import { type Connector, isPipe, type Point, type Rectangle, type SceneSymbol, type SceneView } from "./scene";

const VALVE_SIZE = 16;
const CLEARANCE = 2;
const ARC_STEPS = 32;
const SELF_RADIUS = 15;
// Between the pipes of flows that return to their stock, as in compiler/scene/chains.c.
const RETURNS_APART = 14;

// An arc's height over its chord, in the order of preference. Most arcs bend one way, so that a loop looks round.
const BENDS = [0.1, -0.1, 0.2, -0.2, 0.32, -0.32];
const BEND_OVER_A_PIPE = 0.48;
const BEND_BESIDE_A_PIPE = 0.25;
const HIGHEST_ARC = 110;
const BETWEEN_PARALLELS = 34;

export function contains(area: Rectangle, { x, y }: Point, margin = 0): boolean {
  return Math.abs(x - area.x) <= area.width / 2 + margin && Math.abs(y - area.y) <= area.height / 2 + margin;
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(b.x - a.x, b.y - a.y);
}

export function between(a: Point, b: Point, share: number): Point {
  return { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share };
}

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}

/** The least rectangle that holds all of them. */
export function boundsOf(areas: Rectangle[]): Rectangle {
  if (!areas.length) return { x: 0, y: 0, width: 0, height: 0 };

  const low = { x: Infinity, y: Infinity };
  const high = { x: -Infinity, y: -Infinity };
  for (const { x, y, width, height } of areas) {
    [low.x, low.y] = [Math.min(low.x, x - width / 2), Math.min(low.y, y - height / 2)];
    [high.x, high.y] = [Math.max(high.x, x + width / 2), Math.max(high.y, y + height / 2)];
  }
  return { ...between(low, high, 0.5), width: high.x - low.x, height: high.y - low.y };
}

export function valveOf(flow: Rectangle): Rectangle {
  return { x: flow.x, y: flow.y - (flow.height - VALVE_SIZE) / 2, width: VALVE_SIZE, height: VALVE_SIZE };
}

function nearestIn({ x, y, width, height }: Rectangle, point: Point): Point {
  return { x: clamp(point.x, x - width / 2, x + width / 2), y: clamp(point.y, y - height / 2, y + height / 2) };
}

function onCircle(centre: Point, radius: number, start: number, sweep: number): Point[] {
  return Array.from({ length: ARC_STEPS + 1 }, (_, step) => {
    const angle = start + (sweep * step) / ARC_STEPS;
    return { x: centre.x + radius * Math.cos(angle), y: centre.y + radius * Math.sin(angle) };
  });
}

function arcThrough(from: Point, via: Point, to: Point): Point[] {
  const [u, v] = [via, to].map(({ x, y }) => ({ x: x - from.x, y: y - from.y }));
  const cross = u.x * v.y - u.y * v.x;
  if (Math.abs(cross) <= distance(from, to)) return [from, to];

  const [uu, vv] = [u.x ** 2 + u.y ** 2, v.x ** 2 + v.y ** 2];
  const centre = { x: from.x + (v.y * uu - u.y * vv) / (2 * cross), y: from.y + (u.x * vv - v.x * uu) / (2 * cross) };
  const [start, end] = [from, to].map(({ x, y }) => Math.atan2(y - centre.y, x - centre.x));
  const clockwise = (end - start + 2 * Math.PI) % (2 * Math.PI);
  return onCircle(centre, distance(centre, from), start, cross > 0 ? clockwise : clockwise - 2 * Math.PI);
}

/** The point that is so far to the left of a line's middle. */
function besideMiddle(from: Point, to: Point, height: number): Point {
  const middle = between(from, to, 0.5);
  const share = height / Math.max(distance(from, to), 1);
  return { x: middle.x + (to.y - from.y) * share, y: middle.y - (to.x - from.x) * share };
}

/** The arc whose middle is so far to the left of the chord. */
function arcOfHeight(from: Point, to: Point, height: number): Point[] {
  return arcThrough(from, besideMiddle(from, to, height), to);
}

/** Drops the start of a line, up to where it leaves the area. */
function leaving(area: Rectangle, points: Point[]): Point[] {
  const first = points.findIndex((point) => !contains(area, point, CLEARANCE));
  if (first <= 0) return points;

  let [inside, outside] = [points[first - 1], points[first]];
  while (distance(inside, outside) > 0.5) {
    const middle = between(inside, outside, 0.5);
    if (contains(area, middle, CLEARANCE)) inside = middle;
    else outside = middle;
  }
  return [inside, ...points.slice(first)];
}

function clipped(from: Rectangle, points: Point[], to: Rectangle): Point[] {
  return leaving(to, leaving(from, points).reverse()).reverse();
}

/** An arrow meets a flow at its valve, unless its name is in the way. */
export function targetOf(symbol: SceneSymbol, other: Point): Rectangle {
  return symbol.shape === "flow" && other.y <= valveOf(symbol).y + VALVE_SIZE / 2 ? valveOf(symbol) : symbol;
}

export class Router {
  private readonly pipes = new Set<string>();
  private readonly parallels = new Map<string, number>();

  constructor(private readonly view: SceneView) {
    for (const { from, to } of view.connectors.filter(isPipe)) this.pipes.add(`${from} ${to}`);
  }

  /** Is called once for each connector, so that those between the same symbols keep apart. */
  route(connector: Connector): Point[] {
    if (isPipe(connector)) return this.pipe(connector);

    const [start, end] = [this.view.symbols[connector.from], this.view.symbols[connector.to]];
    const ends = `${connector.from} ${connector.to}`;
    const earlier = this.parallels.get(ends) ?? 0;
    this.parallels.set(ends, earlier + 1);
    if (start === end) return this.ownLoop(start, earlier);

    const { points } = connector;
    const [from, to] = [targetOf(start, points[0] ?? end), targetOf(end, points[points.length - 1] ?? start)];
    if (points.length === 1) return clipped(from, arcThrough(from, points[0], to), to);
    if (this.view.authored) return clipped(from, [from, ...points, to], to);

    const height = this.heightOfArc(connector, from, to);
    return clipped(from, arcOfHeight(from, to, height + (Math.sign(height) || 1) * earlier * BETWEEN_PARALLELS), to);
  }

  // A pipe that does not slant turns once if it must. Inflows and outflows meet a stock at different places.
  private pipe({ kind, from, to, points, slanting }: Connector): Point[] {
    const isInflow = kind === "inflow";
    const [flow, stock] = (isInflow ? [from, to] : [to, from]).map((index) => this.view.symbols[index]);
    const valve = flow.shape === "flow" ? valveOf(flow) : flow;
    const returns = !this.view.authored && this.pipes.has(`${to} ${from}`);
    if (slanting) {
      // A flow's two pipes to one stock part, each to its own left.
      const ends: Point[] = isInflow ? [valve, stock] : [stock, valve];
      if (returns) ends.splice(1, 0, besideMiddle(ends[0], ends[1], RETURNS_APART));
      return isInflow ? clipped(valve, ends, stock) : clipped(stock, ends, valve);
    }

    const course: Point[] = [valve, ...(isInflow ? points : [...points].reverse())];

    const last = course[course.length - 1];
    const isLevel = Math.abs(last.y - stock.y) <= stock.height / 2;
    const isUpright = Math.abs(last.x - stock.x) <= stock.width / 2;
    if (returns) {
      const reach = isInflow ? this.reachOfReturn(from, to) : -this.reachOfReturn(to, from);
      course.push({ x: stock.x + reach, y: last.y });
    } else if (!isLevel && !isUpright) {
      course.push({ x: stock.x + Math.sign(last.x - stock.x) * stock.width * (isInflow ? 0.35 : 0.15), y: last.y });
    }

    course.push(nearestIn(stock, course[course.length - 1]));
    const outwards = flow.shape === "flow" ? course : leaving(flow, course);
    return isInflow ? outwards : outwards.reverse();
  }

  // How far from a stock's middle the pipes of a flow that returns to it run. Those of farther flows run outside them.
  private reachOfReturn(flow: number, stock: number): number {
    const { symbols } = this.view;
    const drop = (index: number): number => symbols[index].y - symbols[stock].y;
    const returns = (index: number): boolean =>
      this.pipes.has(`${index} ${stock}`) && this.pipes.has(`${stock} ${index}`);
    const farther = symbols.filter((_, index) => returns(index) && drop(index) / drop(flow) > 1);
    return symbols[stock].width / 2 - (farther.length + 0.5) * RETURNS_APART;
  }

  // Three quarters of a circle, around a corner on the right.
  private ownLoop(symbol: Rectangle, earlier: number): Point[] {
    const radius = SELF_RADIUS * (1 + Math.floor(earlier / 2));
    const isBelow = earlier % 2 === 1;
    const corner = { x: symbol.x + symbol.width / 2, y: symbol.y + ((isBelow ? 1 : -1) * symbol.height) / 2 };
    return onCircle(corner, radius, Math.PI, (isBelow ? -1.5 : 1.5) * Math.PI);
  }

  // Of the arc that runs over the least of other symbols.
  private heightOfArc(connector: Connector, from: Rectangle, to: Rectangle): number {
    const length = distance(from, to);
    const isPiped = [`${connector.from} ${connector.to}`, `${connector.to} ${connector.from}`].some((ends) =>
      this.pipes.has(ends),
    );
    if (isPiped && Math.abs(from.y - to.y) < 1) return (Math.sign(to.x - from.x) || 1) * BEND_OVER_A_PIPE * length;

    if (isPiped) return Math.min(BEND_BESIDE_A_PIPE * length, HIGHEST_ARC);

    const reach = boundsOf([from, to]);
    const others = this.view.symbols.filter(
      (symbol, index) => index !== connector.from && index !== connector.to && contains(reach, symbol, 2 * HIGHEST_ARC),
    );
    const bends = connector.kind === "subclass" || connector.kind === "addition" ? [0.01, ...BENDS] : BENDS;
    const heights = bends.map((bend) => clamp(bend * length, -HIGHEST_ARC, HIGHEST_ARC));
    const costs = heights.map(
      (height) => arcOfHeight(from, to, height).filter((point) => others.some((one) => contains(one, point, 3))).length,
    );
    return heights[costs.indexOf(Math.min(...costs))];
  }
}
