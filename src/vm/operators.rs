//! Operators and indexing, where an instance may have its own and a write may have a place to reach.

use super::Vm;
use super::arguments::Arguments;
use super::lookup::Access;
use crate::bytecode::*;
use crate::library::typing::Origin;
use crate::library::{self, index, render};
use crate::quota;
use crate::syntax::ast::BinaryOp;
use crate::value::*;

impl Vm {
    /// Arithmetic on money, which business rules are full of. Anything else goes on to the general form.
    #[inline(never)]
    pub(super) fn reckon(&mut self, instruction: &'static Op) -> Result<()> {
        use BinaryOp::*;
        let (op, mode, dst, a, b, second) = match *instruction {
            Op::Add { mode, dst, a, b, .. } => (Add, mode, dst, a, &self.stack[b], Some(b)),
            Op::Subtract { mode, dst, a, b } => (Subtract, mode, dst, a, &self.stack[b], Some(b)),
            Op::Multiply { mode, dst, a, b } | Op::MultiplyAdd { mode, dst, a, b, .. } => {
                (Multiply, mode, dst, a, &self.stack[b], Some(b))
            }
            Op::Divide { mode, dst, a, b } => (Divide, mode, dst, a, &self.stack[b], Some(b)),
            Op::MultiplyConst { mode, dst, a, ref b } => (Multiply, mode, dst, a, b, None),
            Op::DivideConst { mode, dst, a, ref b } => (Divide, mode, dst, a, b, None),
            _ => return self.execute(instruction),
        };
        let Some(Some(cents)) = self.stack[a].get().and_then(|money| library::domain::cents_of(money, op, b)) else {
            return self.execute(instruction);
        };
        let Ok(amount) = self.stack.fetch(a, mode.takes(0) || a == dst).cast_into::<Object<Money>>() else {
            unreachable!("it was just seen")
        };
        if let Some(second) = second.filter(|_| mode.takes(1)) {
            self.stack[second].take().discard();
        }
        self.stack[dst].assign(amount.into_amount(cents)?.into());
        Ok(())
    }

    pub(super) fn binary(&mut self, op: BinaryOp, mode: Mode, sink: Sink, a: Reg, b: Reg) -> Result<()> {
        let right = self.stack.fetch(b, mode.takes(1));
        self.binary_with(op, mode, sink, a, right)
    }

    pub(super) fn binary_with(&mut self, op: BinaryOp, mode: Mode, sink: Sink, a: Reg, b: Value) -> Result<()> {
        let a = self.stack.fetch(a, mode.takes(0));
        let (left, right) = if mode.is_swapped() { (b, a) } else { (a, b) };
        self.operate(op, left, right, sink)
    }

    pub(super) fn operate(&mut self, op: BinaryOp, left: Value, right: Value, sink: Sink) -> Result<()> {
        if let Some(instance) = left.cast::<Instance>() {
            let methods = &instance.class().methods;
            let (name, sink) = match Str::short(op.spelling()) {
                name if op == BinaryOp::NotEqual && methods.get(&name).is_none() => (Str::short("=="), negated(sink)),
                name => (name, sink),
            };
            if op != BinaryOp::CaseEqual && methods.get(&name).is_some() {
                return self.call_operator(left, &name, &mut [right], sink);
            }
        }
        let result = library::operators::binary(&self.cx, op, &left, &right)?;
        self.complete(result, sink, None)
    }

    fn call_operator(&mut self, receiver: Value, name: &Str, operands: &mut [Value], sink: Sink) -> Result<()> {
        let args = Arguments::of_array(Array::from_exact(operands.iter_mut().map(Value::take))?, None);
        let target = self.member_of(&receiver, name, Access::Explicit, &args)?;
        self.invoke(target, receiver, args, sink)
    }

    /// `+`, which grows a string or an array in place when the old one is not going to be seen again.
    pub(super) fn add(&mut self, mode: Mode, dst: Reg, a: Reg, right: Value, place: Option<&Place>) -> Result<()> {
        let right = match (self.stack[a].kind(), right.kind()) {
            (Kind::String, Kind::String) | (Kind::Array, Kind::Array) => right,
            (Kind::String, Kind::Int | Kind::Float | Kind::Symbol) => render::text(&right)?.into(),
            _ => return self.binary_with(BinaryOp::Add, mode, dst.into(), a, right),
        };
        let copy = self.stack[a].identity();
        let place =
            place.filter(|place| self.peek(place).is_some_and(|held| held.is_object() && held.identity() == copy));
        if let Some(place) = place
            && self.both_pass(place.check.as_deref(), [&self.stack[a], &right])?
        {
            place.holder.into_iter().for_each(|holder| self.stack[holder] = Value::UNSET);
            self.stack[a] = Value::NIL;
            let held = self.locate(place)?.expect("the place was just seen");
            library::operators::accumulate(BinaryOp::Add, held, &right)?;
            self.stack[dst] = held.clone();
            return Ok(());
        }
        let is_last_use = mode.takes(0) || dst == a || (mode.lends() && !self.yielded_under_handler);
        let mut sum = self.stack.fetch(a, is_last_use);
        match (sum.owners(), sum.cast::<Array>(), right.cast::<Array>()) {
            // A copy is made to measure, since it may well never grow again.
            (2.., Some(_), Some(_)) => sum = library::operators::binary(&self.cx, BinaryOp::Add, &sum, &right)?,
            _ => library::operators::accumulate(BinaryOp::Add, &mut sum, &right)?,
        }
        self.stack[dst] = sum;
        Ok(())
    }

