//! Checks what the dispatch loop takes on trust: that registers, fields, jumps and callees are in bounds.
//!
//! Only the compiler makes bytecode, so a failure here is a bug in it, and panics before the code can run.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use super::*;
use crate::syntax::ast::{BinaryOp, ErrorClass, UnaryOp};
use crate::value::{Class, Hash, Kinds, Object, ProgramId, Str, Value};

pub(super) struct Bounds<'a> {
    code: &'a [Op],
    function: Range<usize>,
    at: usize,
    registers: usize,
    fields: usize,
}

pub(super) fn verify(program: &Parts) {
    let code = &program.code[..];
    assert_eq!(code.len(), program.origins.len());
    let ends = program.functions.iter().skip(1).map(|next| next.entry as usize).chain([code.len()]);
    for (function, end) in program.functions.iter().zip(ends) {
        let start = function.entry as usize;
        let Op::Enter { params, locals, size, .. } = code[start] else { panic!("a function starts with `Enter`") };
        assert!(params <= locals && locals < size && size < Reg::LIMIT);
        assert!(matches!(code[end - 1], Op::Return { .. }), "control cannot run off the end of a function");
        let class =
            function.owner.filter(|owner| owner.is_instance).map(|owner| &program.classes[owner.class as usize]);
        let fields = class.map_or(0, |layout| layout.class.fields.len());
        let mut bounds = Bounds { code, function: start + 1..end, at: 0, registers: size.into(), fields };
        for at in bounds.function.clone() {
            bounds.at = at;
            assert!(
                code[at].is_within(&bounds) && bounds.is_consistent(&code[at]),
                "instruction {at} is out of bounds"
            );
        }
    }
}

impl Bounds<'_> {
    fn ahead(&self, distance: usize) -> Option<&Op> {
        self.code[..self.function.end].get(self.at + distance)
    }

    fn takes(&self, callee: Entry, count: u16) -> bool {
        let entry = self.at.checked_add_signed(callee.0 as isize).and_then(|at| self.code.get(at));
        matches!(entry, Some(Op::Enter { params, .. }) if *params == count)
    }

    /// What an instruction needs beyond its operands being in bounds one by one.
    fn is_consistent(&self, op: &Op) -> bool {
        let is_block = |distance| matches!(self.ahead(distance), Some(Op::Block { .. }));
        match *op {
            Op::Enter { .. } => false,
            Op::Call1 { callee, .. } => self.takes(callee, 1),
            Op::Call2 { callee, .. } => self.takes(callee, 2),
            Op::Call3 { callee, .. } => self.takes(callee, 3),
            Op::Call { callee, args, .. } => self.takes(callee, args.count),
            Op::Send { args, ref site, .. } => {
                site.shape.registers(args).is_within(self) && (!site.shape.block || is_block(1))
            }
            Op::Return { live, .. } => usize::from(live) <= self.registers,
            Op::MakeHash { values, ref keys, .. } => keys.slots().len() == values.count.into(),
            Op::TryWalk { .. } => is_block(2),
            Op::SpreadItem { params, .. } => params.count > 0,
            Op::TryEachNext { mode, locals, .. } | Op::TryGatherNext { mode, locals, .. } => {
                locals.count > u16::from(mode.walk().yields_two()) && self.ahead(2).is_some()
            }
            Op::TryGetGlobal { .. } | Op::MultiplyAdd { .. } | Op::TrySize { .. } => self.ahead(2).is_some(),
            Op::TryExtreme { items, .. } => items.count > 0 && self.ahead(3).is_some(),
            Op::TryJumpOnNil { .. } | Op::TryJumpOnRemainder { .. } => self.ahead(3).is_some(),
            _ => true,
        }
    }
}

pub(super) trait Operand {
    fn is_within(&self, _: &Bounds) -> bool {
        true
    }

    fn as_jump(&self) -> Option<Jump> {
        None
    }

    fn distance_mut(&mut self) -> Option<&mut i32> {
        None
    }
}

impl Operand for Reg {
    fn is_within(&self, bounds: &Bounds) -> bool {
        self.index() < bounds.registers
    }
}

impl Operand for Regs {
    fn is_within(&self, bounds: &Bounds) -> bool {
        self.indices().end <= bounds.registers
    }
}

impl Operand for Sink {
    fn is_within(&self, bounds: &Bounds) -> bool {
        self.register().map_or(*self == Sink::NOWHERE, |register| register.is_within(bounds))
    }
}

impl Operand for WalkState {
    fn is_within(&self, bounds: &Bounds) -> bool {
        Regs { first: self.0, count: Self::SIZE }.is_within(bounds)
    }
}

impl Operand for Field {
    fn is_within(&self, bounds: &Bounds) -> bool {
        (self.0 as usize) < bounds.fields
    }
}

impl Operand for Jump {
    fn is_within(&self, bounds: &Bounds) -> bool {
        bounds.at.checked_add_signed(self.0 as isize).is_some_and(|to| bounds.function.contains(&to))
    }

    fn as_jump(&self) -> Option<Jump> {
        Some(*self)
    }

    fn distance_mut(&mut self) -> Option<&mut i32> {
        Some(&mut self.0)
    }
}

impl Operand for Entry {
    fn distance_mut(&mut self) -> Option<&mut i32> {
        Some(&mut self.0)
    }
}

impl Operand for Place {
    fn is_within(&self, bounds: &Bounds) -> bool {
        let root = match self.root {
            Root::Register(register) => register.is_within(bounds),
            Root::Field(field) => field.is_within(bounds),
            Root::Static(..) => true,
        };
        let step = |step: &Step| if let Step::Index(index) = step { index.is_within(bounds) } else { true };
        root && self.path.iter().all(step) && self.holder.is_within(bounds)
    }
}

impl Operand for Site {
    fn is_within(&self, bounds: &Bounds) -> bool {
        self.place.is_within(bounds)
    }
}

impl<T: Operand> Operand for Option<T> {
    fn is_within(&self, bounds: &Bounds) -> bool {
        self.as_ref().is_none_or(|operand| operand.is_within(bounds))
    }
}

impl<T: Operand> Operand for Box<T> {
    fn is_within(&self, bounds: &Bounds) -> bool {
        T::is_within(self, bounds)
    }
}

macro_rules! always_within {
    ($($type:ty),*) => { $(impl Operand for $type {})* };
}

always_within!(bool, u16, u32, i32, Cell<u16>, Mode, Rescues, Static, ProgramId, BinaryOp, UnaryOp, ErrorClass, Kinds);
always_within!(Signs, Value, Str, Hash, Object<Class>, Literal, Template, Rc<TypeCheck>);
