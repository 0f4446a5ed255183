// A button for each DEFINE, and the runs that are pinned for comparison.
import type { App, Update } from "./app";
import { closeButton, make, prose, refill } from "./dom";
import type { Edition } from "./protocol";
import { type Case, caseFields, departures, describe, MOST_PINS } from "./settings";

export function pinName(index: number): string {
  return `Pin ${index + 1}`;
}

/** The current run, and then the pinned ones. Their scenarios name them, as far as those tell them apart. */
export function labelledCases({ settings }: App): [string, Case][] {
  const runs: Case[] = [settings, ...settings.pins];
  return runs.map((run, index) => {
    const place = index === 0 ? "Now" : pinName(index - 1);
    const alike = runs.filter(({ edition }) => edition === run.edition).length;
    if (alike === runs.length) return [place, run];
    return [alike === 1 ? run.edition.name : `${run.edition.name} (${place})`, run];
  });
}

export function makeDefines(app: App): Update {
  const choose = (edition: Edition): void => app.change({ edition, values: departures(app.settings) });
  const buttonOf = (edition: Edition): HTMLElement =>
    make("button", { ariaPressed: String(edition === shown), onclick: () => choose(edition) }, edition.name);
  let shown: Edition | null = null;

  return () => {
    if (app.settings.edition === shown) return;
    shown = app.settings.edition;

    const { editions } = app.manifest;
    refill(app.byId("defines"), editions.map(buttonOf));
    app.byId("scenario").hidden = editions.length === 1 && !shown.name;
    app.byId("about").replaceChildren(...prose(shown.about));
    app.byId("held").textContent = `Beyond the data: ${shown.heldData.join("; ")}.`;
    app.byId("held").hidden = !shown.heldData.length;
  };
}

function pinItem(app: App, pin: Case, index: number): HTMLElement {
  const restore = make("button", { className: "plain", title: "Go back to these settings" }, describe(pin));
  restore.onclick = () => app.change({ edition: pin.edition, values: pin.values });
  const unpin = (): void => app.change({ pins: app.settings.pins.filter((other) => other !== pin) });
  return make("li", {}, make("b", {}, pinName(index)), restore, closeButton(`Remove ${pinName(index)}`, unpin));
}

export function makePins(app: App): Update {
  const button = app.byId<HTMLButtonElement>("pin");
  let shown: Case[] | null = null;
  const mayPin = (): boolean =>
    app.settings.pins.length < MOST_PINS &&
    app.settings.pins.every((pin) => String(caseFields(pin)) !== String(caseFields(app.settings)));
  button.onclick = () => {
    const { edition, values, pins } = app.settings;
    if (mayPin()) app.change({ pins: [...pins, { edition, values }] });
  };
  return () => {
    button.ariaDisabled = String(!mayPin());
    if (app.settings.pins === shown) return;
    shown = app.settings.pins;
    refill(
      app.byId("pins"),
      shown.map((pin, index) => pinItem(app, pin, index)),
    );
  };
}
