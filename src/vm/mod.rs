//! Runs bytecode.
//!
//! All of a run's state is on the heap: registers, frames and the tasks of builtins that are waiting on a block. So
//! no script reaches the native stack, and a run can stop between any two instructions and carry on later.

mod arguments;
mod blocks;
mod cursor;
mod dispatch;
mod errors;
mod execute;
mod files;
mod glance;
mod invoke;
mod lookup;
mod operators;
mod place;
mod require;
mod stack;
mod tasks;
mod trace;
mod unwind;
mod walks;

use std::any::Any;
use std::rc::Rc;

use self::arguments::Arguments;
use self::files::Files;
use self::stack::Stack;
use self::tasks::Running;
use crate::bytecode::{Program, Sink};
use crate::library::typing::{self, Mismatch, Origin};
use crate::library::{Cx, Host};
use crate::quota::{self, Halt, Meter, Quotas, Watchdog};
use crate::syntax::SyntaxError;
use crate::value::*;

pub type CompileModule = fn(&str) -> Result<Rc<Program>, SyntaxError>;

pub struct Settings {
    pub quotas: Quotas,
    pub watchdog: Option<Watchdog>,
    pub host: Rc<dyn Host>,
    pub compile_module: CompileModule,
    /// What traces call the main script.
    pub filename: Option<Rc<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Usage {
    pub steps: u64,
    pub peak_memory_bytes: usize,
    pub live_bytes: usize,
    pub peak_depth: u32,
}

pub enum Progress {
    Done(Result<Value, Failure>),
    /// A slice of steps is spent; advance again.
    Paused,
    /// A task has this request for the host; `answer` it.
    Waiting(Box<dyn Any>),
}

/// One run, batch or session, with the heap that its values live in.
pub struct Machine {
    /// Taken, to be dropped inside the heap.
    vm: Option<Vm>,
    heap: Heap,
}

impl Machine {
    pub fn new(Settings { quotas, watchdog, host, compile_module, filename }: Settings) -> Self {
        let vm = Vm {
            stack: Stack::new(quotas.recursion),
            progress: None,
            yielded_under_handler: false,
            tasks: Buffer::new(),
            answer: None,
            next_call: None,
            row: None,
            globals: None,
            host_globals: None,
            declared: None,
            variables: None,
            cx: Cx::new(host),
            files: Files::new(compile_module, filename),
        };
        Self { vm: Some(vm), heap: Heap::new(Meter::new(&quotas, watchdog)) }
    }

    /// Every value and error of the run must be made and dropped inside some call of this.
    pub fn enter<T>(&mut self, work: impl FnOnce(&mut Vm) -> T) -> T {
        self.heap.enter(|| work(self.vm.as_mut().expect("the machine is running")))
    }

    pub fn usage(&self) -> Usage {
        let meter = self.heap.meter();
        Usage {
            steps: meter.steps(),
            peak_memory_bytes: meter.peak_bytes(),
            live_bytes: meter.live_bytes(),
            peak_depth: self.vm.as_ref().map_or(0, |vm| vm.stack.peak_depth()),
        }
    }

    pub fn live_bytes(&self) -> usize {
        self.heap.meter().live_bytes()
    }

    /// Frees everything, and gives the bytes that are still counted as live: none, unless something leaked.
    pub fn finish(mut self) -> usize {
        self.free();
        self.live_bytes()
    }

    fn free(&mut self) {
        if let Some(vm) = self.vm.take() {
            self.heap.enter(|| {
                Heap::break_cycles();
                drop(vm);
            });
        }
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        self.free();
    }
}

pub struct Vm {
    stack: Stack,
    /// Why the dispatch loop has to stop, if it has to.
    progress: Option<Progress>,
    /// See `Op::Lend`.
    yielded_under_handler: bool,
    /// One for each frame of a task.
    tasks: Buffer<Running>,
    answer: Option<Result<Value, Failure>>,
    /// The call that the host asked for, while class bodies run.
    next_call: Option<(Value, Arguments)>,
    row: Option<Hash>,
    /// The host's globals, and what `require` has added to them.
    globals: Option<Hash>,
    host_globals: Option<Hash>,
    /// The main script's declarations, or all of a session's.
    declared: Option<Hash>,
    variables: Option<Hash>,
    cx: Cx,
    /// Last, since programs must outlive the values that refer to their constants.
    files: Files,
}

impl Vm {
    /// Data, and capabilities as `Function::Host` and `Namespace` values.
    pub fn set_globals(&mut self, globals: Hash) {
        if self.globals.is_some() {
            self.keep_required_globals(globals.clone());
        } else {
            self.globals = Some(globals.clone());
        }
        self.host_globals = Some(globals);
    }

