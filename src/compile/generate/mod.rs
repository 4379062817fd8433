//! Generates bytecode from a resolved tree, in one pass.
//!
//! A frame's registers are `self`, the parameters, the other variables (those of blocks included), and then
//! temporaries, which come and go like a stack. Two rules make value semantics cheap:
//!
//! - Only the last instruction of an expression writes its destination, so that may be a variable that it reads.
//! - A dead temporary never holds an object: whichever instruction uses one last *takes* it.

mod assign;
mod block;
mod call;
mod chain;
mod condition;
mod control;
mod emit;
mod expression;
mod function;
mod handlers;
mod literal;
mod names;
mod operators;
mod unit;

use std::rc::Rc;

use foldhash::HashMap;

use self::emit::{Emitter, Label};
pub use self::unit::generate;
use super::Options;
use super::declarations::{Declarations, Side};
use super::resolve::Resolution;
use crate::bytecode::*;
use crate::syntax::Span;
use crate::syntax::ast::{ScopeId, VariableId};
use crate::value::{Enum, Object, ProgramId, Result, Str, TypeIds};

/// See `Generator::place_of`.
const MOST_COPIED_STEPS: usize = 1 << 20;

struct Generator<'a> {
    id: ProgramId,
    options: &'a Options<'a>,
    declarations: &'a Declarations<'a>,
    names: &'a Resolution<'a>,
    out: Emitter,
    /// Where each variable lives, once its scope has been reached.
    homes: Vec<Home>,
    /// For each scope, how many registers it and the scopes inside it need.
    scope_sizes: Vec<usize>,
    /// The label of each function's `Enter`.
    entries: Vec<Label>,
    classes: Vec<ClassLayout>,
    enums: Vec<Object<Enum>>,
    /// Long strings that are spelled alike are one object, so that comparing them is comparing two words.
    strings: HashMap<&'a [u8], Str>,
    type_ids: TypeIds,
    field_checks: HashMap<(u32, bool), Rc<TypeCheck>>,
    static_count: u32,
    copied_steps: usize,
    frame: Frame,
}

#[derive(Clone, Copy)]
enum Home {
    Register(Reg),
    Static(Static),
}

/// What is known of the function being generated, at the point reached.
#[derive(Default)]
struct Frame {
    side: Option<Side>,
    scope: ScopeId,
    /// The end of the variables of the scopes that are open.
    variables_end: u16,
    /// The end of all variables, where temporaries start.
    locals_end: u16,
    /// The first free temporary.
    top: u16,
    size: u16,
    block: Option<Reg>,
    variable_names: String,
    exits: Vec<Exit>,
    ending: function::Ending,
    /// How many `rescue` and `ensure` clauses could see this frame again after an error.
    handlers: u32,
    /// How many blocks and `ensure` clauses are open: a jump across one has to unwind.
    barriers: u32,
    /// The expression within which a variable may be moved instead of copied.
    moves: Option<Moves>,
    /// The register of a loop's value, while it may still hold that of the previous pass.
    stale_value: Option<Reg>,
}

/// What `break`, `next` and `retry` refer to.
#[derive(Clone, Copy)]
enum Exit {
    /// A loop or block, which starts in the source at `start`.
    Repeated {
        start: u32,
        on_break: Landing,
        on_next: Landing,
        bare_break_keeps_value: bool,
        is_block: bool,
    },
    Rescue {
        on_retry: Landing,
    },
}

/// Where a jump out of the middle of an expression lands.
#[derive(Clone, Copy)]
struct Landing {
    label: Label,
    dst: Sink,
    /// The temporaries that are still alive there.
    keep: u16,
    region: u32,
    barriers: u32,
}

#[derive(Clone, Copy)]
struct Moves {
    span: Span,
    /// The variable that is about to be assigned; `None` for any variable of a scope that is about to end.
    only: Option<VariableId>,
}

/// What is to become of an expression's value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Dest {
    Discard,
    Reg(Reg),
    Return,
}

