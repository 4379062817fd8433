//! The small types that instructions are made of.

use crate::syntax::ast::{BinaryOp, ErrorClass};

/// A register of the current frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reg(pub u16);

impl Reg {
    /// Holds `self` in an instance method.
    pub const SELF: Self = Self(0);
    /// A frame has fewer registers than this.
    pub const LIMIT: u16 = 0xff00;

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }

    #[inline(always)]
    pub fn plus(self, count: u16) -> Self {
        Self(self.0.wrapping_add(count))
    }
}

/// `count` registers in a row.
#[derive(Clone, Copy, Debug)]
pub struct Regs {
    pub first: Reg,
    pub count: u16,
}

impl Regs {
    pub fn between(first: Reg, end: Reg) -> Self {
        Self { first, count: end.0.saturating_sub(first.0) }
    }

    #[inline(always)]
    pub fn indices(self) -> std::ops::Range<usize> {
        self.first.index()..self.first.index() + usize::from(self.count)
    }
}

/// Where a call's result goes: a register, or somewhere else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sink(pub u16);

impl Sink {
    pub const NOWHERE: Self = Self(Reg::LIMIT);

    // The rest occur only in frames.

    /// To the builtin that made the call.
    pub const TASK: Self = Self(Reg::LIMIT + 1);
    /// The calling instruction jumps if the result is truthy.
    pub const JUMP_IF_TRUTHY: Self = Self(Reg::LIMIT + 2);
    pub const JUMP_IF_FALSY: Self = Self(Reg::LIMIT + 3);
    /// The calling instruction's register gets the result's negation.
    pub const NEGATED: Self = Self(Reg::LIMIT + 4);
    /// The top level of a required file has run.
    pub const LOADER: Self = Self(Reg::LIMIT + 5);
    /// The source of a required file has arrived.
    pub const COMPILER: Self = Self(Reg::LIMIT + 6);
    pub const HOST: Self = Self(Reg::LIMIT + 7);

    /// Whether the result goes to a register or nowhere.
    #[inline(always)]
    pub fn is_plain(self) -> bool {
        self.0 <= Self::NOWHERE.0
    }

    #[inline(always)]
    pub fn register(self) -> Option<Reg> {
        (self.0 < Reg::LIMIT).then_some(Reg(self.0))
    }
}

impl From<Reg> for Sink {
    fn from(register: Reg) -> Self {
        Self(register.0)
    }
}

/// The distance to an instruction of the same function, from the one that holds this.
#[derive(Clone, Copy, Debug)]
pub struct Jump(pub i32);

/// The distance to a function's `Enter`, from the instruction that holds this.
#[derive(Clone, Copy, Debug)]
pub struct Entry(pub i32);

/// A slot of `self`.
#[derive(Clone, Copy, Debug)]
pub struct Field(pub u32);

/// A variable that lasts for the whole run: an entry of a class, or a top-level variable of a file or session.
#[derive(Clone, Copy, Debug)]
pub struct Static(pub u32);

/// The first of the registers that a walk over an array, a range or a count keeps its state in.
#[derive(Clone, Copy, Debug)]
pub struct WalkState(pub Reg);

impl WalkState {
    pub const SIZE: u16 = 4;

    /// What is walked over, and in the end the walk's result.
    #[inline(always)]
    pub fn source(self) -> Reg {
        self.0
    }

    /// The index or number that the next pass gets. Nil while a block runs for a call and not in line.
    #[inline(always)]
    pub fn cursor(self) -> Reg {
        self.0.plus(1)
    }

    /// The cursor's first value that is out of bounds. Nil where the dispatch loop does not take the items itself.
    #[inline(always)]
    pub fn end(self) -> Reg {
        self.0.plus(2)
    }

    #[inline(always)]
    pub fn gathered(self) -> Reg {
        self.0.plus(3)
    }
}

/// How a product and another term make a sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signs {
    Both,
    MinusTerm,
    MinusProduct,
}

/// The builtins whose block can run as a plain loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Walk {
    Times,
    Upto,
    Each,
    EachWithIndex,
    EachChar,
    Forever,
    Map,
    Select,
    Reject,
    Sum,
    Reduce,
    Count,
    Find,
    Any,
    All,
    None,
}

impl Walk {
    pub fn named(member: &str) -> Option<Self> {
        Some(match member {
            "times" => Self::Times,
            "upto" => Self::Upto,
            "each" => Self::Each,
            "each_with_index" => Self::EachWithIndex,
            "each_char" => Self::EachChar,
            "map" => Self::Map,
            "select" => Self::Select,
            "reject" => Self::Reject,
            "sum" => Self::Sum,
            "reduce" => Self::Reduce,
            "count" => Self::Count,
            "find" => Self::Find,
            "any?" => Self::Any,
            "all?" => Self::All,
            "none?" => Self::None,
            _ => return None,
        })
    }

