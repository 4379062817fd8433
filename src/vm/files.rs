//! The programs that a run is made of, their statics, and how far each has been loaded.

use std::rc::Rc;

use super::{CompileModule, Vm, stack};
use crate::bytecode::{ClassLayout, Op, Program, Sink, Static};
use crate::quota;
use crate::value::*;

#[derive(Clone)]
pub struct File {
    pub program: Rc<Program>,
    /// A required file's path, or the host's name for the main script.
    pub name: Option<Rc<str>>,
}

impl File {
    pub fn held(&self) -> &'static Program {
        stack::held(&self.program)
    }
}

/// The file whose code holds `address`, and the instruction's offset there.
pub fn locate(files: &[File], address: usize) -> (&File, u32) {
    let found = newest_but_main_first(files).find_map(|file| {
        let offset = address.wrapping_sub(file.program.code.as_ptr().addr()) / size_of::<Op>();
        (offset < file.program.code.len()).then_some((file, offset as u32))
    });
    found.expect("the code is one of the run's files'")
}

fn newest_but_main_first(files: &[File]) -> impl Iterator<Item = &File> {
    files.first().into_iter().chain(files.iter().rev())
}

/// What a run has made of a file.
pub struct State {
    id: ProgramId,
    pub statics: Buffer<Value>,
    pub module: Option<Module>,
}

pub enum Module {
    Unloaded,
    Loading,
    Loaded(Value),
}

/// A `require` that is waiting for its source. No script code runs meanwhile, so there is only ever one.
pub struct Fetch {
    pub path: String,
    pub alias: Option<Str>,
    pub sink: Sink,
}

/// A `require` whose file's top level is running.
pub struct Load {
    pub file: usize,
    pub alias: Option<Str>,
    pub sink: Sink,
}

pub struct Files {
    pub states: Vec<State>,
    /// The position of the file whose statics were last used.
    recent: usize,
    pub fetch: Option<Fetch>,
    pub loads: Vec<Load>,
    /// The input of a session that is running.
    input: Option<usize>,
    /// Traces share this. A file stays for the whole run, even when its state is reset.
    pub files: Rc<Vec<File>>,
    pub compile_module: CompileModule,
    main_name: Option<Rc<str>>,
}

impl Files {
    pub fn new(compile_module: CompileModule, main_name: Option<Rc<str>>) -> Self {
        Self {
            states: Vec::new(),
            recent: 0,
            fetch: None,
            loads: Vec::new(),
            input: None,
            files: Rc::default(),
            compile_module,
            main_name,
        }
    }

    pub fn all(&self) -> Rc<Vec<File>> {
        self.files.clone()
    }

    #[inline(always)]
    pub fn position(&self, id: ProgramId) -> Option<usize> {
        if self.states.first()?.id == id { Some(0) } else { self.states.iter().rposition(|state| state.id == id) }
    }

    #[inline(always)]
    pub fn index(&self, id: ProgramId) -> usize {
        self.position(id).expect("the program is one of the run's")
    }

    pub fn with_id(&self, id: ProgramId) -> &File {
        &self.files[self.index(id)]
    }

    pub fn at(&self, address: usize) -> (&File, u32) {
        locate(&self.files, address)
    }

    pub fn static_mut(&mut self, id: ProgramId, slot: Static) -> &mut Value {
        self.recent = self.index(id);
        &mut self.states[self.recent].statics[slot.0 as usize]
    }

    /// As `static_mut`, if that was last asked about the same file.
    #[inline(always)]
    pub fn recent_static(&mut self, id: ProgramId, slot: Static) -> Option<&mut Value> {
        let state = self.states.get_mut(self.recent)?;
        if state.id == id { state.statics.get_mut(slot.0 as usize) } else { None }
    }

