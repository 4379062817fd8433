export { Capability, CapabilityError, capability } from "./capability.js";
export { Duration, Float, float, Money } from "./data.js";
export { configure } from "./engine.js";
export { profileByName, profileNames, profiles, Unlimited } from "./limits.js";
export { Sandbox } from "./sandbox.js";
export { Script } from "./script.js";
export { Session } from "./session.js";
export type * from "./types.js";