    pub fn gathers(self) -> bool {
        matches!(self, Self::Map | Self::Select | Self::Reject | Self::Sum)
    }

    /// Whether its block is given two values, and not one item.
    pub fn yields_two(self) -> bool {
        matches!(self, Self::EachWithIndex | Self::Reduce)
    }
}

/// How an instruction treats its operands.
///
/// An operand that is *taken* is dead afterwards, and must not be left holding an object: a second owner would make
/// the next write copy it. Small values need no such care, so the fast paths never look at these bits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mode(u8);

impl Mode {
    const SWAPPED: u8 = 1 << 3;
    const NEGATED: u8 = 1 << 4;
    const DETAIL_SHIFT: u8 = 5;

    const COMPARISONS: [BinaryOp; 8] = {
        use BinaryOp::*;
        [Less, LessOrEqual, Greater, GreaterOrEqual, Equal, NotEqual, CaseEqual, CaseEqual]
    };
    const WALK_SHIFT: u8 = 4;
    const WALKS: [Walk; 16] = {
        use Walk::*;
        [
            Times,
            Upto,
            Each,
            EachWithIndex,
            EachChar,
            Forever,
            Map,
            Select,
            Reject,
            Sum,
            Reduce,
            Count,
            Find,
            Any,
            All,
            None,
        ]
    };

    /// Takes each operand, in the order of the instruction's fields, for which `taken` says so.
    pub fn taking<const N: usize>(taken: [bool; N]) -> Self {
        Self(taken.into_iter().rev().fold(0, |bits, taken| bits << 1 | u8::from(taken)))
    }

    #[inline(always)]
    pub fn takes(self, operand: u8) -> bool {
        self.0 & 1 << operand != 0
    }

    fn with(self, bit: u8, set: bool) -> Self {
        Self(self.0 | if set { bit } else { 0 })
    }

    /// The source has the operands the other way round.
    pub fn swapped(self, swapped: bool) -> Self {
        self.with(Self::SWAPPED, swapped)
    }

    pub fn is_swapped(self) -> bool {
        self.0 & Self::SWAPPED != 0
    }

    /// For `Add`: the first operand may be taken on the terms of `Op::Lend`.
    pub fn lending(self, lending: bool) -> Self {
        self.with(Self::NEGATED, lending)
    }

    pub fn lends(self) -> bool {
        self.0 & Self::NEGATED != 0
    }

    /// For a constant key: the source spells it as a symbol.
    pub fn symbolic(self, symbolic: bool) -> Self {
        self.swapped(symbolic)
    }

    pub fn is_symbolic(self) -> bool {
        self.is_swapped()
    }

    /// For a jump: the source's own comparison, and the outcome of it on which to jump.
    pub fn testing(self, comparison: BinaryOp, outcome: bool) -> Self {
        let position = Self::COMPARISONS.iter().position(|known| *known == comparison).expect("a comparison");
        Self(self.0 | (position as u8) << Self::DETAIL_SHIFT).with(Self::NEGATED, !outcome)
    }

    pub fn comparison(self) -> BinaryOp {
        Self::COMPARISONS[usize::from(self.0 >> Self::DETAIL_SHIFT)]
    }

    #[inline(always)]
    pub fn jumps_on(self) -> bool {
        self.0 & Self::NEGATED == 0
    }

    pub fn walking(self, walk: Walk) -> Self {
        Self(self.0 | (walk as u8) << Self::WALK_SHIFT)
    }

    #[inline(always)]
    pub fn is_walking(self, walk: Walk) -> bool {
        self.0 >> Self::WALK_SHIFT == walk as u8
    }

    #[inline(always)]
    pub fn walk(self) -> Walk {
        Self::WALKS[usize::from(self.0 >> Self::WALK_SHIFT)]
    }
}

/// The classes of error that a `rescue` handles.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rescues(u8);

impl Rescues {
    /// For a clause that names these classes; none means `StandardError`.
    pub fn naming(named: &[ErrorClass]) -> Self {
        let named = if named.is_empty() { &[ErrorClass::Standard] } else { named };
        let caught = ErrorClass::ALL.into_iter().filter(|raised| named.iter().any(|class| class.catches(*raised)));
        Self(caught.fold(0, |bits, class| bits | 1 << class as u8))
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn catches(self, raised: ErrorClass) -> bool {
        self.0 & 1 << raised as u8 != 0
    }
}
