import shopSource from "./sandbox/shop.ts?raw";
import { parseInput, type Setup } from "./setup.js";

/** A module that does what the Run button does. */
export function toJavaScript({ source, input, profile, overrides }: Setup): string {
  const globals = parseInput(input);
  const usesShop = /\bshop\b/.test(source) && !Object.hasOwn(globals, "shop");
  const imports = ["Sandbox"];
  if (Object.values(overrides).includes(Infinity)) imports.push("Unlimited");
  if (usesShop) imports.push("CapabilityError", "Money", "capability");

  const options = [
    `profile: "${profile}",`,
    ...Object.entries(overrides).map(([quota, limit]) => `${quota}: ${numberLiteral(limit)},`),
  ];
  if (usesShop) {
    options.push("capabilities: { shop },", "// Ask a person here. Only `true` approves.");
    options.push("approve: async (call) => globalThis.confirm?.(call.display) === true,");
  }

  const hasGlobals = Object.keys(globals).length > 0;
  const run = `${usesShop ? "await sandbox.runAsync" : "sandbox.run"}(source${hasGlobals ? ", { globals }" : ""})`;
  const sections = [
    `import { ${imports.join(", ")} } from "vibescript-sandbox";`,
    `const source = \`${source.replace(/[\\`]|\$(?=\{)/g, "\\$&")}\`;`,
    hasGlobals && `const globals = ${objectLiteral(globals)};`,
    usesShop && shopSource.slice(shopSource.indexOf("const orders")).replace("export ", "").trim(),
    `const sandbox = new Sandbox({\n${options.map((line) => `  ${line}\n`).join("")}});\nconst outcome = ${run};`,
    "if (outcome.output) console.log(outcome.output.trimEnd());\nconsole.log(outcome.ok ? outcome.value : outcome.error);",
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}

function numberLiteral(limit: number): string {
  return limit === Infinity ? "Unlimited" : limit.toLocaleString("en-US").replaceAll(",", "_");
}

/** In a literal, unlike in JSON, a plain `"__proto__"` key would set the prototype. */
function objectLiteral(data: object): string {
  return JSON.stringify(data, null, 2).replace(/^( *)"__proto__":/gm, '$1["__proto__"]:');
}
