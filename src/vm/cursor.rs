//! The dispatch loop's hold on a run: its position in the code, and its registers, used unchecked.
//!
//! JavaScript engines keep a variable in a machine register only if it is not alive across any call. So the position
//! is parked in the stack around every call that the loop makes, and read back afterwards.

#![allow(unsafe_code)]
#![expect(unsafe_op_in_unsafe_fn, reason = "one contract covers every method: see `Cursor`")]

use std::mem::ManuallyDrop;

use super::Vm;
use super::stack::Frame;
use crate::bytecode::*;
use crate::value::*;

/// Operands must come from the running instruction, which `bytecode::verify` has passed. No reference to a register
/// may be kept across a write to it.
pub(super) struct Cursor<'v> {
    pub vm: &'v mut Vm,
    /// The running instruction.
    pub pc: *const Op,
    pub fp: *mut Value,
}

impl<'v> Cursor<'v> {
    #[inline(always)]
    pub fn new(vm: &'v mut Vm) -> Self {
        Self { pc: vm.stack.pc, fp: vm.stack.fp, vm }
    }

    /// Leaves the position in the stack, to carry on `ahead` instructions from here.
    #[inline(always)]
    pub unsafe fn park(&mut self, ahead: usize) {
        (self.vm.stack.pc, self.vm.stack.fp) = (self.pc.add(ahead), self.fp);
    }

    /// The reads are volatile so that the optimizer does not keep the old position instead.
    #[inline(always)]
    pub unsafe fn unpark(&mut self) {
        self.pc = (&raw const self.vm.stack.pc).read_volatile();
        self.fp = (&raw const self.vm.stack.fp).read_volatile();
    }

    #[inline(always)]
    pub unsafe fn slot(&self, register: Reg) -> *mut Value {
        self.fp.add(register.index())
    }

    #[inline(always)]
    pub unsafe fn get<'r>(&self, register: Reg) -> &'r Value {
        &*self.slot(register)
    }

    /// The compiler keeps an instance in register 0 of the methods that have fields.
    #[inline(always)]
    pub unsafe fn own_field(&self, field: Field) -> *mut Value {
        (*self.fp.cast::<Instance>()).slot(field.0 as usize)
    }

    /// The operand's value: moved out if it is taken, and otherwise copied.
    #[inline(always)]
    pub unsafe fn fetch(&mut self, register: Reg, take: bool) -> Value {
        let word = ManuallyDrop::new(self.slot(register).read());
        if word.is_object() {
            if take {
                self.slot(register).write_volatile(Value::NIL);
            } else {
                std::mem::forget(Value::clone(&word));
            }
        }
        ManuallyDrop::into_inner(word)
    }

    #[inline(always)]
    pub unsafe fn discard(&mut self, value: Value) {
        if let Some(last) = value.drop_unless_last() {
            self.aside(|| last.destroy());
        }
    }

    /// Makes a call that does not involve the VM.
    #[inline(always)]
    pub unsafe fn aside<T>(&mut self, call: impl FnOnce() -> T) -> T {
        self.park(0);
        let result = call();
        self.unpark();
        result
    }

    /// What a write of `src` to `target` should change, if nothing but `target` can see it change.
    #[inline(always)]
    pub unsafe fn writable(&mut self, mode: Mode, target: Reg, place: Option<&Place>, src: Reg) -> Option<*mut Value> {
        match place {
            None if !mode.takes(0) && src != target && self.get(target).owners() == 1 => Some(self.slot(target)),
            Some(place) if mode.takes(0) && !matches!(place.root, Root::Register(root) if root == src) => {
                self.park(0);
                let content = self.vm.evidently_writable(target, place);
                self.unpark();
                content
            }
            _ => None,
        }
    }

    /// The old value is dropped last, since the new one may have been read out of it.
    #[inline(always)]
    pub unsafe fn set(&mut self, register: Reg, value: Value) {
        self.discard(self.slot(register).replace(value));
    }

    /// Stores a small value, unless there is none or the register holds an object.
    #[inline(always)]
    pub unsafe fn try_set(&mut self, register: Reg, small: Option<Value>) -> bool {
        let small = ManuallyDrop::new(small);
        let fits = small.is_some() && !self.get(register).is_object();
        if fits {
            self.slot(register).write(ManuallyDrop::into_inner(small).unwrap_unchecked());
        }
        fits
    }

