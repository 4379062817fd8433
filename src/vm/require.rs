//! `require`: from a name to a source, a program, a top level that has run, and at last a namespace.

use super::Vm;
use super::arguments::Arguments;
use super::files::{Fetch, File, Load, Module};
use super::lookup::builtin_named;
use crate::bytecode::Sink;
use crate::compile::{self, Options, UnitKind};
use crate::library::{FromValue, Key};
use crate::syntax::{self, module_path};
use crate::value::*;
use crate::{error, fail, quota};

/// What a file costs to compile, whether or not a cache spares the work.
const SOURCE_BYTES_PER_STEP: usize = 2;

/// Files are found by looking through them in turn, so there must not be too many.
const MOST_FILES: usize = 500;

impl Vm {
    pub(super) fn require(&mut self, mut args: Arguments, sink: Sink) -> Result<()> {
        let alias = args.keywords.as_ref().and_then(|keywords| keywords.get(&Str::short("as")));
        if args.len() != 1 || args.block || args.keywords.as_ref().map_or(0, Hash::len) != usize::from(alias.is_some())
        {
            fail!("`require` takes a name, and perhaps an alias: require(\"billing/fees\", as: \"fees\")");
        }
        let alias = alias.map(|alias| Key::expect(alias, "the alias of `require`")).transpose()?.map(|alias| alias.0);
        let Key(name) = Key::expect(&args.shift(&mut self.stack).unwrap_or_default(), "the name given to `require`")?;
        quota::charge_items(8 + name.len() / 4 + self.files.states.len() / 4)?;
        let from = self.files.index(self.current_file().program.id);
        let from = self.files.files[from].name.as_deref().filter(|_| self.files.states[from].module.is_some());
        let Some(path) = name.as_str().filter(|name| name.len() <= 4096).and_then(|name| module_path(name, from))
        else {
            fail!(
                "cannot require \"{name}\": a name must stay inside the module roots, and only a module can use `./` or `../`"
            );
        };
        match self.files.module_at(&path).map(|file| (file, &self.files.states[file].module)) {
            Some((_, Some(Module::Loaded(namespace)))) => self.publish(namespace.clone(), alias, sink),
            Some((_, Some(Module::Loading))) => {
                fail!("cannot require \"{name}\": it is still loading, so the files require each other")
            }
            Some((file, _)) => self.load(file, alias, sink),
            None if self.files.states.iter().filter(|state| state.module.is_some()).count() >= MOST_FILES => {
                fail!(Limit: "cannot require \"{name}\": a run may require at most {MOST_FILES} files")
            }
            None => {
                let source = self.cx.host().load(&Str::new(&path)?)?;
                self.files.fetch = Some(Fetch { path, alias, sink });
                self.complete(source, Sink::COMPILER, None)
            }
        }
    }

    /// Goes on with the `require` that the host has just given a source for.
    pub(super) fn compile_and_load(&mut self, source: Value) -> Result<()> {
        let Fetch { path, alias, sink } = self.files.fetch.take().expect("a file is being fetched");
        let Some(source) = source.cast::<Str>().and_then(Str::as_str) else { fail!("{path} is not UTF-8 text") };
        quota::charge_items(source.len() / SOURCE_BYTES_PER_STEP)?;
        let mut compiled = (self.files.compile_module)(source);
        // Code is told apart by its address, so two paths with one source need a program each.
        if compiled.as_ref().is_ok_and(|program| self.files.position(program.id).is_some()) {
            compiled = compile::compile(source, &Options { kind: UnitKind::Module, ..Options::default() });
        }
        let program = compiled.map_err(|error| {
            let position = syntax::locate(source, error.span.start);
            error!("{path}:{}:{}: {}", position.line, position.column, error.message)
        })?;
        let file = self.files.add(File { program, name: Some(path.into()) }, Some(Module::Unloaded))?;
        self.load(file, alias, sink)
    }

    fn load(&mut self, file: usize, alias: Option<Str>, sink: Sink) -> Result<()> {
        self.enter_top_level(self.files.files[file].held(), false, Sink::LOADER)?;
        let state = &mut self.files.states[file];
        quota::burn(state.statics.len() as u32 / 8);
        state.statics.fill(Value::UNSET);
        state.module = Some(Module::Loading);
        self.files.loads.push(Load { file, alias, sink });
        Ok(())
    }

    pub(super) fn finish_loading(&mut self) -> Result<()> {
        let Load { file, alias, sink } = self.files.loads.pop().expect("a file is loading");
        self.files.states[file].module = Some(Module::Unloaded);
        let File { program, name } = &self.files.files[file];
        let (name, exports) = (name.as_deref().unwrap_or_default().trim_end_matches(".vibe"), program.exports.clone());
        let namespace = Value::new(Namespace { name: Str::new(name)?, entries: Some(exports.clone()) })?;
        self.files.states[file].module = Some(Module::Loaded(namespace.clone()));
        quota::charge_items(2 * exports.len())?;
        for (name, export) in exports {
            if self.is_free(&name)? {
                self.add_global(name, export)?;
            }
        }
        self.publish(namespace, alias, sink)
    }

    fn publish(&mut self, namespace: Value, alias: Option<Str>, sink: Sink) -> Result<()> {
        if let Some(alias) = alias.filter(|alias| !self.global(alias).is_some_and(|global| global.is(&namespace))) {
            quota::charge_items(alias.len() / 8)?;
            let is_name = |name: &str| syntax::starts_name(name) && name.chars().all(syntax::is_name_char);
            if !alias.as_str().is_some_and(|name| is_name(name) && !syntax::KEYWORDS.contains(&name)) {
                fail!("cannot require a file as \"{alias}\": that is not a name");
            }
            if !self.is_free(&alias)? {
                fail!("cannot require a file as `{alias}`: the name is taken");
            }
            self.add_global(alias, namespace.clone())?;
        }
        self.deliver(sink, namespace)
    }

    fn is_free(&self, name: &Str) -> Result<bool> {
        let is_declared = self.declared.as_ref().is_some_and(|declared| declared.contains(name));
        Ok(!is_declared && self.global(name).is_none() && builtin_named(name)?.is_none())
    }

    fn add_global(&mut self, name: Str, value: Value) -> Result<()> {
        let globals = self.globals.take().map_or_else(Hash::new, Ok)?;
        self.globals.insert(globals).add(name, value)
    }
}
