//! Leaving code abruptly: errors, and the `break`, `next`, `retry` and `return` that cross a block or an `ensure`.
//!
//! Both walk outward through the regions of each frame. An `ensure` on the way parks the journey in its registers,
//! and `EndEnsure` takes it up again.

use super::Vm;
use crate::bytecode::{self, *};
use crate::value::*;
use crate::{error, quota};

enum Abrupt {
    Error(Failure),
    /// The `Leave` at `address`, which ran in the frame whose registers start at `home`.
    Leave {
        value: Value,
        address: usize,
        home: usize,
    },
}

fn frame_size(program: &Program, region: &Region) -> u16 {
    match program.code[program.functions[region.function as usize].entry as usize] {
        Op::Enter { size, .. } => size,
        _ => unreachable!("a function starts with `Enter`"),
    }
}

impl Vm {
    /// Carries an error to its handler, or ends the run with it.
    #[cold]
    pub(super) fn raise(&mut self, error: Error) {
        let mut error = error.catch();
        loop {
            self.progress = None;
            self.add_trace(&mut error, 0);
            if error.halt().is_some() || self.stack.is_idle() {
                self.abandon();
                return self.finish(Err(error));
            }
            match self.unwind(Abrupt::Error(error)) {
                Ok(()) => return,
                Err(next) => error = next.catch(),
            }
        }
    }

    pub(super) fn leave(&mut self, value: Value) -> Result<()> {
        let point = self.stack.point().expect("code is running");
        self.unwind(Abrupt::Leave { value, address: point.address, home: point.base })
    }

    pub(super) fn end_ensure(&mut self, pending: Regs) -> Result<()> {
        let [value, address, home] = [0, 1, 2].map(|position| self.stack[pending.first.plus(position)].take());
        match value.get::<Failure>() {
            _ if address.is_small_int() => self.unwind(Abrupt::Leave {
                value,
                address: address.small_int() as usize,
                home: home.small_int() as usize,
            }),
            Some(failure) => Err(failure.clone().into()),
            None => Ok(()),
        }
    }

    /// An error from here arose on the way, and replaces what was being carried.
    fn unwind(&mut self, mut abrupt: Abrupt) -> Result<()> {
        while let Some((file, offset)) = self.position() {
            let program = file.held();
            let mut index = program.origins[offset as usize].region;
            loop {
                quota::charge(1)?;
                let region = &program.regions[index as usize];
                let size = frame_size(program, region);
                if let Abrupt::Leave { value, address, home } = &mut abrupt
                    && *home == self.stack.base()
                    && let (leave, &Op::Leave { dst, keep, to, region: target, .. }) = op_at(program, *address)
                    && target == index
                {
                    self.stack.clear_from(keep, size);
                    self.stack.go_to(&program.code[leave.wrapping_add_signed(to.0 as isize)]);
                    return self.deliver(dst, value.take());
                }
                match (region.kind, abrupt) {
                    (RegionKind::Rescue { rescues, error: first, handler }, Abrupt::Error(error))
                        if rescues.catches(error.class) =>
                    {
                        return self.handle(program, handler, first, size, Abrupt::Error(error));
                    }
                    (RegionKind::Ensure { pending, handler }, carried) => {
                        return self.handle(program, handler, pending, size, carried);
                    }
                    (_, carried) => abrupt = carried,
                }
                match region.kind {
                    RegionKind::Block { locals, first_temporary, cursor } => {
                        self.stack.row(locals).fill(Value::NIL);
                        self.stack.clear_from(first_temporary.0, size);
                        if !cursor.is_some_and(|cursor| self.stack[cursor].is_small_int()) {
                            break self.leave_block();
                        }
                    }
                    RegionKind::Function => {
                        break self.leave_function(&program.functions[region.function as usize], &mut abrupt)?;
                    }
                    _ => {}
                }
                index = region.parent;
            }
        }
        let Abrupt::Error(error) = abrupt else { unreachable!("a block does not outlive its frame") };
        self.finish(Err(error));
        Ok(())
    }