    pub fn layout(&self, class: &Class) -> &'static ClassLayout {
        &self.with_id(class.program).held().classes[class.index as usize]
    }

    /// A constant or class variable, if it is set.
    pub fn entry(&mut self, class: &Class, name: &Str) -> Option<Value> {
        let layout = self.layout(class);
        match layout.entries.get(name) {
            Some(slot) => Some(&*self.static_mut(class.program, *slot)).filter(|entry| !entry.is_unset()).cloned(),
            None => self.static_mut(class.program, layout.extras).cast::<Hash>()?.get(name).cloned(),
        }
    }

    pub fn set_entry(&mut self, class: &Class, name: &Str, value: Value) -> Result<()> {
        let layout = self.layout(class);
        if let Some(slot) = layout.entries.get(name) {
            *self.static_mut(class.program, *slot) = value;
            return Ok(());
        }
        let extras = self.static_mut(class.program, layout.extras);
        if extras.is_unset() {
            *extras = Hash::new()?.into();
        }
        extras.cast_mut::<Hash>().expect("the extras are a hash").insert(name.clone(), value)
    }

    pub fn add(&mut self, file: File, module: Option<Module>) -> Result<usize> {
        let statics = Buffer::filled(Value::UNSET, file.program.static_count as usize)?;
        self.states.push(State { id: file.program.id, statics, module });
        Rc::make_mut(&mut self.files).push(file);
        Ok(self.states.len() - 1)
    }

    pub fn module_at(&self, path: &str) -> Option<usize> {
        self.files
            .iter()
            .zip(&self.states)
            .position(|(file, state)| state.module.is_some() && file.name.as_deref() == Some(path))
    }

    pub fn abandon_load(&mut self) {
        if let Some(load) = self.loads.pop() {
            self.states[load.file].module = Some(Module::Unloaded);
        }
    }

    pub fn abandon_loads(&mut self) {
        while !self.loads.is_empty() {
            self.abandon_load();
        }
    }

    pub fn reset(&mut self) {
        for state in &mut self.states {
            quota::burn(state.statics.len() as u32 / 8);
            state.statics.fill(Value::UNSET);
            state.module = state.module.take().map(|_| Module::Unloaded);
        }
    }
}

impl Vm {
    /// The file and offset of the instruction that is running.
    pub(super) fn position(&self) -> Option<(&File, u32)> {
        self.stack.point().map(|point| self.files.at(point.address))
    }

    pub(super) fn current_file(&self) -> &File {
        self.position().expect("code is running").0
    }

    /// Makes `program` the main script, or a session's next input.
    pub(super) fn open(&mut self, program: &Rc<Program>) -> Result<()> {
        let index = match self.files.position(program.id) {
            Some(index) => index,
            None => self.files.add(File { program: program.clone(), name: self.files.main_name.clone() }, None)?,
        };
        match &mut self.declared {
            Some(declared) => {
                program.globals.iter().try_for_each(|(name, global)| declared.insert(name.clone(), global.clone()))?
            }
            None => self.declared = Some(program.globals.clone()),
        }
        let Some(names) = &program.session_variables else { return Ok(()) };
        // Every variable gets its entry now, so that putting the values back cannot fail.
        let mut variables = self.variables.clone().map_or_else(Hash::new, Ok)?;
        for (name, _) in names {
            variables.insert(name.clone(), variables.get(name).cloned().unwrap_or_default())?;
        }
        let variables = self.variables.insert(variables);
        for (name, slot) in names {
            *self.files.static_mut(program.id, *slot) = variables.get_mut(name)?.map(Value::take).unwrap_or_default();
        }
        self.files.input = Some(index);
        Ok(())
    }

    pub(super) fn close_session_input(&mut self) {
        let (Some(index), Some(variables)) = (self.files.input.take(), &mut self.variables) else { return };
        let program = self.files.files[index].held();
        for (name, slot) in program.session_variables.iter().flatten() {
            if let Ok(Some(variable)) = variables.get_mut(name) {
                *variable = self.files.static_mut(program.id, *slot).take();
            }
        }
    }
}
