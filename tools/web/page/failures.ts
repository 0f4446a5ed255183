// Says why a run failed, names the reader's inputs that led to it, and offers to put them back.
import type { App } from "./app";
import { pinName } from "./cases";
import { listed, make, refill, rounded, sentence } from "./dom";
import type { Edition, Failure } from "./protocol";
import { applicable } from "./settings";

const MOST_OFFERS = 3;

// Unless the message starts with a variable's name, which keeps its case.
function messageOf({ message }: Failure): string {
  return / fails at time /.test(message) ? `${message}.` : sentence(message);
}

function box(failure: Failure, lead: string | null, offers: HTMLElement[]): HTMLElement {
  const details = failure.details && make("p", {}, sentence(failure.details));
  return make(
    "div",
    { className: failure.isNotice ? "notice" : "alarm" },
    make("p", {}, lead && make("b", {}, `${lead} `), messageOf(failure)),
    offers.length > 0 && make("div", { className: "row" }, ...offers),
    details && make("details", {}, make("summary", {}, "For the model's author"), details),
  );
}

export class FailurePanel {
  /** What follows is known of this edition. */
  private edition: Edition | null = null;
  /** The reader's values in the last run that did not fail. */
  private sound = new Map<string, number>();
  private suspects: string[] = [];
  private failsUntouched = false;

  constructor(
    private readonly app: App,
    private readonly blame: (paths: string[]) => void,
  ) {}

  /** Takes a failure or null for the current run, and then for each pin. With none at all, it only clears the panel. */
  show(failures: (Failure | null)[]): void {
    const [current, ...pinned] = failures;
    const fails = Boolean(current && !current.isNotice);

    // The answer for a slider that has moved on says nothing of the values that it has now.
    if (failures.length && !this.app.engine.isBehind()) this.learn(fails);

    const changed = new Map(applicable(this.app.settings));
    const blamed = fails && !this.failsUntouched ? this.suspects.filter((path) => changed.has(path)) : [];
    this.blame(blamed);
    refill(this.app.byId("failure"), [
      current && this.currentBox(current, blamed),
      ...pinned.map((failure, index) => failure && this.pinBox(failure, index)),
    ]);
  }

  // The suspects are what changed when the run began to fail, for as long as one of them is still changed.
  private learn(fails: boolean): void {
    const { settings } = this.app;
    if (settings.edition !== this.edition) {
      this.edition = settings.edition;
      this.sound = new Map();
      this.failsUntouched = false;
      this.suspects = [];
    }

    const changed = new Map(applicable(settings));
    if (!changed.size) this.failsUntouched = fails;
    if (!fails) {
      this.sound = changed;
      this.suspects = [];
      return;
    }

    const all = [...changed.keys()];
    const recent = all.filter((path) => changed.get(path) !== this.sound.get(path));
    const remaining = this.suspects.filter((path) => recent.includes(path));
    this.suspects = [remaining, recent].find((paths) => paths.length) ?? all;
  }

  private currentBox(failure: Failure, blamed: string[]): HTMLElement {
    if (failure.isNotice) return box(failure, null, []);
    if (!blamed.length) return box(failure, "The run fails.", []);

    const { values } = this.app.settings;
    const lead = `The run fails with ${listed(blamed.map((path) => `${path} at ${rounded(values.get(path) ?? null)}`))}.`;
    const offers = blamed.length <= MOST_OFFERS ? blamed.map((path) => this.offer(this.wishFor(path), [path])) : [];
    if (blamed.length > 1) offers.push(this.offer("Put them all back", blamed));
    return box(failure, lead, offers);
  }

  private wishFor(path: string): string {
    const input = this.app.settings.edition.inputs.find((one) => one.path === path);
    return input && !input.derived ? `Put ${path} back to ${rounded(input.value)}` : `Put ${path} back`;
  }

  private offer(label: string, paths: string[]): HTMLElement {
    const onclick = (): void => {
      const kept = [...this.app.settings.values].filter(([path]) => !paths.includes(path));
      this.app.change({ values: new Map(kept) });
    };
    return make("button", { onclick }, label);
  }

  private pinBox(failure: Failure, index: number): HTMLElement {
    if (failure.isNotice) return box(failure, `${pinName(index)}:`, []);

    const onclick = (): void => this.app.change({ pins: this.app.settings.pins.filter((_, at) => at !== index) });
    return box(failure, `${pinName(index)} fails.`, [make("button", { onclick }, "Remove this pin")]);
  }
}
