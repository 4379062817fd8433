//! Why a run, or a part of it, failed.

use std::cell::Cell;
use std::fmt;
use std::mem::ManuallyDrop;
use std::rc::Rc;

use super::*;
use crate::quota::Halt;
pub use crate::syntax::ast::ErrorClass;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Says that a failure is pending. Pass it on, or `catch` it, before raising another.
///
/// It has no size, so a `Result<Value>` is one word. WebAssembly returns anything larger through memory, which would
/// cost every call time and code.
#[must_use]
pub struct Error(());

const _: () = assert!(size_of::<Result<Value>>() == size_of::<Value>());

thread_local! {
    static PENDING: ManuallyDrop<Cell<Option<Box<Failure>>>> = const { ManuallyDrop::new(Cell::new(None)) };
}

#[inline(always)]
fn replace_pending(failure: Option<Box<Failure>>) -> Option<Box<Failure>> {
    PENDING.with(|pending| pending.replace(failure))
}

/// Keeps the failures of `work` apart from those around it, since each heap must free its own.
pub(super) fn isolate<T>(work: impl FnOnce() -> T) -> T {
    let outer = replace_pending(None);
    let result = work();
    replace_pending(outer);
    result
}

#[derive(Clone)]
pub struct Failure {
    pub class: ErrorClass,
    /// Empty for a halt, which the host words.
    pub message: Str,
    pub cause: Cause,
    /// Added by the VM when the error is first raised.
    pub trace: Option<Rc<dyn Trace>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The script raised it, or misused something.
    Script,
    /// The recursion limit: the one quota that a script may rescue.
    Recursion,
    /// A capability threw. The number is the host's own, to find what was thrown.
    Host(u32),
    Halt(Halt),
}

/// Where an error was raised. Turning it into text waits until somebody asks.
pub trait Trace {
    fn depth(&self) -> usize;
    /// Frame 0 is the innermost.
    fn frame(&self, index: usize) -> Location;
    /// The source around the innermost frame's position.
    fn code_frame(&self) -> String;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub function: String,
    /// A required file's path, or the name that the host gave the main script.
    pub file: Option<String>,
    pub line: u32,
    pub column: u32,
}

/// Built-in messages are cut to this many bytes.
const LONGEST_MESSAGE: usize = 2048;

impl Error {
    #[cold]
    pub fn new(class: ErrorClass, message: fmt::Arguments) -> Self {
        Str::new(clipped(message)).map_or_else(|halt| halt, |message| Self::raised(class, message))
    }

    /// An error with a message of the script's own, which is kept whole.
    #[cold]
    pub fn raised(class: ErrorClass, message: Str) -> Self {
        Failure { class, message, cause: Cause::Script, trace: None }.into()
    }

    pub fn caused_by(self, cause: Cause) -> Self {
        let failure = self.catch();
        if failure.halt().is_some() { failure } else { Failure { cause, ..failure } }.into()
    }

    #[cold]
    pub fn catch(self) -> Failure {
        *replace_pending(None).expect("an error stands for a pending failure")
    }
}

impl Failure {
    pub fn halt(&self) -> Option<Halt> {
        if let Cause::Halt(halt) = self.cause { Some(halt) } else { None }
    }
}

/// The text of a message, cut short if it is long.
pub fn clipped(message: fmt::Arguments) -> String {
    let mut text = Clipped(String::new());
    if fmt::write(&mut text, message).is_err() {
        text.0.push('…');
    }
    text.0
}

/// Refuses text beyond `LONGEST_MESSAGE`, which stops the formatting too.
struct Clipped(String);

impl fmt::Write for Clipped {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let fitting = text.floor_char_boundary(LONGEST_MESSAGE - self.0.len());
        self.0.push_str(&text[..fitting]);
        if fitting < text.len() { Err(fmt::Error) } else { Ok(()) }
    }
}

impl From<Failure> for Error {
    #[cold]
    #[inline(never)]
    fn from(failure: Failure) -> Self {
        replace_pending(Some(Box::new(failure)));
        Self(())
    }
}

impl From<Halt> for Failure {
    fn from(halt: Halt) -> Self {
        #[cfg(target_arch = "wasm32")]
        allocator::release_spare();
        Self { class: ErrorClass::Limit, message: Str::EMPTY, cause: Cause::Halt(halt), trace: None }
    }
}

impl From<Halt> for Error {
    #[cold]
    #[inline(never)]
    fn from(halt: Halt) -> Self {
        Failure::from(halt).into()
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        error.catch()
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("Error")
    }
}

/// Makes an error: `error!("no {name}")` is a `RuntimeError`, `error!(Argument: "…")` names another class.
#[macro_export]
macro_rules! error {
    ($class:ident: $($message:tt)+) => {
        $crate::value::Error::new($crate::value::ErrorClass::$class, format_args!($($message)+))
    };
    ($($message:tt)+) => { $crate::error!(Runtime: $($message)+) };
}

/// Returns the error that `error!` would make.
#[macro_export]
macro_rules! fail {
    ($($error:tt)+) => { return Err($crate::error!($($error)+)) };
}