    #[inline(always)]
    pub unsafe fn deliver(&mut self, sink: Sink, value: Value) {
        let old = match sink.register() {
            Some(dst) => self.slot(dst).replace(value),
            None => value,
        };
        self.discard(old);
    }

    /// Drops an operand if it is taken.
    #[inline(always)]
    pub unsafe fn release(&mut self, register: Reg, take: bool) {
        if take && self.get(register).is_object() {
            self.set(register, Value::NIL);
        }
    }

    #[inline(always)]
    pub unsafe fn clear(&mut self, first: Reg, count: u16) {
        let (mut slot, end) = (self.slot(first), self.slot(first).add(count.into()));
        while slot < end {
            self.discard(slot.replace(Value::NIL));
            slot = slot.add(1);
        }
    }

    /// Puts copies of `items` in a row of registers, and nil in those that are left over.
    #[inline(always)]
    pub unsafe fn spread(&mut self, items: &[Value], into: Regs) {
        for position in 0..into.count {
            let item =
                if usize::from(position) < items.len() { items[usize::from(position)].clone() } else { Value::NIL };
            self.set(into.first.plus(position), item);
        }
    }

    /// Gives the next item of a walk to `dst`, if there is one.
    #[inline(always)]
    pub unsafe fn next_item(&mut self, state: WalkState, dst: Reg) -> bool {
        let cursor = self.get(state.cursor());
        if !cursor.is_less_int(self.get(state.end())) {
            return false;
        }
        let item = match self.get(state.source()).cast::<Array>() {
            Some(items) => items.get_unchecked(cursor.small_int() as usize).clone(),
            None => Value::small(cursor.small_int()),
        };
        self.slot(state.cursor()).write(cursor.next_int());
        self.set(dst, item);
        true
    }

    /// Where the arguments of a call to `entry` go, if there is room for its frame.
    #[inline(always)]
    pub unsafe fn room_for(&self, entry: *const Op) -> Option<*mut Value> {
        let (stack, (_, _, size, _)) = (&self.vm.stack, header(entry));
        let has_room =
            stack.top.wrapping_add(size.into()) <= stack.registers_end && stack.frame_top != stack.frame_limit;
        if has_room { Some(stack.top) } else { None }
    }

    /// Enters a function whose arguments are in place. Gives what its body costs.
    #[inline(always)]
    pub unsafe fn enter(&mut self, entry: *const Op, sink: Sink) -> u32 {
        let (stack, (params, locals, size, steps)) = (&mut self.vm.stack, header(entry));
        let (base, frame) = (stack.top, stack.frame_top);
        let mut local = base.add(params.into());
        while local < base.add(locals.into()) {
            // Volatile, so that these few words do not become a call of `memory.fill`.
            local.write_volatile(Value::NIL);
            local = local.add(1);
        }
        frame.write(Frame { pc: self.pc.add(1), fp: self.fp, sink, is_task: false });
        (stack.top, stack.frame_top) = (base.add(size.into()), frame.add(1));
        (self.pc, self.fp) = (entry.add(1), base);
        steps
    }

    /// Goes back to where the newest frame was pushed. Gives where its result is bound.
    #[inline(always)]
    pub unsafe fn pop_frame(&mut self) -> Sink {
        let frame = self.vm.stack.frame_top.sub(1);
        (self.vm.stack.frame_top, self.pc, self.fp) = (frame, (*frame).pc, (*frame).fp);
        (*frame).sink
    }

    /// Moves a row of registers to `to`, where there is no object.
    #[inline(always)]
    pub unsafe fn move_row(&mut self, first: Reg, count: u16, to: *mut Value) {
        let from = self.slot(first);
        for at in 0..usize::from(count) {
            to.add(at).write_volatile(from.add(at).read());
            from.add(at).write_volatile(Value::NIL);
        }
    }
}

/// The `params`, `locals`, `size` and `steps` of a function.
#[inline(always)]
pub(super) unsafe fn header(entry: *const Op) -> (u16, u16, u16, u32) {
    let Op::Enter { params, locals, size, steps, .. } = *entry else { std::hint::unreachable_unchecked() };
    (params, locals, size, steps)
}
