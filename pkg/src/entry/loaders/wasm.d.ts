// The forms in which the build (scripts/lib/bundle.mjs) hands a loader its .wasm file.

declare module "#wasm/path" {
  const relativePath: string;
  export default relativePath;
}

declare module "#wasm/bytes" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

declare module "#wasm/module" {
  const compiled: WebAssembly.Module;
  export default compiled;
}
