// The entry of `vibescript-sandbox`. The build binds `#loader` to each file of ./loaders in turn.
import { defaults, loadModule } from "#loader";
import { provideModule } from "../engine.js";

provideModule(loadModule, defaults);

export * from "../index.js";
