import type { Setup } from "../setup.js";
import type { Question, Services } from "./tools-worker.js";

const worker = new Worker(new URL("./tools-worker.ts", import.meta.url), { type: "module" });

/** Asks the tools worker about a script. There is no answer if the interpreter failed to load. */
export function ask<Name extends keyof Services>(
  service: Name,
  setup: Setup,
  offset = 0,
): Promise<ReturnType<Services[Name]> | undefined> {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage({ service, setup, offset } satisfies Question, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => {
      port1.close();
      resolve(data);
    };
  });
}
