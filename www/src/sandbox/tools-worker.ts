// The editor's help has a worker of its own, so that it keeps answering while a script runs.

import { init, type Sandbox } from "vibescript-sandbox/lazy";
import { complete, format, hover } from "vibescript-sandbox/tools";
import { blankSetup, type Setup } from "../setup.js";
import { sandboxFor } from "./host.js";

/** A half-typed input must not switch the editor's help off, so the last good one stands in. */
let lastGood: Sandbox | undefined;

function hostFor({ input }: Setup): { sandbox: Sandbox } {
  try {
    lastGood = sandboxFor({ ...blankSetup, input });
  } catch {
    lastGood ??= sandboxFor(blankSetup);
  }
  return { sandbox: lastGood };
}

const services = {
  check: (setup: Setup) => hostFor(setup).sandbox.check(setup.source),
  complete: (setup: Setup, offset: number) => complete(setup.source, offset, hostFor(setup)),
  hover: (setup: Setup, offset: number) => hover(setup.source, offset, hostFor(setup)),
  format: (setup: Setup) => format(setup.source),
};

export type Services = typeof services;

export interface Question {
  service: keyof Services;
  setup: Setup;
  offset: number;
}

addEventListener("message", async ({ data: { service, setup, offset }, ports: [reply] }: MessageEvent<Question>) => {
  let answer: unknown;
  try {
    await init();
    answer = services[service](setup, offset);
  } finally {
    reply?.postMessage(answer);
  }
});
