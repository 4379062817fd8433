//! The general form of each instruction that the dispatch loop does not finish itself.

use std::cell::Cell;

use super::{Progress, Vm};
use crate::bytecode::*;
use crate::library::typing::Origin;
use crate::library::{self, Described, numbers, regex, render, task};
use crate::syntax::ast::BinaryOp;
use crate::value::*;
use crate::{error, fail, quota};

impl Vm {
    #[inline(never)]
    pub(super) fn execute(&mut self, op: &'static Op) -> Result<()> {
        use BinaryOp::*;
        match *op {
            Op::GetStatic { dst, slot, program } | Op::TryGetStatic { dst, slot, program, .. } => {
                let value = Some(self.files.static_mut(program, slot).clone()).filter(|value| !value.is_unset());
                match (op.jump(), value) {
                    (Some(_), None) => {}
                    (to, value) => {
                        self.stack[dst] = value.unwrap_or_default();
                        to.into_iter().for_each(|to| self.stack.jump(to));
                    }
                }
                Ok(())
            }
            Op::SetStatic { mode, src, slot, program } => {
                *self.files.static_mut(program, slot) = self.stack.fetch(src, mode.takes(0));
                Ok(())
            }

            Op::Add { mode, dst, a, b, ref place } => {
                let right = self.stack.fetch(b, mode.takes(1));
                self.add(mode, dst, a, right, place.as_deref())
            }
            Op::AddConst { mode, dst, a, ref b } if !mode.is_swapped() => self.add(mode, dst, a, b.clone(), None),
            Op::Increment { mode, a, step } => self.add(mode, a, a, Value::small(step.into()), None),
            Op::Subtract { mode, dst, a, b } => self.binary(Subtract, mode, dst.into(), a, b),
            Op::Multiply { mode, dst, a, b } | Op::MultiplyAdd { mode, dst, a, b, .. } => {
                self.binary(Multiply, mode, dst.into(), a, b)
            }
            Op::Divide { mode, dst, a, b } => self.binary(Divide, mode, dst.into(), a, b),
            Op::Modulo { mode, dst, a, b } => self.binary(Modulo, mode, dst.into(), a, b),
            Op::Binary { mode, dst, a, b, op } => self.binary(op, mode, dst.into(), a, b),
            Op::AddConst { mode, dst, a, ref b } => self.binary_with(Add, mode, dst.into(), a, b.clone()),
            Op::SubtractConst { mode, dst, a, ref b } => self.binary_with(Subtract, mode, dst.into(), a, b.clone()),
            Op::MultiplyConst { mode, dst, a, ref b } => self.binary_with(Multiply, mode, dst.into(), a, b.clone()),
            Op::DivideConst { mode, dst, a, ref b } => self.binary_with(Divide, mode, dst.into(), a, b.clone()),
            Op::ModuloConst { mode, dst, a, ref b } => self.binary_with(Modulo, mode, dst.into(), a, b.clone()),
            Op::Unary { mode, dst, src, op } => {
                self.stack[dst] = library::operators::unary(op, &self.stack.fetch(src, mode.takes(0)))?;
                Ok(())
            }
            Op::MatchAny { mode, dst, a, b } => self.match_any(mode, dst, a, b),

            Op::JumpIfLess { mode, a, b, .. }
            | Op::JumpIfAtMost { mode, a, b, .. }
            | Op::JumpIfEqual { mode, a, b, .. }
            | Op::JumpIfUnequal { mode, a, b, .. } => self.binary(mode.comparison(), mode, jump_sink(mode), a, b),
            Op::JumpIfLessConst { mode, a, ref b, .. }
            | Op::JumpIfAtMostConst { mode, a, ref b, .. }
            | Op::JumpIfGreaterConst { mode, a, ref b, .. }
            | Op::JumpIfAtLeastConst { mode, a, ref b, .. }
            | Op::JumpIfEqualConst { mode, a, ref b, .. }
            | Op::JumpIfUnequalConst { mode, a, ref b, .. } => {
                self.binary_with(mode.comparison(), mode, jump_sink(mode), a, b.clone())
            }
            Op::JumpIfGlobal { ref name, .. } => {
                let is_global = self.global(name).or_else(|| self.declared.as_ref()?.get(name)).is_some();
                self.deliver(Sink::JUMP_IF_TRUTHY, is_global.into())
            }
            Op::JumpUnlessRescued { error, rescues, .. } => {
                let is_rescued = self.stack[error].get::<Failure>().is_some_and(|error| rescues.catches(error.class));
                self.deliver(Sink::JUMP_IF_FALSY, is_rescued.into())
            }

            Op::PushAll { array, items } => {
                let mut gathered: Array = self.take_gathered(array);
                self.stack.row(items).iter_mut().try_for_each(|item| gathered.push(item.take()))?;
                self.deliver(array.into(), gathered.into())
            }
            Op::Splat { mode, array, src } => {
                let (items, mut gathered) = (self.stack.fetch(src, mode.takes(0)), self.take_gathered::<Array>(array));
                gathered.extend_from_slice(splatted(&items)?)?;
                self.deliver(array.into(), gathered.into())
            }
            Op::DoubleSplat { mode, hash, src } => {
                let (entries, mut gathered) = (self.stack.fetch(src, mode.takes(0)), self.take_gathered::<Hash>(hash));
                let Some(entries) = entries.cast::<Hash>() else {
                    fail!("`**` expects a hash, but found {}", Described(&entries))
                };
                quota::charge_items(entries.len())?;
                entries.iter().try_for_each(|(key, value)| gathered.insert(key.clone(), value.clone()))?;
                self.deliver(hash.into(), gathered.into())
            }
            Op::MakeRange { mode, dst, a, b, exclusive } => {
                let ends = [self.stack.fetch(a, mode.takes(0)), self.stack.fetch(b, mode.takes(1))];
                let [start, end] = ends.each_ref().map(|end| Some(end).filter(|end| !end.is_unset()));
                self.deliver(dst.into(), library::operators::range(start, end, exclusive)?)
            }
            Op::MakeLiteral { dst, ref literal } => {
                let value = match &**literal {
                    Literal::Regex { source, ignore_case, dot_all } => {
                        regex::literal(&self.cx, source, *ignore_case, *dot_all)
                    }
                    Literal::BigInt { digits, radix, negative } => numbers::parse_big(digits, *radix, *negative),
                };
                self.deliver(dst.into(), value?)
            }
            Op::MakeInstance { dst, ref class } => self.deliver(dst.into(), Instance::new(class)?.into()),
            Op::OwnText { mode, dst, src } => {
                let value = self.stack.fetch(src, mode.takes(0));
                self.complete(task::defer(async { Ok(task::own_text(value).await) })?, dst.into(), None)
            }
            Op::Unpack { mode, src, into, rest } => self.unpack(mode, src, into, rest.into()),

            Op::GetItem { mode, dst, src, index } => self.index_with(mode, dst, src, Value::small(index.into())),
            Op::GetKey { mode, dst, src, ref key, .. } => {
                self.index_with(mode, dst, src, key.as_written(mode.is_symbolic()))
            }
            Op::GetIndices { dst, operands } => self.get_indices(dst, operands),
            Op::SetIndices { mode, target, operands, ref place } => {
                let mut operands: Vec<_> = self.stack.row(operands).iter_mut().map(Value::take).collect();
                self.assign_index(mode, target, place.as_deref(), &mut operands)
            }
            Op::Forget { target, ref place } => {
                self.forget(target, place);
                Ok(())
            }

            Op::CheckType { src, ref check, .. } => {
                let mut value = self.stack[src].take();
                self.check_type(&mut value, check)?;
                self.deliver(src.into(), value)
            }
            Op::StartFor { state } => self.start_for(state),
            Op::ForNext { state, dst, to, steps } => self.for_next(state, dst, to, steps),

            Op::Leave { src, .. } => {
                let value = self.stack[src].clone();
                self.leave(value)
            }
            Op::Raise { mode, src, class } => Err(match self.stack.fetch(src, mode.takes(0)).cast_into() {
                Ok(message) => Error::raised(class, message),
                Err(other) => super::errors::not_a_message(&other),
            }),
            Op::Reraise {} => Err(self.error_being_handled()),
            Op::Fail { class, ref message } => Err(Error::raised(class, message.clone())),
            Op::Stray { ref keyword } => Err(self.stray_jump(keyword)),
            Op::EndEnsure { pending } => self.end_ensure(pending),
            _ => unreachable!("the dispatch loop finishes the other instructions"),
        }
    }

