// The profile picker, and for each quota a meter whose limit can be typed over.

import type { Outcome, ProfileName, Quotas } from "vibescript-sandbox";
import { byId, element } from "../dom.js";
import { profiles, type Setup } from "../setup.js";

type Limits = Pick<Setup, "profile" | "overrides">;

interface Scale {
  example: string;
  /** Multipliers, by their suffix in lower case. */
  units: Record<string, number>;
  show(amount: number): string;
  /** Like `show`, but never rounded. */
  spell(amount: number): string;
}

const group = (amount: number) => amount.toLocaleString("en-US");
const counts: Scale = { example: "50,000", units: { "": 1, k: 1e3, m: 1e6 }, show: group, spell: group };

const byteUnits = Object.entries({ GiB: 2 ** 30, MiB: 2 ** 20, KiB: 2 ** 10 });
function inUnit(amount: number, fits: (size: number) => boolean): string {
  const [unit, size] = byteUnits.find(([, size]) => fits(size)) ?? ["B", 1];
  return `${group(Number((amount / size).toFixed(1)))} ${unit}`;
}
const bytes: Scale = {
  example: "4 MiB",
  units: {
    "": 1,
    b: 1,
    kb: 1e3,
    mb: 1e6,
    gb: 1e9,
    ...Object.fromEntries(byteUnits.map(([u, n]) => [u.toLowerCase(), n])),
  },
  show: (amount) => inUnit(amount, (size) => amount >= size),
  spell: (amount) => inUnit(amount, (size) => amount % size === 0),
};

const gauges = [
  { label: "Steps", option: "stepQuota", usage: "steps", quota: "steps", scale: counts },
  { label: "Memory", option: "memoryQuotaBytes", usage: "peakMemoryBytes", quota: "memory", scale: bytes },
  { label: "Depth", option: "recursionLimit", usage: "peakDepth", quota: "recursion", scale: counts },
] as const;

class Meter {
  readonly gauge: (typeof gauges)[number];
  readonly row: HTMLElement;
  readonly #field: HTMLInputElement;
  readonly #used = element("output", { className: "used", ariaLive: "off" });
  readonly #bar: HTMLElement;

  constructor(gauge: (typeof gauges)[number]) {
    this.gauge = gauge;
    this.#field = element("input", {
      name: gauge.option,
      ariaLabel: `${gauge.label} limit`,
      title: "Type a limit of your own",
      autocomplete: "off",
      spellcheck: false,
    });
    this.#bar = element("div", { className: "bar", role: "meter", ariaLabel: `${gauge.label} used` }, element("div"));
    const label = element("span", { className: "label" }, gauge.label);
    const of = element("span", { className: "of" }, "of");
    this.row = element("div", { className: "meter", id: gauge.quota }, label, this.#used, of, this.#field, this.#bar);
  }

  /** The limit typed over the profile's. Text that is no limit marks the field as invalid. */
  readOverride(): number | undefined {
    const { units, example } = this.gauge.scale;
    const text = this.#field.value.toLowerCase().replace(/[\s_]|,(?=\d{3})/g, "");
    const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)([a-z]*)$/.exec(text) ?? [];
    const limit = /^(unlimited|-1)$/.test(text) ? Infinity : Math.round(Number(amount) * (units[unit] ?? NaN));
    const isValid = limit === Infinity || (Number.isSafeInteger(limit) && limit > 0);
    const problem = `Type a limit such as ${example} or “unlimited”, or leave it empty for the profile’s.`;
    this.#field.setCustomValidity(isValid || text === "" ? "" : problem);
    return isValid ? limit : undefined;
  }

  showOverride(limit: number | undefined): void {
    this.#field.value = limit === undefined ? "" : this.#spell(limit);
  }

  showProfile(quotas: Quotas): void {
    this.#field.placeholder = this.#spell(quotas[this.gauge.option]);
  }

  showUsage(outcome: Outcome | undefined, limit: number): void {
    const used = outcome?.usage[this.gauge.usage];
    const isSpent = outcome?.ok === false && outcome.error.quota === this.gauge.quota;
    const share = isSpent ? 1 : Math.min(1, (used ?? 0) / limit);
    this.#used.value = used === undefined ? "–" : this.gauge.scale.show(used);
    this.#bar.ariaValueNow = String(Math.round(share * 100));
    this.#bar.ariaValueText = `${this.#used.value} of ${this.#spell(limit)}`;
    this.#bar.style.setProperty("--share", String(used ? Math.max(share, 0.015) : 0));
    this.row.classList.toggle("spent", isSpent);
  }

  #spell(limit: number): string {
    return limit === Infinity ? "unlimited" : this.gauge.scale.spell(limit);
  }
}

export class LimitsPanel {
  readonly #form = byId<HTMLFormElement>("limits");
  readonly #meters = gauges.map((gauge) => new Meter(gauge));
  readonly #profile: RadioNodeList;

  constructor(onChange: () => void) {
    const choice = (value: string) =>
      element("label", {}, element("input", { type: "radio", name: "profile", value }), value);
    byId("profiles").append(...Object.keys(profiles).map(choice));
    byId("meters").append(...this.#meters.map(({ row }) => row));
    this.#profile = this.#form.elements.namedItem("profile") as RadioNodeList;
    this.#form.addEventListener("input", () => {
      this.#refresh();
      onChange();
    });
  }

  get limits(): Limits {
    const overrides: Partial<Quotas> = {};
    for (const meter of this.#meters) {
      const limit = meter.readOverride();
      if (limit !== undefined) overrides[meter.gauge.option] = limit;
    }
    return { profile: this.#profile.value as ProfileName, overrides };
  }

  set limits({ profile, overrides }: Limits) {
    this.#profile.value = profile;
    for (const meter of this.#meters) meter.showOverride(overrides[meter.gauge.option]);
    this.#refresh();
  }

  /** Points out a limit that cannot be read, if there is one. */
  validate(): boolean {
    return this.#form.reportValidity();
  }

  showUsage(outcome?: Outcome): void {
    const { profile, overrides } = this.limits;
    const quotas = { ...profiles[profile], ...overrides };
    for (const meter of this.#meters) meter.showUsage(outcome, quotas[meter.gauge.option]);
  }

  /** The last run's usage goes too: it was measured against other limits. */
  #refresh(): void {
    for (const meter of this.#meters) meter.showProfile(profiles[this.limits.profile]);
    this.showUsage();
  }
}
