//! The registers and frames of a run, and its position in the code.
//!
//! The dispatch loop works on the raw pointers; the rest of the VM goes through the checked methods.
//!
//! Registers from `top` on never hold an object, so a call can fill them without looking. Every pointer to code is
//! into a program that the run holds until it ends, which is why references to code are handed out as `'static`.

#![allow(unsafe_code)]

use std::ops::Range;
use std::ptr;

use crate::bytecode::{Jump, Op, Program, Reg, Regs, Sink};
use crate::value::*;
use crate::{error, quota};

/// Where to go back to: after a call, after a block that was yielded to, or after a task.
#[derive(Clone, Copy)]
pub struct Frame {
    /// The instruction after the one that pushed the frame; null for the host.
    pub pc: *const Op,
    pub fp: *mut Value,
    pub sink: Sink,
    pub is_task: bool,
}

pub struct Stack {
    /// The next instruction.
    pub pc: *const Op,
    /// The running function's first register.
    pub fp: *mut Value,
    /// The end of the newest call's registers.
    pub top: *mut Value,
    pub registers_end: *mut Value,
    /// The first unused frame.
    pub frame_top: *mut Frame,
    /// A call that reaches this is deeper than any before it. One test thus covers room, the limit and the peak.
    pub frame_limit: *mut Frame,
    registers: Buffer<Value>,
    frames: Buffer<Frame>,
    peak_depth: u32,
    depth_limit: u32,
}

/// A place in the code of a function that is under way.
#[derive(Clone, Copy)]
pub struct Point {
    /// The address of the instruction that is running or waiting.
    pub address: usize,
    /// The index of the function's first register.
    pub base: usize,
}

/// A program that the run holds, as a reference that does not borrow the VM.
pub fn held(program: &std::rc::Rc<Program>) -> &'static Program {
    // SAFETY: see the module's comment; callers pass only the programs of the run's files.
    unsafe { &*std::rc::Rc::as_ptr(program) }
}

impl Stack {
    pub fn new(depth_limit: u32) -> Self {
        let (mut registers, mut frames) = (Buffer::new(), Buffer::new());
        let (first, frame) = (registers.as_mut_ptr(), frames.as_mut_ptr());
        Self {
            pc: ptr::null(),
            fp: first,
            top: first,
            registers_end: first,
            frame_top: frame,
            frame_limit: frame,
            registers,
            frames,
            peak_depth: 0,
            depth_limit,
        }
    }

    pub fn peak_depth(&self) -> u32 {
        self.peak_depth
    }

    pub fn is_idle(&self) -> bool {
        self.frames().is_empty()
    }

    #[inline(always)]
    fn index_of(&self, register: *mut Value) -> usize {
        (register.addr() - self.registers.as_ptr().addr()) / size_of::<Value>()
    }

    #[inline(always)]
    pub fn base(&self) -> usize {
        self.index_of(self.fp)
    }

    #[inline(always)]
    pub fn frames(&self) -> &[Frame] {
        let first = self.frames.as_ptr();
        // SAFETY: `frame_top` is always within the buffer.
        unsafe { std::slice::from_raw_parts(first, self.frame_top.offset_from_unsigned(first)) }
    }

    #[inline(always)]
    pub fn frames_end(&self) -> *mut Frame {
        self.frames.as_ptr_range().end.cast_mut()
    }

    /// All registers, by their index.
    #[inline(always)]
    pub fn all(&self) -> &[Value] {
        &self.registers
    }

    #[inline(always)]
    pub fn all_mut(&mut self) -> &mut [Value] {
        &mut self.registers
    }

    #[inline(always)]
    pub fn indices(&self, regs: Regs) -> Range<usize> {
        self.base() + regs.indices().start..self.base() + regs.indices().end
    }

    #[inline(always)]
    pub fn row(&mut self, regs: Regs) -> &mut [Value] {
        debug_assert!(self.indices(regs).end <= self.registers.len());
        // SAFETY: as for `index`.
        unsafe { std::slice::from_raw_parts_mut(self.fp.add(regs.first.index()), regs.count.into()) }
    }

