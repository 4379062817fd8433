// Joins the declared members to the calls that time them.
import { fixtures, prelude, sections } from "./calls.mjs";
import { declaredMembers } from "./reference.mjs";

const GROWTHS = ["constant", "linear", "quadratic"];

const lines = (text = "") => text.match(/\S.*/g) ?? [];

/** The member that a line is there to time: its first call, or its last if it does not start with a plain receiver. */
function subjectOf(call) {
  if (/^[[(]|\)\.clear$/.test(call)) return call.split(".").at(-1);
  return call.match(/^(?:[xn1]\.)?([\w.]+[?!]?|<=>)/)[1];
}

function listedCalls(groups) {
  return groups.flatMap(({ receivers = [undefined], ...group }) =>
    GROWTHS.flatMap((growth) => lines(group[growth]).map((call) => ({ receivers, call, growth }))),
  );
}

function callsOf({ section, name, needsArguments, needsBlock }) {
  const [{ receivers, bare = "" }] = sections[section];
  const twin = name.replace(/!$/, "");
  const listedIn = (groups) =>
    listedCalls(groups)
      .filter(({ call }) => subjectOf(call) === twin)
      .map((listed) => ({ ...listed, call: listed.call.replace(twin, name) }));
  const listed = listedIn(sections[section]);
  if (needsArguments || listedIn(sections[section].slice(0, 1)).length > 0 || NEEDS_DIGITS.has(`${section} ${name}`)) {
    return listed;
  }
  const call = `${receivers ? "x." : ""}${name}${needsBlock ? " { |item| item }" : ""}`;
  const growth = bare.split(" ").includes(name) ? "constant" : "linear";
  return [{ receivers: receivers ?? [undefined], call, growth }, ...listed];
}

/** These fail on ordinary text, so only their listed calls are timed. */
const NEEDS_DIGITS = new Set(["strings: String to_i", "strings: String to_f"]);

/** A script whose `run(n, passes)` makes its inputs, and then makes the call that many times between two marks. */
function scriptFor(receiver, call) {
  const setup = receiver ? [`x = ${receiver}`] : [];
  for (const [name, expression] of Object.entries(fixtures).reverse()) {
    const mention = new RegExp(`(?<![.\\w])${name}\\b`);
    if ([call, ...setup].some((line) => mention.test(line))) setup.unshift(`${name} = ${expression}`);
  }
  // The first call may count characters, or copy what the set-up shares. That is paid for, but happens once.
  const timed = [call, "mark()", "while passes > 0", call, "passes -= 1", "end", "mark()"];
  return [prelude, "def run(n, passes)", ...setup, ...timed, "end"].join("\n");
}

/** Each way in which each member is timed, as `{ section, name, label, growth, source }`. It throws if any has none. */
export function probes() {
  const members = declaredMembers().map((member) => ({
    ...member,
    calls: sections[member.section] && callsOf(member),
  }));
  const untimed = members.filter(({ calls }) => !calls?.length).map(({ section, name }) => `${name} (${section})`);
  if (untimed.length > 0) throw new Error(`bench/members/calls.mjs has no call for ${untimed.join(", ")}`);
  return members.flatMap(({ section, name, calls }) =>
    calls.flatMap(({ receivers, call, growth }) =>
      receivers.map((receiver) => {
        const label = receiver ? call.replace(/\bx\b/, () => receiver) : call;
        return { section, name, label, growth, source: scriptFor(receiver, call) };
      }),
    ),
  );
}