    /// A session's earlier inputs may have required files, whose exports stay.
    fn keep_required_globals(&mut self, mut globals: Hash) {
        for (name, value) in self.globals.take().into_iter().flatten() {
            let is_hosts =
                self.host_globals.as_ref().is_some_and(|host| host.contains(&name)) || globals.contains(&name);
            if !is_hosts && globals.add(name, value).is_err() {
                break;
            }
        }
        self.globals = Some(globals);
    }

    /// Data that is searched before the globals.
    pub fn set_row(&mut self, row: Hash) {
        self.row = Some(row);
    }

    /// Prepares to run the top level. For a session, call it once for each input.
    pub fn start_script(&mut self, program: &Rc<Program>) -> Result<()> {
        self.open(program)?;
        self.enter_top_level(program, false, Sink::HOST)
    }

    /// Prepares to run the class bodies and then one function.
    pub fn start_call(&mut self, program: &Rc<Program>, name: Str, args: Array, keywords: Option<Hash>) -> Result<()> {
        self.open(program)?;
        let Some(function) = program.globals.get(&name).filter(|global| global.kind() == Kind::Function) else {
            return Err(errors::unknown_function(program, &name));
        };
        let args = Arguments::of_array(args, keywords);
        if !program.has_class_bodies {
            return self.call_for_host(function, args);
        }
        self.next_call = Some((function.clone(), args));
        self.enter_top_level(program, true, Sink::HOST)
    }

    /// Runs until the script ends, has to wait, or has spent a slice of steps.
    ///
    /// Returning between slices also lets the engine switch to the dispatch loop's optimized code.
    pub fn advance(&mut self) -> Progress {
        let mut result = match self.progress.take() {
            None | Some(Progress::Paused) if quota::burn(0) => quota::refuel().map_err(Error::from),
            None | Some(Progress::Paused) => Ok(()),
            Some(progress) => return progress,
        };
        if let (Ok(()), Some(answer)) = (&result, self.answer.take()) {
            result = self.answer_task(answer.map_err(Error::from));
        }
        loop {
            if let Err(error) = result {
                self.raise(error);
            }
            if let Some(progress) = self.progress.take() {
                return progress;
            }
            // An opaque call keeps the loop from being inlined here, where it would never be entered afresh.
            result = std::hint::black_box(dispatch::run as fn(&mut Vm) -> Result<()>)(self);
        }
    }

    /// Replies to what the run is waiting for. An error is raised where the script made the call.
    pub fn answer(&mut self, reply: Result<Value>) {
        self.answer = Some(reply.map_err(Error::catch));
    }

    /// Ends the run where it stands.
    pub fn halt(&mut self, halt: Halt) -> Failure {
        let mut error = Failure::from(halt);
        self.add_trace(&mut error, 0);
        self.abandon();
        error
    }

    fn abandon(&mut self) {
        (self.progress, self.answer, self.next_call) = (None, None, None);
        while self.tasks.pop().is_some() {}
        self.stack.clear();
        self.files.abandon_loads();
        self.close_session_input();
    }

    fn finish(&mut self, result: Result<Value, Failure>) {
        self.next_call = None;
        self.close_session_input();
        // Some work runs up a debt without checking it.
        let result = match quota::charge(0) {
            Err(halt) if result.as_ref().err().is_none_or(|error| error.halt().is_none()) => Err(halt.into()),
            _ => result,
        };
        self.progress = Some(Progress::Done(result));
    }

    /// Returns to a fresh state, keeping the host's globals and the count of what was spent.
    pub fn reset(&mut self) {
        if !self.stack.is_idle() {
            self.abandon();
        }
        (self.row, self.variables, self.declared, self.yielded_under_handler) = (None, None, None, false);
        self.globals.clone_from(&self.host_globals);
        self.files.reset();
        self.cx.reset();
        Heap::break_cycles();
    }

    /// Checks a value against a type that may name the script's classes and enums.
    pub fn conform(&self, value: &mut Value, ty: &Type, origin: Origin) -> Result<Result<(), Mismatch>> {
        typing::conform(value, ty, &self.type_names(), origin)
    }

    /// A session's variables.
    pub fn variables(&self) -> impl Iterator<Item = (&Str, &Value)> {
        self.variables.iter().flat_map(Hash::iter)
    }

    /// The name and signature of each of a session's functions.
    pub fn signatures(&self) -> Vec<(String, String)> {
        let functions = self.declared.iter().flat_map(Hash::iter).filter_map(|(name, declared)| {
            let &Function::Script { program, index } = declared.get()? else { return None };
            let program = &self.files.with_id(program).program;
            Some((name.to_string(), program.signature(&program.functions[index as usize]).to_owned()))
        });
        functions.collect()
    }
}