/// A register to read, and whether this is the last use of its value.
#[derive(Clone, Copy)]
struct Src {
    reg: Reg,
    take: bool,
}

impl Src {
    fn borrowed(reg: Reg) -> Self {
        Self { reg, take: false }
    }

    fn taken(reg: Reg) -> Self {
        Self { reg, take: true }
    }

    fn mode(self) -> Mode {
        Mode::taking([self.take])
    }
}

/// Constants are made without a meter, so making one fails only as any other allocation of the compiler would.
fn made<T>(constant: Result<T>) -> T {
    constant.expect("constants have no quota")
}

impl<'a> Generator<'a> {
    fn temporaries(&mut self, count: u16) -> Regs {
        let first = Reg(self.frame.top);
        self.frame.top = self.frame.top.saturating_add(count).min(Reg::LIMIT);
        self.frame.size = self.frame.size.max(self.frame.top);
        Regs { first, count }
    }

    fn temporary(&mut self) -> Reg {
        self.temporaries(1).first
    }

    /// Frees the temporaries that `generate` takes, which it must leave without objects.
    fn scoped<T>(&mut self, generate: impl FnOnce(&mut Self) -> T) -> T {
        let top = self.frame.top;
        let result = generate(self);
        self.frame.top = top;
        result
    }

    fn is_temporary(&self, register: Reg) -> bool {
        register.0 >= self.frame.locals_end
    }

    fn string(&mut self, text: &'a (impl AsRef<[u8]> + ?Sized)) -> Str {
        let text = text.as_ref();
        if text.len() < 8 {
            return made(Str::new(text));
        }
        self.strings.entry(text).or_insert_with(|| made(Str::new(text))).clone()
    }

    fn emit(&mut self, op: Op, span: Span) {
        self.out.emit(op, span);
    }

    fn copy(&mut self, dst: Reg, src: Src, span: Span) {
        if dst != src.reg {
            self.emit(Op::Move { mode: src.mode(), dst, src: src.reg }, span);
        }
    }

    fn clear(&mut self, regs: Regs, span: Span) {
        if regs.count > 0 {
            self.emit(Op::Clear { regs }, span);
        }
    }

    /// Drops a value that no instruction has taken.
    fn release(&mut self, src: Src, span: Span) {
        self.clear(Regs { first: src.reg, count: src.take.into() }, span);
    }

    /// Sends a value that is already in a register to `dest`.
    fn deliver(&mut self, src: Src, dest: Dest, span: Span) {
        match dest {
            Dest::Discard => self.release(src, span),
            Dest::Reg(dst) => self.copy(dst, src, span),
            Dest::Return => self.return_from(src, span),
        }
    }

    /// For code that needs a register to leave its value in.
    fn via_register(&mut self, dest: Dest, span: Span, generate: impl FnOnce(&mut Self, Reg)) {
        match dest {
            Dest::Reg(dst) => self.scoped(|this| generate(this, dst)),
            _ => self.via_temporary(dest, span, generate),
        }
    }

    /// For code that writes its register before it is done, which a variable must not see.
    fn via_temporary(&mut self, dest: Dest, span: Span, generate: impl FnOnce(&mut Self, Reg)) {
        self.scoped(|this| match dest {
            Dest::Reg(dst) if this.is_temporary(dst) => generate(this, dst),
            _ => {
                let dst = this.temporary();
                this.scoped(|this| generate(this, dst));
                this.deliver(Src::taken(dst), dest, span);
            }
        });
    }

    /// For a call, which can drop its own result.
    fn via_sink(&mut self, dest: Dest, span: Span, generate: impl FnOnce(&mut Self, Sink)) {
        match dest {
            Dest::Discard => self.scoped(|this| generate(this, Sink::NOWHERE)),
            _ => self.via_register(dest, span, |this, dst| generate(this, dst.into())),
        }
    }
}

impl From<Sink> for Dest {
    fn from(sink: Sink) -> Self {
        sink.register().map_or(Self::Discard, Self::Reg)
    }
}