    fn both_pass(&self, check: Option<&TypeCheck>, values: [&Value; 2]) -> Result<bool> {
        let Some(check) = check else { return Ok(true) };
        let passes =
            |value: &Value| self.conform(&mut value.clone(), &check.ty, Origin::Script).map(|verdict| verdict.is_ok());
        Ok(passes(values[0])? && passes(values[1])?)
    }

    #[inline(never)]
    pub(super) fn append(&mut self, mode: Mode, dst: Sink, target: Reg, src: Reg, place: Option<&Place>) -> Result<()> {
        let item = self.stack.fetch(src, mode.takes(1));
        self.recall(target, place);
        if self.stack[target].cast::<Array>().is_none() {
            return self.binary_with(BinaryOp::Append, mode, dst, target, item);
        }
        let array = self.writable_in_line(target, place)?;
        array.cast_mut::<Array>().expect("a place keeps its kind").push(item)?;
        let result = if dst == Sink::NOWHERE { Value::NIL } else { array.clone() };
        self.release(target, mode);
        self.deliver(dst, result)
    }

    /// Drops an instruction's first operand if it is taken.
    #[inline(always)]
    pub(super) fn release(&mut self, operand: Reg, mode: Mode) {
        if mode.takes(0) {
            self.stack[operand].take().discard();
        }
    }

    #[inline(never)]
    pub(super) fn get_index(&mut self, mode: Mode, dst: Reg, a: Reg, b: Reg) -> Result<()> {
        let key = self.stack.fetch(b, mode.takes(1));
        if let Some(hash) = self.stack[a].cast::<Hash>()
            && let Some(name) = key.borrow_key()
        {
            let value = hash.get(&name).map_or(Value::NIL, Value::clone);
            key.discard();
            self.release(a, mode);
            self.stack[dst].assign(value);
            // A long key has run up a debt.
            self.pay(0);
            return Ok(());
        }
        if let Some(items) = self.stack[a].cast::<Array>().filter(|_| key.is_small_int()) {
            let item =
                index::position(key.small_int(), items.len()).map_or(Value::NIL, |position| items[position].clone());
            self.release(a, mode);
            self.stack[dst].assign(item);
            return Ok(());
        }
        self.index_with(mode, dst, a, key)
    }

    pub(super) fn index_with(&mut self, mode: Mode, dst: Reg, src: Reg, key: Value) -> Result<()> {
        let receiver = self.stack.fetch(src, mode.takes(0));
        self.index(receiver, &mut [key], dst)
    }

    pub(super) fn get_indices(&mut self, dst: Reg, operands: Regs) -> Result<()> {
        let mut operands: Vec<_> = self.stack.row(operands).iter_mut().map(Value::take).collect();
        let (receiver, indices) = operands.split_first_mut().expect("there is a receiver");
        self.index(receiver.take(), indices, dst)
    }

    fn index(&mut self, receiver: Value, indices: &mut [Value], dst: Reg) -> Result<()> {
        if receiver.kind() == Kind::Instance {
            return self.call_operator(receiver, &Str::short("[]"), indices, dst.into());
        }
        self.stack[dst] = index::get(&receiver, indices)?;
        Ok(quota::charge(0)?)
    }

    #[inline(never)]
    pub(super) fn set_index(
        &mut self,
        mode: Mode,
        target: Reg,
        key: Reg,
        src: Reg,
        place: Option<&Place>,
    ) -> Result<()> {
        let (key, value) = (self.stack.fetch(key, mode.takes(1)), self.stack.fetch(src, mode.takes(2)));
        self.recall(target, place);
        if !matches!(self.stack[target].kind(), Kind::Array | Kind::Hash) {
            return self.assign_index(mode, target, None, &mut [key, value]);
        }
        index::set_one(self.writable_in_line(target, place)?, key, value)?;
        self.release(target, mode);
        self.pay(0);
        Ok(())
    }

    /// `operands` are the indices and then the value.
    pub(super) fn assign_index(
        &mut self,
        mode: Mode,
        target: Reg,
        place: Option<&Place>,
        operands: &mut [Value],
    ) -> Result<()> {
        self.recall(target, place);
        if self.stack[target].kind() == Kind::Instance {
            let receiver = self.stack.fetch(target, mode.takes(0));
            return self.call_operator(receiver, &Str::short("[]="), operands, Sink::NOWHERE);
        }
        let (value, indices) = operands.split_last_mut().expect("there is a value");
        index::set(self.writable(target, place)?, indices, value.take())?;
        self.release(target, mode);
        Ok(quota::charge(0)?)
    }
}

fn negated(sink: Sink) -> Sink {
    match sink {
        Sink::JUMP_IF_TRUTHY => Sink::JUMP_IF_FALSY,
        Sink::JUMP_IF_FALSY => Sink::JUMP_IF_TRUTHY,
        _ => Sink::NEGATED,
    }
}
