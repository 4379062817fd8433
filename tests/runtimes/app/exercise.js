/** What every runtime must manage: a script, a quota error, another script, and a wait for the host. */
export async function exercise({ Sandbox }) {
  const sandbox = new Sandbox({ capabilities: { later: async () => "from the host" } });
  return {
    answer: sandbox.run("[1, 2, 3].sum { |n| n * 7 }").value,
    quota: sandbox.run("loop { }").error.quota,
    afterwards: sandbox.run('"still " + "here"').value,
    awaited: (await sandbox.runAsync("200_000.times { }\nlater()")).value,
  };
}
