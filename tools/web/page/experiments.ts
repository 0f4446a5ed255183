// The views that make many runs: uncertainty bands, and Simulation Decomposition.
import type { App, Update } from "./app";
import { labelledCases } from "./cases";
import { card, cardWidth, leftOut, observedWords } from "./charts";
import { grouped, listed, make, note, refill, table } from "./dom";
import { durationText } from "./pace";
import type { Answers, Edition, Report, Words } from "./protocol";
import { picksOf, RUN_COUNTS, USUAL_RUNS, wordsFor } from "./settings";

// Work that would take longer than this waits for the reader's word.
const LONGEST_UNASKED_SECONDS = 15;

type Experiment = "bands" | "simdec";

// Says what varies, and how many runs there are.
function showSetup(app: App): void {
  const { edition, values, runs } = app.settings;
  const uncertain = edition.inputs.filter((input) => input.uncertain).map(({ path }) => path);
  const drawn = uncertain.filter((path) => !values.has(path));
  const held = uncertain.filter((path) => values.has(path));
  app.byId("varied").textContent = [
    drawn.length
      ? `Each run draws ${listed(drawn)}.`
      : "No input is drawn, so runs differ only by the model's own chance.",
    held.length ? `Held at your values: ${listed(held)}.` : "",
  ].join(" ");

  const choice = app.byId<HTMLSelectElement>("runs");
  if (!choice.length) choice.append(...RUN_COUNTS.map((count) => new Option(count.toLocaleString("en"), `${count}`)));
  choice.value = `${runs}`;
  choice.onchange = () => app.change({ runs: Number(choice.value) });
}

// Offers to start work of which all the runs would take so long, or fewer runs.
function askFirst(app: App, seconds: number, start: () => void): void {
  const { runs, pins } = app.settings;
  const each = pins.length ? ` for each of ${pins.length + 1} settings` : "";
  const offers = [make("button", { onclick: start }, "Start")];

  const fewer = RUN_COUNTS.filter((count) => count < runs && count <= USUAL_RUNS).pop();
  if (fewer) {
    const label = `Make ${fewer.toLocaleString("en")} runs instead`;
    offers.push(make("button", { onclick: () => app.change({ runs: fewer }) }, label));
  }
  app.pause(`${runs.toLocaleString("en")} runs${each} would take ${durationText(seconds)} here.`, offers);
}

/** Returns what asks for an experiment, by the words for its width and for all else, and has its answer shown. */
function makeAsker<Name extends Experiment>(
  app: App,
  name: Name,
  show: (answer: Answers[Name]) => void,
): (width: Words, words: Words) => void {
  let agreed = "";
  let kept: { edition: Edition; key: string; answer: Answers[Name] } | null = null;

  const ask = (width: Words, words: Words): void => {
    showSetup(app);
    const { edition, runs } = app.settings;
    const work = ["count", `${runs}`, ...words];
    const workKey = JSON.stringify(work);
    const key = width + workKey;

    // A reader who comes back to the view does not wait again.
    if (kept?.key === key && kept.edition === edition) {
      const { answer } = kept;
      app.engine.ask("inputs", wordsFor([], ["", app.settings]), () => show(answer));
      return;
    }

    const answered = (answer: Answers[Name]): void => {
      kept = { edition, key, answer };
      show(answer);
    };
    app.engine.ask(name, [...width, ...work], answered, (share, secondsLeft) => {
      if (agreed === workKey || secondsLeft <= LONGEST_UNASKED_SECONDS) return;
      askFirst(app, secondsLeft / (1 - share), () => {
        agreed = workKey;
        app.change({});
      });
    });
  };
  return ask;
}

function nothingToShow(failures: unknown[]): HTMLElement | false {
  return !failures.some(Boolean) && note("Search for a variable above.");
}

function fanCard(figure: Answers["bands"]["figures"][0], compared: boolean): HTMLElement {
  const notes = figure.ends.map(({ label, median, low, high }) => {
    if (median === null) return note(`${compared ? `${label}: no` : "No"} run has a value at the end`);
    const subject = compared ? `${label} ends` : "Ends";
    if (low === high) return note([`${subject} at `, ...grouped(median)]);
    return note([`${subject} at `, ...grouped(median), "; 95% from ", ...grouped(low), " to ", ...grouped(high)]);
  });
  return card(figure, ...notes);
}

export function makeBands(app: App): Update {
  const ask = makeAsker(app, "bands", ({ figures, figureCount, failures }) => {
    app.showFailures(...failures);
    refill(app.byId("fans"), [
      ...figures.map((figure) => fanCard(figure, failures.length > 1)),
      leftOut(figures.length, figureCount),
      !figureCount && nothingToShow(failures),
    ]);
  });

  return () => {
    app.byId("band-key").textContent = app.settings.pins.length
      ? "Each line is a median, and its band holds 80% of the runs."
      : "The line is the median; the bands hold 50, 80, 95 and 100% of the runs.";
    ask(cardWidth(app), [...observedWords(app), ...wordsFor(picksOf(app.settings), ...labelledCases(app))]);
  };
}

function partsOf(report: Report, compared: boolean): HTMLElement {
  const title = compared ? `${report.label}: ${report.title}` : report.title;
  const tables = report.tables.map(({ heading, headers, rows }) => table(heading, headers, rows));
  return make("section", {}, card({ ...report, title }), ...tables, ...report.remarks.map(note));
}

export function makeSimdec(app: App): Update {
  const outputs = app.byId<HTMLSelectElement>("output");
  outputs.onchange = () => app.change({ output: outputs.value });

  const ask = makeAsker(app, "simdec", ({ names, chosen, reports, failures }) => {
    app.showFailures(...failures);
    outputs.replaceChildren(...[...new Set(names)].map((name) => new Option(name, name, false, name === chosen)));
    refill(app.byId("decomposition"), [
      ...reports.map((report) => partsOf(report, failures.length > 1)),
      !names.length && nothingToShow(failures),
    ]);
  });

  return () => {
    const { output } = app.settings;
    const picks = [...(output ? [output] : []), ...picksOf(app.settings)];
    ask(cardWidth(app, 1), ["output", output, ...wordsFor(picks, ...labelledCases(app))]);
  };
}
