import { Sandbox } from "vibescript-sandbox";
import { exercise } from "./exercise.js";

// Edge runtimes forbid timers and randomness outside a request, yet this is where hosts make their sandboxes.
const shared = new Sandbox("low");

export default {
  fetch: async () => Response.json({ ...(await exercise({ Sandbox })), shared: shared.run("1 + 1").value }),
};
