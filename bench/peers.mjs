// The sandboxed interpreters that we compare against, each with its limits off and driven by its fastest route.
import variant from "@jitl/quickjs-wasmfile-release-sync";
import { newQuickJSWASMModuleFromVariant } from "quickjs-emscripten-core";
import { LuaEngine, LuaFactory } from "wasmoon";

const quickjsModule = await newQuickJSWASMModuleFromVariant(variant);
const luaModule = await new LuaFactory().getLuaModule();

/** A fresh QuickJS context that has run `source`. */
export function quickjs(source) {
  const vm = quickjsModule.newContext();
  const evaluate = (code, options) => vm.unwrapResult(vm.evalCode(code, "script.js", options));
  const handles = [];
  evaluate(source).dispose();
  return {
    /** A global function. Data crosses as JSON, which is much faster than building it handle by handle. */
    get(name) {
      const wrapper = evaluate(`(text) => JSON.stringify(${name}(JSON.parse(text)))`);
      handles.push(wrapper);
      return (argument) => {
        const result = vm
          .newString(JSON.stringify(argument))
          .consume((text) => vm.callFunction(wrapper, vm.undefined, text));
        return JSON.parse(vm.unwrapResult(result).consume((text) => vm.getString(text)));
      };
    },
    /** Gives scripts a host function of two numbers. */
    provide(name, handler) {
      vm.newFunction(name, (a, b) => vm.newNumber(handler(vm.getNumber(a), vm.getNumber(b)))).consume((handle) =>
        vm.setProp(vm.global, name, handle),
      );
    },
    compile: (code) => evaluate(code, { compileOnly: true }).dispose(),
    dispose() {
      for (const handle of handles) handle.dispose();
      vm.dispose();
    },
  };
}

/** A fresh Lua state that has run `source`, with the same methods. */
export function lua(source) {
  const engine = new LuaEngine(luaModule, { enableProxy: false });
  engine.doStringSync(source);
  return {
    get: (name) => engine.global.get(name),
    provide: (name, handler) => engine.global.set(name, handler),
    compile(code) {
      engine.global.loadString(code);
      engine.global.pop();
    },
    dispose: () => engine.global.close(),
  };
}
