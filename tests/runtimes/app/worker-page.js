globalThis.report = new Promise((resolve, reject) => {
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => resolve(data);
  worker.onerror = ({ message }) => reject(new Error(message));
  // Sent at once: a Worker whose imports await at the top level would lose it.
  worker.postMessage("go");
});
