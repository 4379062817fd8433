//! Reading a script without running it: the checker and, for editors, completion, hover text and the formatter.

mod check;
mod diagnostic;
#[cfg(feature = "tools")]
mod editor;
mod environment;
#[cfg(feature = "tools")]
mod format;

pub use check::check;
pub use diagnostic::{Diagnostic, Json, Severity, to_json};
#[cfg(feature = "tools")]
pub use editor::{Completion, Description, complete, hover};
pub use environment::{Declaration, Environment, Module};
#[cfg(feature = "tools")]
pub use format::format;
