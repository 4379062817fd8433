// From the import to the first result. Nothing else is imported, since it would warm Node's own modules.
const starters = {
  async ours() {
    const { Sandbox } = await import("vibescript-sandbox");
    return new Sandbox().run("6 * 7").value;
  },
  async quickjs() {
    const { newQuickJSWASMModuleFromVariant } = await import("quickjs-emscripten-core");
    const module = await newQuickJSWASMModuleFromVariant(import("@jitl/quickjs-wasmfile-release-sync"));
    return module.evalCode("6 * 7");
  },
  async lua() {
    const { LuaFactory } = await import("wasmoon");
    return (await new LuaFactory().createEngine()).doStringSync("return 6 * 7");
  },
};

const start = starters[JSON.parse(process.getBuiltinModule("node:fs").readFileSync(0, "utf8"))];
const started = performance.now();
const value = await start();
const milliseconds = performance.now() - started;
console.log(JSON.stringify({ value, milliseconds }));