    pub(super) fn execute_current(&mut self) -> Result<()> {
        self.execute(self.stack.current())
    }

    /// Equality of anything but ints and atoms.
    #[inline(never)]
    pub(super) fn jump_on_equality(&mut self, op: &'static Op) -> Result<()> {
        let (mode, a, b, second, to) = match *op {
            Op::JumpIfEqual { mode, a, b, to } | Op::JumpIfUnequal { mode, a, b, to } => {
                (mode, a, &self.stack[b], mode.takes(1).then_some(b), to)
            }
            Op::JumpIfEqualConst { mode, a, to, ref b } | Op::JumpIfUnequalConst { mode, a, to, ref b } => {
                (mode, a, b, None, to)
            }
            _ => unreachable!("the instruction tests equality"),
        };
        let Some(is_equal) = self.stack[a].is_plainly_equal(b) else { return self.execute(op) };
        self.release(a, mode);
        if let Some(second) = second {
            self.stack[second].take().discard();
        }
        if is_equal == matches!(op, Op::JumpIfEqual { .. } | Op::JumpIfEqualConst { .. }) {
            self.stack.jump(to);
        }
        Ok(())
    }

    /// Pays for the code that is about to run, pausing first if that spends the slice.
    #[inline(always)]
    pub(super) fn pay(&mut self, steps: u32) {
        if quota::burn(steps) {
            self.progress = Some(Progress::Paused);
        }
    }