    /// Runs a handler, with what it interrupts in the registers from `first` on.
    fn handle(&mut self, program: &'static Program, handler: u32, first: Reg, size: u16, abrupt: Abrupt) -> Result<()> {
        self.stack.clear_from(first.0, size);
        self.stack[first] = match abrupt {
            Abrupt::Error(error) => Value::new(error)?,
            Abrupt::Leave { value, address, home } => {
                (self.stack[first.plus(1)], self.stack[first.plus(2)]) = (address.into(), home.into());
                value
            }
        };
        self.stack.go_to(&program.code[handler as usize]);
        Ok(())
    }

    fn leave_block(&mut self) {
        if self.stack.frames().last().is_some_and(|frame| frame.is_task) {
            self.end_askers(Sink::TASK);
        } else {
            self.stack.pop_light();
        }
    }

    fn leave_function(&mut self, function: &bytecode::Function, abrupt: &mut Abrupt) -> Result<()> {
        let sink = self.stack.pop_call().sink;
        self.end_askers(sink);
        if sink == Sink::LOADER {
            self.files.abandon_load();
        }
        // A `break` ends the call that its block was given to, and so stands for that function's result.
        if let (Abrupt::Leave { value, address, home }, Some(check)) = (abrupt, &function.returns)
            && *home == self.stack.base()
            && let Some((file, call)) = self.position()
            && let (Op::Block { to: past_block, .. }, (leave, Op::Leave { to, .. })) =
                (self.stack.next(), op_at(file.held(), *address))
            && i64::from(call) + 1 + i64::from(past_block.0) == leave as i64 + i64::from(to.0)
        {
            let mismatch = self.conform(value, &check.ty, crate::library::typing::Origin::Script)?;
            mismatch.map_err(|mismatch| error!("{}: {mismatch}", check.subject))?;
        }
        Ok(())
    }

    /// Each region that is open in any frame, from the inside out, with the start of its frame's registers.
    fn open_regions(&self) -> impl Iterator<Item = (RegionKind, usize)> {
        self.stack.points(true).flat_map(move |point| {
            let (file, offset) = self.files.at(point.address);
            let mut has_left = false;
            // What lies around a block that was yielded to is reached again through the frame of its call.
            let is_in_frame = move |kind: &RegionKind| {
                let is_called = matches!(kind, RegionKind::Block { cursor, .. }
                    if !cursor.is_some_and(|cursor| self.stack.all()[point.base + cursor.index()].is_small_int()));
                quota::burn(1);
                !std::mem::replace(&mut has_left, is_called)
            };
            file.held()
                .regions_at(offset)
                .map(|region| region.kind)
                .take_while(is_in_frame)
                .map(move |kind| (kind, point.base))
        })
    }

    pub(super) fn error_being_handled(&self) -> Error {
        let handled = self.open_regions().find_map(|(kind, base)| match kind {
            RegionKind::Handling { error } => self.stack.all()[base + error.index()].get::<Failure>(),
            _ => None,
        });
        handled.map_or_else(
            || error!("`raise` needs a message, unless it is inside a `rescue`"),
            |failure| failure.clone().into(),
        )
    }

    pub(super) fn stray_jump(&self, keyword: &Str) -> Error {
        let is_retry = **keyword == *b"retry";
        let could_be_meant = |(kind, _)| match kind {
            RegionKind::Handling { .. } => is_retry,
            RegionKind::Loop | RegionKind::Block { .. } => !is_retry,
            _ => false,
        };
        if !self.open_regions().any(could_be_meant) {
            return error!("`{keyword}` is not inside {}", if is_retry { "a `rescue`" } else { "a loop or a block" });
        }
        self.blame_caller(error!(LocalJump: "`{keyword}` cannot leave the function that it is in"))
    }
}

/// The instruction of `program` at `address`, and its offset.
fn op_at(program: &'static Program, address: usize) -> (usize, &'static Op) {
    let offset = (address - program.code.as_ptr().addr()) / size_of::<Op>();
    (offset, &program.code[offset])
}
