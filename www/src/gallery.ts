import { blankSetup, type Setup } from "./setup.js";

export interface Entry {
  /** Names the entry's files and its stored draft, so it never changes. */
  id: string;
  title: string;
  blurb: string;
  setup: Setup;
  /** Shown in place of a result by an entry that does not run as soon as it opens. */
  invitation?: string;
}

const files = import.meta.glob<string>("./examples/*", { query: "?raw", import: "default", eager: true });

function example(id: string, title: string, blurb: string, more: Partial<Setup & Entry> = {}): Entry {
  const source = files[`./examples/${id}.vibe`] ?? "";
  const input = files[`./examples/${id}.json`]?.trimEnd() ?? "";
  const { invitation, profile = blankSetup.profile } = more;
  return { id, title, blurb, invitation, setup: { ...blankSetup, source, input, profile } };
}

const dare = { invitation: "Go on, press Run. This page will be fine." };

export const welcomeEntry = example("pricing", "Cart pricing", "A merchant’s rule. Change anything.");

export const sharedEntry = example("shared", "Shared script", "Read it before you run it.", {
  invitation: "A shared script never runs by itself. Press Run when you are ready.",
});

export const gallery: Record<string, Entry[]> = {
  "Business rules": [
    welcomeEntry,
    example("fraud", "Fraud score", "A decision that explains itself."),
    example("report", "Sales report", "Group, sum and sort the host’s rows."),
  ],
  "Money and time": [
    example("split", "Split a bill", "Money is exact, so no cent goes missing."),
    example("renewals", "Trials and time zones", "Durations and named zones are built in."),
  ],
  "Classes and enums": [
    example("orders", "Order workflow", "A small state machine, with typed methods."),
    example("errors", "Errors and traces", "What is not rescued comes with a trace."),
  ],
  "Tool calls": [
    example("refunds", "Refunds with approval", "The script asks. You have the last word.", {
      invitation: "Press Run. The script will ask you before it moves any money.",
    }),
  ],
  "Try to break it": [
    example("loop", "Endless loop", "It even tries to rescue its way out.", dare),
    example("memory", "Memory bomb", "A string that doubles forever.", dare),
    example("recursion", "Deep recursion", "No bottom, and no crash.", dare),
    example("regex", "Evil regex", "It would hang a backtracking engine.", dare),
    example("primes", "No limits at all", "Output streams in until you press Stop.", { ...dare, profile: "xhigh" }),
  ],
  Yours: [
    example("scratch", "Scratchpad", "Kept in this browser as you type.", {
      invitation: "Write something, then press Run.",
    }),
    sharedEntry,
  ],
};

export function entryById(id: string | null): Entry | undefined {
  return Object.values(gallery)
    .flat()
    .find((entry) => entry.id === id);
}