    /// Hands a result to whatever the running instruction, or the host, is waiting with.
    #[inline]
    pub(super) fn deliver(&mut self, sink: Sink, value: Value) -> Result<()> {
        match sink.register() {
            Some(dst) => self.stack[dst].assign(value),
            None if sink == Sink::NOWHERE => value.discard(),
            None => return self.deliver_elsewhere(sink, value),
        }
        Ok(())
    }

    #[inline(never)]
    fn deliver_elsewhere(&mut self, sink: Sink, value: Value) -> Result<()> {
        match sink {
            Sink::TASK => return self.resume_task(value),
            Sink::COMPILER => return self.compile_and_load(value),
            Sink::LOADER => return self.finish_loading(),
            Sink::HOST => match self.next_call.take() {
                Some((function, args)) => return self.call_for_host(&function, args),
                None => self.finish(Ok(value)),
            },
            Sink::NEGATED => match *self.stack.current() {
                Op::Binary { dst, .. } => self.stack[dst] = (!value.is_truthy()).into(),
                _ => unreachable!("only `!=` negates"),
            },
            _ if value.is_truthy() == (sink == Sink::JUMP_IF_TRUTHY) => {
                self.stack.jump(self.stack.current().jump().expect("the instruction is a jump"));
            }
            _ => {}
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn make_room_and_retry(&mut self, size: u16) -> Result<()> {
        self.stack.make_room(size).map(|()| self.stack.retry())
    }

    #[inline(never)]
    pub(super) fn try_get_global(&mut self, dst: Reg, hint: &Cell<u16>, name: &Str) -> Result<()> {
        let found = [&self.row, &self.globals].into_iter().find_map(|table| table.as_ref()?.get_hinted(name, hint));
        if let Some(value) = found.filter(|value| value.kind() != Kind::Function) {
            self.stack[dst] = value.clone();
            self.stack.skip(1);
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn count_chars(&mut self, mode: Mode, dst: Reg, src: Reg) -> Result<()> {
        self.stack[dst] = self.stack.fetch(src, mode.takes(0)).cast::<Str>().map_or(0, Str::char_count).into();
        self.stack.skip(1);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn get_key(&mut self, mode: Mode, dst: Reg, src: Reg, hint: &Cell<u16>, key: &Str) -> Result<()> {
        let value = self.stack[src].cast::<Hash>().and_then(|hash| hash.get_hinted(key, hint)).cloned();
        self.release(src, mode);
        self.stack[dst] = value.unwrap_or_default();
        Ok(())
    }

    #[inline(never)]
    pub(super) fn set_key(&mut self, mode: Mode, target: Reg, src: Reg, hint: &Cell<u16>, key: &Str) -> Result<()> {
        let value = self.stack.fetch(src, mode.takes(1));
        match self.stack[target].cast_mut::<Hash>().filter(|_| !mode.takes(0) && key.len() < 64) {
            Some(hash) => match hash.hinted_slot_of(key, hint) {
                Some(slot) => hash.slot_mut(slot).map(|slot| *slot = value),
                None => hash.add(key.clone(), value),
            },
            None => self.assign_index(mode, target, None, &mut [key.as_written(mode.is_symbolic()), value]),
        }
    }

    fn take_gathered<T: Typed>(&mut self, register: Reg) -> T {
        self.stack[register].take().cast_into().expect("the compiler made the collection")
    }

    #[inline(never)]
    pub(super) fn make_array(&mut self, dst: Reg, items: Regs) -> Result<()> {
        let array = Array::from_exact(self.stack.row(items).iter_mut().map(Value::take))?;
        self.stack[dst].assign(array.into());
        Ok(())
    }

    #[inline(never)]
    pub(super) fn make_hash(&mut self, dst: Reg, values: Regs, keys: &Hash) -> Result<()> {
        let hash = keys.with_same_keys(|slot| self.stack[values.first.plus(slot as u16)].take())?;
        self.stack[dst].assign(hash.into());
        Ok(())
    }

    #[inline(never)]
    pub(super) fn interpolate(
        &mut self,
        dst: Reg,
        parts: Regs,
        Template { texts, is_symbol }: &Template,
    ) -> Result<()> {
        const ROOM_FOR_A_NUMBER: usize = 8;
        let (mut parts, mut texts) = (self.stack.row(parts), &texts[..]);
        // In `s = "#{s}…"` the old text has been moved here, and can grow in place.
        let is_head = |first: &Value| {
            texts[0].is_empty() && first.owners() == 1 && first.cast::<Str>().is_some_and(|text| text.len() > 64)
        };
        let head = parts.first().is_some_and(is_head).then(|| {
            texts = &texts[1..];
            parts.split_off_first_mut()?.take().cast_into::<Str>().ok()
        });
        let room = |part: &Value| part.cast::<Str>().map_or(ROOM_FOR_A_NUMBER, |text| text.len()) as u64;
        let mut out =
            TextBuf::with_capacity(parts.iter().map(room).chain(texts.iter().map(|text| text.len() as u64)).sum())?;
        out.push(&texts[0])?;
        for (part, text) in parts.iter_mut().map(Value::take).zip(&texts[1..]) {
            match part.cast::<Str>() {
                Some(part) => out.push(part),
                None if part.is_small_int() => out.push_int(part.small_int()),
                None => render::write_text(&mut out, &part),
            }?;
            out.push(text)?;
        }
        let text = match head.flatten() {
            Some(mut head) => head.append(&out).map(|()| head)?,
            None => out.finish()?,
        };
        self.stack[dst] = if *is_symbol { text.to_symbol().into() } else { text.into() };
        Ok(())
    }

    fn match_any(&mut self, mode: Mode, dst: Reg, a: Reg, b: Reg) -> Result<()> {
        let (patterns, subject) = (self.stack.fetch(a, mode.takes(0)), self.stack[b].clone());
        let mut matches = false;
        for pattern in splatted(&patterns)?.iter() {
            quota::charge(1)?;
            matches = match subject.is_unset() {
                true => pattern.is_truthy(),
                false => library::compare::case_equal(&self.cx, pattern, &subject)?,
            };
            if matches {
                break;
            }
        }
        self.deliver(dst.into(), matches.into())
    }

    fn unpack(&mut self, mode: Mode, src: Reg, into: Regs, rest: usize) -> Result<()> {
        let source = self.stack.fetch(src, mode.takes(0));
        let mut items = source.cast::<Array>().map_or(std::slice::from_ref(&source), |items| items);
        let targets = self.stack.row(into);
        let count = targets.len();
        for (position, target) in targets.iter_mut().enumerate() {
            *target = if position == rest {
                let spare = items.split_off(..items.len().saturating_sub(count - rest - 1));
                Array::from_slice(spare.unwrap_or_default())?.into()
            } else {
                items.split_off_first().cloned().unwrap_or_default()
            };
        }
        Ok(())
    }

    pub(super) fn check_type(&mut self, value: &mut Value, check: &TypeCheck) -> Result<()> {
        self.conform(value, &check.ty, Origin::Script)?.map_err(|mismatch| {
            let error = error!("{}: {mismatch}", check.subject);
            if check.blames_caller { self.blame_caller(error) } else { error }
        })
    }
}

fn jump_sink(mode: Mode) -> Sink {
    if mode.jumps_on() { Sink::JUMP_IF_TRUTHY } else { Sink::JUMP_IF_FALSY }
}

fn splatted(value: &Value) -> Result<&Array> {
    value.cast().ok_or_else(|| error!("`*` expects an array, but found {}", Described(value)))
}
