// A paused run as a string: a version, then the bytes of src/host/journal.rs in base64.
import type { Engine } from "../engine.js";
import { hostError, quotaError } from "../errors.js";
import type { ScriptError } from "../types.js";
import { Writer } from "../wire/writer.js";
import { FORMS, type Run, type Subject } from "./run.js";

const VERSION = "vibes1.";
/** No `Form` has this number, so the saved one is kept. */
const SAVED_FORM = 255;

export function stateToText(bytes: Uint8Array): string {
  let binary = "";
  for (let start = 0; start < bytes.length; start += 4096) {
    binary += Reflect.apply(String.fromCharCode, null, bytes.subarray(start, start + 4096));
  }
  return VERSION + btoa(binary);
}

function stateFromText(text: string): Writer | undefined {
  try {
    const binary = atob(text.slice(VERSION.length));
    // `atob` forgives some damage.
    if (VERSION + btoa(binary) !== text) return undefined;
    const message = Writer.take();
    for (let index = 0; index < binary.length; index++) message.byte(binary.charCodeAt(index));
    return message;
  } catch {
    return undefined;
  }
}

/** The run that `text` holds, with the decision on the call that paused it. */
export function pausedRun(text: string, approved: boolean): Subject {
  return {
    open(run: Run, engine: Engine): number | ScriptError {
      const { setup, wishes, options } = run;
      const damaged = hostError("state", "the state is damaged, or comes from a later version of vibescript-sandbox");
      const message = stateFromText(text);
      if (!message) return damaged;
      const form = options.as ? FORMS[options.as] : SAVED_FORM;
      const address = setup.policy.use(engine, (policy) => {
        const length = engine.post(message);
        return engine.cross((wasm) => wasm.reopen(policy, setup.owner, wishes, form, length));
      });
      const answer = engine.answer(address) as [number, string] | false | null;
      if (!answer) return answer === false ? quotaError("source", setup.limits) : damaged;
      run.past = JSON.parse(answer[1]);
      run.decision = approved;
      return answer[0];
    },
  };
}
