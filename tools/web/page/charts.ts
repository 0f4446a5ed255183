// The first view: a chart for each picked variable, and the table of their final values.
import type { App, Update } from "./app";
import { labelledCases } from "./cases";
import { closeButton, drawing, grouped, make, note, refill, table, withUnit } from "./dom";
import type { Answers, Figure, ObservedSeries, PickedFigure, Words } from "./protocol";
import { picksOf, wordsFor } from "./settings";
import { catalogueOf } from "./variables";

// As app.css lays the cards out.
const NARROWEST_CARD = 400;
const CARD_GAP = 12;
const CARD_BORDERS = 2;

/** The words that ask for charts as wide as the cards will be. */
export function cardWidth({ width: room }: Pick<App, "width">, columns = 2): Words {
  const across = Math.max(1, Math.min(columns, Math.floor((room + CARD_GAP) / (NARROWEST_CARD + CARD_GAP))));
  return ["width", String((room - CARD_GAP * (across - 1)) / across - CARD_BORDERS)];
}

// A slider asks often, and the observations may be many.
const spelt = new WeakMap<ObservedSeries[], Words>();

/** The words that put the observations on the charts. */
export function observedWords(app: App): Words {
  const observed = app.manifest.observed[app.settings.edition.observed];
  const pointsOf = ({ points }: ObservedSeries): string => points.map((number) => `${number} `).join("");
  const words =
    spelt.get(observed) ?? observed.flatMap((series) => ["observed", series.name, "points", pointsOf(series)]);
  spelt.set(observed, words);
  return words;
}

export function card({ title, svg, description }: Figure, ...extras: (HTMLElement | null)[]): HTMLElement {
  return make(
    "figure",
    {},
    make("figcaption", {}, make("h3", {}, title), ...extras),
    drawing(svg, description ?? `Chart of ${title}`),
  );
}

export function leftOut(shown: number, count: number): HTMLElement | null {
  return count > shown ? note(`These are the first ${shown} of ${count} charts.`) : null;
}

// A pattern may have made several charts, and the others then stay by their own names.
function remove(app: App, picks: string[], figures: PickedFigure[], unwanted: PickedFigure): void {
  const rest = figures.filter((figure) => figure.pick === unwanted.pick && figure !== unwanted);
  const names = rest.flatMap((figure) => figure.finals.map(({ name }) => name));
  app.change({ picks: picks.flatMap((pick, index) => (index === unwanted.pick ? names : [pick])) });
}

// Classes may each have a member of one name. What they do not agree on is left out.
function agreedOn(app: App, figure: PickedFigure, field: "about" | "unit"): string | null {
  const texts = catalogueOf(app).members.flatMap((members) =>
    members.filter(({ name }) => name === figure.member).map((member) => member[field]),
  );
  return new Set(texts).size === 1 ? texts[0] : null;
}

function pickedCard(app: App, picks: string[], answer: Answers["charts"], figure: PickedFigure): HTMLElement {
  const { figures, outcomes } = answer;
  const hasFinal = figure.finals.length === 1 && !outcomes[0].failure;
  const about = agreedOn(app, figure, "about");

  // A unit that is checked is on the axis. An imported model's are only noted.
  const unit = figure.finals[0].unit ? null : agreedOn(app, figure, "unit");
  return card(
    { ...figure, title: withUnit(figure.title, unit) },
    hasFinal ? make("span", { title: "The final value" }, ...grouped(figure.finals[0].values[0])) : null,
    closeButton(`Remove the chart of ${figure.title}`, () => remove(app, picks, figures, figure)),
    about ? make("p", { className: "note", title: about }, about) : null,
  );
}

// An array may have another size in each run.
function meanOf(elements: number[]): string {
  const sizes = new Set(elements.filter((size) => size > 1));
  return sizes.size ? `, mean of ${[...sizes].join(" or ")}` : "";
}

// A run that failed has no final values, and its last ones would pass for them.
function finalsTable({ figures, outcomes }: Answers["charts"], labels: string[]): HTMLElement {
  const row = (name: string, values: (string | number | null)[]): (string | number | null)[] => [
    name,
    ...values.map((value, index) => (outcomes[index].failure ? "failed" : value)),
  ];

  const rows = figures.flatMap(({ finals }) =>
    finals.map(({ name, unit, elements, values }) => row(withUnit(name, unit) + meanOf(elements), values)),
  );
  const times = outcomes.map(({ end }) => end);
  const dates = outcomes.map(({ date }) => date ?? "");
  const moments = dates.some(Boolean) ? [row("time", times), row("date", dates)] : [row("time", times)];
  return table("Final values", ["Variable", ...labels], [...moments, ...rows]);
}

function emptyPicks(app: App, picks: string[], answer: Answers["charts"]): (HTMLElement | null)[] {
  if (!picks.length) return [note("Search for a variable above, to add its chart.")];
  if (answer.figures.length < answer.figureCount || answer.outcomes[0].failure) return [];
  return picks.map((pick, index) => {
    if (answer.figures.some((figure) => figure.pick === index)) return null;
    const forget = closeButton(`Remove ${pick}`, () => app.change({ picks: picks.filter((other) => other !== pick) }));
    return make("p", { className: "note" }, `This run has no ${pick}. `, forget);
  });
}

export function makeCharts(app: App): Update {
  return () => {
    const picks = picksOf(app.settings);
    const cases = labelledCases(app);
    const labels = cases.map(([label]) => label);

    app.engine.ask("charts", [...cardWidth(app), ...observedWords(app), ...wordsFor(picks, ...cases)], (answer) => {
      const { figures, outcomes } = answer;
      const hasFinals = figures.length > 0 && outcomes.some(({ failure }) => !failure);
      app.showFailures(...outcomes.map(({ failure }) => failure));
      refill(app.byId("figures"), [
        ...figures.map((figure) => pickedCard(app, picks, answer, figure)),
        leftOut(figures.length, answer.figureCount),
        ...emptyPicks(app, picks, answer),
      ]);
      refill(app.byId("finals"), [hasFinals && finalsTable(answer, labels)]);
    });
  };
}
