//! The instruction set. An instruction is sixteen bytes, which leaves room for its constant or its cache.
//!
//! An instruction whose name starts with `Try` is a shortcut. Where it does not apply it does nothing, and the
//! general form follows it; where it does, it skips that.

use std::cell::Cell;
use std::rc::Rc;

use super::verify::{Bounds, Operand};
use super::*;
use crate::syntax::ast::{BinaryOp, ErrorClass, UnaryOp};
use crate::value::{Class, Hash, Kinds, Object, ProgramId, Str, Value};

macro_rules! ops {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* $(,)? })*) => {
        #[repr(u8)]
        pub enum Op {
            $($(#[$doc])* $name { $($field: $type),* },)*
        }

        impl Op {
            pub(super) fn is_within(&self, bounds: &Bounds) -> bool {
                match self {
                    $(Self::$name { $($field),* } => true $(&& $field.is_within(bounds))*,)*
                }
            }

            pub fn jump(&self) -> Option<Jump> {
                match self {
                    $(Self::$name { $($field),* } => None $(.or($field.as_jump()))*,)*
                }
            }

            /// The instruction's jump or callee, for the compiler to fill in.
            pub fn distance_mut(&mut self) -> Option<&mut i32> {
                match self {
                    $(Self::$name { $($field),* } => None $(.or($field.distance_mut()))*,)*
                }
            }
        }
    };
}

const _: () = assert!(size_of::<Op>() == 16);

ops! {
    Move { mode: Mode, dst: Reg, src: Reg }
    /// Moves an enclosing scope's variable that is about to be assigned, so that the callee can write it in place.
    /// It copies once any `yield` has run under a `rescue` or `ensure`, which could let the gap be seen.
    Lend { dst: Reg, src: Reg }
    Load { dst: Reg, value: Value }
    Clear { regs: Regs }
    GetField { dst: Reg, field: Field }
    SetField { mode: Mode, src: Reg, field: Field }
    /// Gives nil for a static that is not set.
    GetStatic { dst: Reg, slot: Static, program: ProgramId }
    /// Applies, and jumps over the general form, if the static is set.
    TryGetStatic { dst: Reg, slot: Static, program: ProgramId, to: Jump }
    SetStatic { mode: Mode, src: Reg, slot: Static, program: ProgramId }
    /// Applies if the host gave data of this name.
    TryGetGlobal { dst: Reg, hint: Cell<u16>, name: Str }

    /// `place` is where `a` was read from and the sum is going, so that text and arrays can grow in place.
    Add { mode: Mode, dst: Reg, a: Reg, b: Reg, place: Option<Box<Place>> }
    Subtract { mode: Mode, dst: Reg, a: Reg, b: Reg }
    Multiply { mode: Mode, dst: Reg, a: Reg, b: Reg }
    /// A `Multiply` whose product only the next instruction reads, to add or subtract it. It does both, if it can.
    MultiplyAdd { mode: Mode, dst: Reg, a: Reg, b: Reg, sum: Reg, term: Reg, signs: Signs }
    Divide { mode: Mode, dst: Reg, a: Reg, b: Reg }
    Modulo { mode: Mode, dst: Reg, a: Reg, b: Reg }
    AddConst { mode: Mode, dst: Reg, a: Reg, b: Value }
    /// `a += step`, which mostly ends a loop's pass, and then does the loop's test too.
    Increment { mode: Mode, a: Reg, step: u32 }
    SubtractConst { mode: Mode, dst: Reg, a: Reg, b: Value }
    MultiplyConst { mode: Mode, dst: Reg, a: Reg, b: Value }
    DivideConst { mode: Mode, dst: Reg, a: Reg, b: Value }
    ModuloConst { mode: Mode, dst: Reg, a: Reg, b: Value }
    Binary { mode: Mode, dst: Reg, a: Reg, b: Reg, op: BinaryOp }
    Unary { mode: Mode, dst: Reg, src: Reg, op: UnaryOp }
    /// Whether `b` matches any pattern in the array `a`.
    MatchAny { mode: Mode, dst: Reg, a: Reg, b: Reg }

    Jump { to: Jump }
    /// Closes a loop. The jump costs `steps`, and is a point at which the run may pause.
    Loop { to: Jump, steps: u32 }
    /// Closes a loop as `Loop` does if `a < b` holds of two small ints; otherwise the loop's own test follows.
    LoopIfLess { a: Reg, b: Reg, to: Jump, steps: u32 }
    LoopIfAtMost { a: Reg, b: Reg, to: Jump, steps: u32 }
    LoopIfBelow { a: Reg, limit: i32, to: Jump, steps: u32 }
    LoopIfAbove { a: Reg, limit: i32, to: Jump, steps: u32 }
    JumpIfTruthy { mode: Mode, src: Reg, to: Jump }
    JumpIfFalsy { mode: Mode, src: Reg, to: Jump }
    JumpIfNil { src: Reg, to: Jump }
    /// Jumps if the parameter was given an argument.
    JumpIfGiven { src: Reg, to: Jump }
    JumpIfGlobal { to: Jump, name: Str }
    /// These say when to jump for numbers. For anything else, `mode` has the comparison as the source wrote it.
    JumpIfLess { mode: Mode, a: Reg, b: Reg, to: Jump }
    JumpIfAtMost { mode: Mode, a: Reg, b: Reg, to: Jump }
    JumpIfEqual { mode: Mode, a: Reg, b: Reg, to: Jump }
    JumpIfUnequal { mode: Mode, a: Reg, b: Reg, to: Jump }
    JumpIfLessConst { mode: Mode, a: Reg, to: Jump, b: Value }
    JumpIfAtMostConst { mode: Mode, a: Reg, to: Jump, b: Value }
    JumpIfGreaterConst { mode: Mode, a: Reg, to: Jump, b: Value }
    JumpIfAtLeastConst { mode: Mode, a: Reg, to: Jump, b: Value }
    JumpIfEqualConst { mode: Mode, a: Reg, to: Jump, b: Value }
    JumpIfUnequalConst { mode: Mode, a: Reg, to: Jump, b: Value }
    /// Branches on `a % divisor == remainder`. The general form is `ModuloConst` and a jump.
    TryJumpOnRemainder { mode: Mode, a: Reg, divisor: u32, remainder: u32, to: Jump }
    /// Branches on `src.nil?` unless a class could have redefined it. The general form is a `Send` and a jump.
    TryJumpOnNil { mode: Mode, src: Reg, to: Jump }

    MakeArray { dst: Reg, items: Regs }
    PushAll { array: Reg, items: Regs }
    /// Adds the items of an array to the arguments gathered in `array`.
    Splat { mode: Mode, array: Reg, src: Reg }
    MakeHash { dst: Reg, values: Regs, keys: Hash }
    /// Adds the entries of a hash to the keywords gathered in `hash`.
    DoubleSplat { mode: Mode, hash: Reg, src: Reg }
    /// An open end is unset.
    MakeRange { mode: Mode, dst: Reg, a: Reg, b: Reg, exclusive: bool }
    /// A literal that takes metered work to make.
    MakeLiteral { dst: Reg, literal: Box<Literal> }
    MakeInstance { dst: Reg, class: Object<Class> }
    /// As `Move`, but an instance with a `to_s` becomes its text.
    OwnText { mode: Mode, dst: Reg, src: Reg }
    Interpolate { dst: Reg, parts: Regs, template: Box<Template> }
    /// Destructures `src`; the register at position `rest`, if there is one, gets what the others leave.
    Unpack { mode: Mode, src: Reg, into: Regs, rest: u16 }

    GetIndex { mode: Mode, dst: Reg, a: Reg, b: Reg }
    GetItem { mode: Mode, dst: Reg, src: Reg, index: u32 }
    GetKey { mode: Mode, dst: Reg, src: Reg, hint: Cell<u16>, key: Str }
    /// `operands` are the receiver and any number of indices.
    GetIndices { dst: Reg, operands: Regs }
    /// A write goes to `target` itself, unless that is a copy of what `place` holds.
    SetIndex { mode: Mode, target: Reg, key: Reg, src: Reg, place: Option<Box<Place>> }
    SetKey { mode: Mode, target: Reg, src: Reg, hint: Cell<u16>, key: Str }
    /// `operands` are any number of indices and the value.
    SetIndices { mode: Mode, target: Reg, operands: Regs, place: Option<Box<Place>> }
    Append { mode: Mode, dst: Sink, target: Reg, src: Reg, place: Option<Box<Place>> }
    /// Lets go of `target` if a write will find it in `place`, so that code that runs first can write it in place.
    Forget { target: Reg, place: Box<Place> }

    /// Heads a function, for calls to read. Registers up to `params` are arguments, and those up to `locals` nil.
    Enter { params: u16, locals: u16, size: u16, steps: u32, function: u32 }
    Call1 { mode: Mode, dst: Sink, a: Reg, callee: Entry }
    Call2 { mode: Mode, dst: Sink, a: Reg, b: Reg, callee: Entry }
    Call3 { mode: Mode, dst: Sink, a: Reg, b: Reg, c: Reg, callee: Entry }
    Call { dst: Sink, args: Regs, callee: Entry }
    /// Any call that is not known to fit a known function. Its arguments start at `args`.
    Send { mode: Mode, dst: Sink, receiver: Reg, args: Reg, site: Box<Site> }
    /// `size` or `empty?` of an array, hash or string.
    TrySize { mode: Mode, dst: Reg, src: Reg, only_if_empty: bool }
    /// `min` or `max` of small ints. The general form is `MakeArray` and a `Send`.
    TryExtreme { dst: Reg, items: Regs, wants_least: bool }
    /// Registers from `live` on hold no object.
    Return { src: Reg, live: u16 }
    CheckType { src: Reg, certain: Kinds, check: Rc<TypeCheck> }

    /// Follows a call that is given a block, and jumps over the block's code when that call has returned.
    ///
    /// The block runs in the frame that it is written in: `params` are among that frame's registers.
    Block { params: Regs, to: Jump, steps: u32 }
    /// Ends one run of a block, clears its variables, and returns to whatever yielded.
    EndBlock { mode: Mode, src: Reg, locals: Regs }
    Yield { mode: Mode, dst: Sink, block: Reg, args: Regs, under_handler: bool }
    /// Starts the block after the next `Send` as a plain loop, if the receiver is one that the walk knows.
    TryWalk { mode: Mode, state: WalkState }
    /// Heads a block of several parameters. In that loop, it shares the item among them as a `yield` would.
    SpreadItem { state: WalkState, params: Regs }
    /// Starts that loop's next pass, or ends it. The general form is `EndBlock`.
    TryEachNext { mode: Mode, state: WalkState, src: Reg, steps: u16, locals: Regs, to: Jump }
    /// As `TryEachNext`, for a walk that makes something of the block's results.
    TryGatherNext { mode: Mode, state: WalkState, src: Reg, steps: u16, locals: Regs, to: Jump }
    StartFor { state: WalkState }
    /// Puts the next item in `dst` and jumps, unless the `for` loop is over.
    ForNext { state: WalkState, dst: Reg, to: Jump, steps: u32 }

    /// A jump out of a block or through an `ensure`, to code in `region`. There, registers from `keep` on are
    /// cleared, and `dst` gets the value.
    Leave { src: Reg, dst: Sink, keep: u16, to: Jump, region: u32 }
    Raise { mode: Mode, src: Reg, class: ErrorClass }
    /// Raises again the error that is being handled.
    Reraise {}
    Fail { class: ErrorClass, message: Str }
    /// A `break`, `next` or `retry` with nothing to end in its own function.
    Stray { keyword: Str }
    JumpUnlessRescued { error: Reg, rescues: Rescues, to: Jump }
    /// Carries on with whatever an `ensure` interrupted.
    EndEnsure { pending: Regs }
}
