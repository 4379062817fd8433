//! From a syntax tree to verified bytecode.

pub mod declarations;
mod generate;
mod price;
pub mod resolve;
pub mod walk;

use std::collections::BinaryHeap;
use std::rc::Rc;

use bumpalo::Bump;

use self::declarations::Declarations;
pub use crate::bytecode::Program;
use crate::syntax::{self, SyntaxError};
use crate::value::Unmetered;

/// Compiles `source`, in time that is linear in its size and at no run's expense.
pub fn compile(source: &str, options: &Options) -> Result<Rc<Program>, SyntaxError> {
    // Room for the tree of a script of the usual size, which would otherwise take several allocations.
    let arena = Bump::with_capacity(source.len().min(4096) * 16);
    let body = syntax::parse_with_locals(&arena, source, options.variables)?;
    let declarations = Declarations::of(body);
    let names = resolve::resolve(body, &declarations, options);
    let parts = Unmetered::new(|| generate::generate(source, body, &declarations, &names, options));
    let too_large = |span| SyntaxError {
        code: "too-large",
        message: "this is too large to compile; split it into smaller functions".into(),
        span,
        fix: None,
    };
    Ok(Rc::new(Program::new(parts.map_err(too_large)?)))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum UnitKind {
    #[default]
    Script,
    /// A required file, whose functions see its top-level variables.
    Module,
    /// One input of a session, whose variables and declarations outlast it.
    Session,
}

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub kind: UnitKind,
    /// Names that the host declares, which win over builtins.
    pub inputs: &'a [&'a str],
    /// The variables that a session already has.
    pub variables: &'a [&'a str],
    /// Off, every operation takes its general form. Tests compare the two.
    pub optimize: bool,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self { kind: UnitKind::Script, inputs: &[], variables: &[], optimize: true }
    }
}

/// A heapsort is a tenth of the code of `sort_unstable`, and most lists here are in order already.
fn sort<T: Ord>(items: &mut Vec<T>) {
    if !items.is_sorted() {
        *items = BinaryHeap::from(std::mem::take(items)).into_sorted_vec();
    }
}