    #[inline(always)]
    pub fn receiver_and_row(&mut self, receiver: Reg, regs: Regs) -> (&mut Value, &mut [Value]) {
        assert!(receiver.0.wrapping_sub(regs.first.0) >= regs.count);
        // SAFETY: as for `index`, and the two do not overlap.
        (unsafe { &mut *self.fp.add(receiver.index()) }, self.row(regs))
    }

    /// The operand's value: moved out if it is taken, and otherwise copied.
    #[inline(always)]
    pub fn fetch(&mut self, register: Reg, take: bool) -> Value {
        if take { self[register].take() } else { self[register].clone() }
    }

    /// Clears the running function's registers from `first` on; it has `size` of them.
    pub fn clear_from(&mut self, first: u16, size: u16) {
        quota::burn(u32::from(size.saturating_sub(first)) / 32);
        self.row(Regs::between(Reg(first), Reg(size))).fill(Value::NIL);
    }

    /// The instruction that is running.
    pub fn current(&self) -> &'static Op {
        assert!(!self.pc.is_null());
        // SAFETY: `pc` has just passed an instruction.
        unsafe { &*self.pc.sub(1) }
    }

    /// Jumps from the instruction that is running, which must be the one that holds `to`.
    pub fn jump(&mut self, to: Jump) {
        self.pc = self.pc.wrapping_offset(to.0 as isize - 1);
    }

    /// Goes back one instruction.
    pub fn retry(&mut self) {
        self.pc = self.pc.wrapping_sub(1);
    }

    pub fn go_to(&mut self, op: &'static Op) {
        self.pc = op;
    }

    pub fn point(&self) -> Option<Point> {
        self.point_of(self.pc, self.fp)
    }

    fn point_of(&self, pc: *const Op, fp: *mut Value) -> Option<Point> {
        Some(Point { address: pc.addr().checked_sub(size_of::<Op>())?, base: self.index_of(fp) })
    }

    /// The running instruction, and then those that are waiting for it. Tasks have no code of their own.
    pub fn points(&self, with_tasks: bool) -> impl Iterator<Item = Point> {
        let frames = self.frames().iter().rev().filter(move |frame| with_tasks || !frame.is_task);
        self.point().into_iter().chain(frames.filter_map(|frame| self.point_of(frame.pc, frame.fp)))
    }

    /// Makes room for a call of a function with `size` registers, or refuses it as too deep.
    #[cold]
    pub fn make_room(&mut self, size: u16) -> Result<()> {
        if self.frame_top == self.frame_limit {
            if self.peak_depth >= self.depth_limit {
                let error = error!(Limit: "recursion depth exceeded ({} frames)", self.depth_limit);
                return Err(error.caused_by(Cause::Recursion));
            }
            self.raise_frame_limit()?;
            self.peak_depth += 1;
        }
        let needed = self.index_of(self.top) + usize::from(size);
        if needed > self.registers.len() {
            let old = self.registers.as_ptr().addr();
            self.registers.pad_to(needed.max(self.registers.len() * 2).max(24), Value::NIL)?;
            let Range { start, end } = self.registers.as_mut_ptr_range();
            let moved = |register: *mut Value| start.wrapping_byte_add(register.addr() - old);
            (self.fp, self.top, self.registers_end) = (moved(self.fp), moved(self.top), end);
            let used = self.frames().len();
            self.frames[..used].iter_mut().for_each(|frame| frame.fp = moved(frame.fp));
        }
        Ok(())
    }

    #[inline(always)]
    fn raise_frame_limit(&mut self) -> Result<()> {
        if self.frame_limit == self.frames_end() {
            self.grow_frames()?;
        }
        self.frame_limit = self.frame_limit.wrapping_add(1);
        Ok(())
    }

    #[cold]
    fn grow_frames(&mut self) -> Result<()> {
        let (used, limit) = (self.frames().len(), self.frames.len());
        let blank = Frame { pc: ptr::null(), fp: ptr::null_mut(), sink: Sink::HOST, is_task: false };
        self.frames.pad_to((limit * 2).max(8), blank)?;
        let first = self.frames.as_mut_ptr();
        (self.frame_top, self.frame_limit) = (first.wrapping_add(used), first.wrapping_add(limit));
        Ok(())
    }

    #[inline(always)]
    fn push(&mut self, sink: Sink, is_task: bool) {
        debug_assert!(self.frame_top < self.frame_limit);
        // SAFETY: callers have made room.
        unsafe {
            self.frame_top.write(Frame { pc: self.pc, fp: self.fp, sink, is_task });
            self.frame_top = self.frame_top.add(1);
        }
    }

    #[inline(always)]
    fn pop(&mut self) -> Frame {
        let frame = *self.frames().last().expect("there is a frame to return to");
        (self.frame_top, self.pc, self.fp) = (self.frame_top.wrapping_sub(1), frame.pc, frame.fp);
        frame
    }

    /// Enters a function, with nil for every argument. Gives what its body costs.
    pub fn push_call(&mut self, entry: &'static Op, sink: Sink) -> Result<u32> {
        let &Op::Enter { locals, size, steps, .. } = entry else { unreachable!("a function starts with `Enter`") };
        if self.frame_top == self.frame_limit || self.top.wrapping_add(size.into()) > self.registers_end {
            self.make_room(size)?;
        }
        self.push(sink, false);
        (self.pc, self.fp, self.top) =
            (ptr::from_ref(entry).wrapping_add(1), self.top, self.top.wrapping_add(size.into()));
        for local in self.row(Regs { first: Reg(0), count: locals }) {
            local.assign(Value::NIL);
        }
        Ok(steps)
    }

    /// Leaves the running function, however far it has got.
    pub fn pop_call(&mut self) -> Frame {
        self.clear_from(0, (self.index_of(self.top) - self.base()) as u16);
        self.top = self.fp;
        self.pop()
    }

    /// Pushes a frame that is no call, and so counts toward no depth.
    #[inline(always)]
    pub fn push_light(&mut self, sink: Sink, is_task: bool) -> Result<()> {
        self.raise_frame_limit()?;
        self.push(sink, is_task);
        Ok(())
    }

    #[inline(always)]
    pub fn pop_light(&mut self) -> Frame {
        self.frame_limit = self.frame_limit.wrapping_sub(1);
        self.pop()
    }

    /// Goes back to where a frame was pushed, without popping it, and gives the instruction after that.
    #[inline(always)]
    pub fn revisit(&mut self, frame: Frame) -> &'static Op {
        assert!(!frame.pc.is_null());
        (self.pc, self.fp) = (frame.pc, frame.fp);
        // SAFETY: a function ends with `Return`, which pushes no frame.
        unsafe { &*frame.pc }
    }

    /// The instruction after the one that is running.
    #[inline(always)]
    pub fn next(&self) -> &'static Op {
        assert!(!self.pc.is_null());
        // SAFETY: as for `revisit`.
        unsafe { &*self.pc }
    }

    #[inline(always)]
    pub fn skip(&mut self, count: usize) {
        self.pc = self.pc.wrapping_add(count);
    }

    pub fn clear(&mut self) {
        let used = self.index_of(self.top);
        self.registers[..used].fill(Value::NIL);
        let (first, frame) = (self.registers.as_mut_ptr(), self.frames.as_mut_ptr());
        (self.pc, self.fp, self.top) = (ptr::null(), first, first);
        (self.frame_top, self.frame_limit) = (frame, frame.wrapping_add(self.peak_depth as usize));
    }
}

impl std::ops::Index<Reg> for Stack {
    type Output = Value;

    #[inline(always)]
    fn index(&self, register: Reg) -> &Value {
        debug_assert!(self.base() + register.index() < self.index_of(self.top));
        // SAFETY: registers come from the running function's code, which has been verified.
        unsafe { &*self.fp.add(register.index()) }
    }
}

impl std::ops::IndexMut<Reg> for Stack {
    #[inline(always)]
    fn index_mut(&mut self, register: Reg) -> &mut Value {
        debug_assert!(self.base() + register.index() < self.index_of(self.top));
        // SAFETY: as for `index`.
        unsafe { &mut *self.fp.add(register.index()) }
    }
}
