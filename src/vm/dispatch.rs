//! The dispatch loop. Each arm holds an instruction's common case only, and leaves the rest to `execute`.
//!
//! Registers, fields, jumps and callees are used unchecked, on the strength of `bytecode::verify`. The compiler keeps
//! `self` in register 0 of an instance method, and keeps objects out of dead registers (see `stack`).

#![allow(unsafe_code)]

use super::stack::Frame;
use super::{Progress, Vm};
use crate::bytecode::*;
use crate::quota;
use crate::syntax::ast::UnaryOp;
use crate::value::*;

/// Runs until there is progress to report, or an error to raise.
pub(super) fn run(vm: &mut Vm) -> Result<()> {
    let (mut pc, mut fp) = (vm.stack.pc, vm.stack.fp);
    // SAFETY: see the module's comment. No reference to a register is kept across a write to it.
    unsafe {
        'run: loop {
            let op: &'static Op = &*pc;

            macro_rules! reg {
                ($register:expr) => {
                    (*fp.add($register.index()))
                };
            }
            // The old value is dropped last, since the new one may have been read out of it.
            macro_rules! set {
                ($register:expr, $value:expr) => {{
                    let value = $value;
                    drop(fp.add($register.index()).replace(value));
                }};
            }
            macro_rules! fetch {
                ($register:expr, $take:expr) => {
                    if $take { reg!($register).take() } else { reg!($register).clone() }
                };
            }
            macro_rules! release {
                ($register:expr, $take:expr) => {
                    if $take {
                        set!($register, Value::NIL);
                    }
                };
            }
            macro_rules! clear {
                ($indices:expr) => {
                    for index in $indices {
                        drop(fp.add(index).replace(Value::NIL));
                    }
                };
            }
            macro_rules! go {
                ($distance:expr) => {{
                    pc = pc.offset($distance as isize);
                    continue 'run;
                }};
            }
            macro_rules! branch {
                ($taken:expr, $to:expr) => {
                    if $taken { go!($to.0) } else { go!(1) }
                };
            }
            // Ends an arm that has moved `pc` into code that costs `steps`.
            macro_rules! pay {
                ($steps:expr) => {{
                    if quota::burn($steps) {
                        break 'run;
                    }
                    continue 'run;
                }};
            }
            macro_rules! repeat {
                ($to:expr, $steps:expr) => {{
                    pc = pc.offset($to.0 as isize);
                    pay!($steps.into())
                }};
            }
            // Hands over to code that works through `vm.stack`.
            macro_rules! outside {
                ($work:expr) => {{
                    (vm.stack.pc, vm.stack.fp) = (pc.add(1), fp);
                    $work?;
                    if vm.progress.is_some() {
                        return Ok(());
                    }
                    (pc, fp) = (vm.stack.pc, vm.stack.fp);
                    continue 'run;
                }};
            }
            macro_rules! arithmetic {
                ($dst:expr, $a:expr, $b:expr, $ints:ident $(, $operator:tt)?) => {{
                    let (a, b): (&Value, &Value) = (&reg!($a), $b);
                    if a.are_small_ints(b) {
                        if let Some(result) = a.$ints(b) {
                            set!($dst, result);
                            go!(1);
                        }
                    } $(else if a.are_small_floats(b) {
                        if let Some(result) = Value::try_small_float(a.small_float() $operator b.small_float()) {
                            set!($dst, result);
                            go!(1);
                        }
                    } else if let (Some(a), Some(b)) = (a.as_exact_float(), b.as_exact_float())
                        && let Some(result) = Value::try_small_float(a $operator b)
                    {
                        set!($dst, result);
                        go!(1);
                    })?
                }};
            }
            // Neither test holds of NaN, which is left to the general form.
            macro_rules! order {
                ($a:expr, $b:expr, $to:expr, if_less: $outcome:literal) => {{
                    let (a, b): (&Value, &Value) = ($a, $b);
                    if a.are_small_ints(b) {
                        branch!(a.is_less_int(b) == $outcome, $to);
                    } else if let (Some(a), Some(b)) = (a.as_exact_float(), b.as_exact_float()) {
                        if a < b {
                            branch!($outcome, $to);
                        } else if a >= b {
                            branch!(!$outcome, $to);
                        }
                    }
                }};
            }
            macro_rules! equality {
                ($a:expr, $b:expr, $to:expr, if_equal: $outcome:literal) => {{
                    let (a, b): (&Value, &Value) = (&reg!($a), $b);
                    if a.are_small_ints(b) || (a.is_atom() && b.is_atom()) {
                        branch!(a.is(b) == $outcome, $to);
                    }
                }};
            }
            // Enters a function if there is room. `$pass` moves the arguments to `$params`.
            macro_rules! call {
                ($entry:expr, $sink:expr, |$params:ident| $pass:expr) => {{
                    let entry: *const Op = $entry;
                    let Op::Enter { params, locals, size, steps, .. } = *entry else {
                        std::hint::unreachable_unchecked()
                    };
                    let ($params, frame) = (vm.stack.top, vm.stack.frame_top);
                    let top = $params.wrapping_add(size.into());
                    if top > vm.stack.registers_end || frame == vm.stack.frame_limit {
                        (vm.stack.pc, vm.stack.fp) = (pc.add(1), fp);
                        vm.stack.make_room(size)?;
                        fp = vm.stack.fp;
                        continue 'run;
                    }
                    $pass;
                    set_to_nil($params.add(params.into()), $params.add(locals.into()));
                    frame.write(Frame { pc: pc.add(1), fp, sink: $sink, is_task: false });
                    (vm.stack.top, vm.stack.frame_top) = (top, frame.add(1));
                    (pc, fp) = (entry.add(1), $params);
                    pay!(steps)
                }};
            }
            macro_rules! deliver {
                ($sink:expr, $value:expr) => {{
                    let (sink, value): (Sink, Value) = ($sink, $value);
                    match sink.register() {
                        Some(dst) => set!(dst, value),
                        None => drop(value),
                    }
                }};
            }
            macro_rules! field {
                ($instance:expr, $field:expr) => {
                    (*std::ptr::from_ref::<Value>($instance).cast::<Instance>()).slot($field.0 as usize)
                };
            }
            // Gives the next item of a walk to `$dst`, if there is one.
            macro_rules! next_item {
                ($state:expr, $dst:expr) => {{
                    let cursor = &reg!($state.cursor());
                    cursor.is_less_int(&reg!($state.end())) && {
                        let item = match reg!($state.source()).cast::<Array>() {
                            Some(items) => items.get_unchecked(cursor.small_int() as usize).clone(),
                            None => Value::small(cursor.small_int()),
                        };
                        fp.add($state.cursor().index()).write(cursor.next_int());
                        set!($dst, item);
                        true
                    }
                }};
            }

            match *op {
                Op::Move { mode, dst, src } => {
                    set!(dst, fetch!(src, mode.takes(0)));
                    go!(1);
                }
                Op::Lend { dst, src } => {
                    set!(dst, fetch!(src, !vm.yielded_under_handler));
                    go!(1);
                }
                Op::Load { dst, ref value } => {
                    set!(dst, value.clone());
                    go!(1);
                }
                Op::Clear { regs } => {
                    clear!(regs.indices());
                    go!(1);
                }
                Op::GetField { dst, field } => {
                    set!(dst, or_nil(&*field!(&reg!(Reg::SELF), field)));
                    go!(1);
                }
                Op::SetField { mode, src, field } => {
                    drop(field!(&reg!(Reg::SELF), field).replace(fetch!(src, mode.takes(0))));
                    go!(1);
                }
                Op::GetStatic { dst, slot, program } => {
                    set!(dst, or_nil(vm.files.static_mut(program, slot)));
                    go!(1);
                }
                Op::TryGetStatic { dst, slot, program, to } => {
                    let value = vm.files.static_mut(program, slot);
                    if value.is_unset() {
                        go!(1);
                    }
                    set!(dst, value.clone());
                    go!(to.0);
                }
                Op::TryGetGlobal { dst, ref hint, ref name } => {
                    let mut tables = vm.row.iter().chain(&vm.globals);
                    match tables.find_map(|table| table.get_hinted(name, hint)) {
                        Some(value) if value.kind() != Kind::Function => set!(dst, value.clone()),
                        _ => go!(1),
                    }
                    go!(2);
                }

                Op::Add { dst, a, b, .. } => arithmetic!(dst, a, &reg!(b), add_ints, +),
                Op::Subtract { dst, a, b, .. } => arithmetic!(dst, a, &reg!(b), subtract_ints, -),
                Op::Multiply { dst, a, b, .. } => arithmetic!(dst, a, &reg!(b), multiply_ints, *),
                Op::Divide { dst, a, b, .. } => arithmetic!(dst, a, &reg!(b), divide_ints, /),
                Op::Modulo { dst, a, b, .. } => arithmetic!(dst, a, &reg!(b), modulo_ints),
                Op::AddConst { dst, a, ref b, .. } => arithmetic!(dst, a, b, add_ints, +),
                Op::SubtractConst { dst, a, ref b, .. } => arithmetic!(dst, a, b, subtract_ints, -),
                Op::MultiplyConst { dst, a, ref b, .. } => arithmetic!(dst, a, b, multiply_ints, *),
                Op::DivideConst { dst, a, ref b, .. } => arithmetic!(dst, a, b, divide_ints, /),
                Op::ModuloConst { dst, a, ref b, .. } => arithmetic!(dst, a, b, modulo_ints),
                Op::Unary { mode, dst, src, op: UnaryOp::Not } => {
                    let is_falsy = !reg!(src).is_truthy();
                    release!(src, mode.takes(0));
                    set!(dst, is_falsy.into());
                    go!(1);
                }

                Op::Jump { to } => go!(to.0),
                Op::Loop { to, steps } => repeat!(to, steps),
                Op::LoopIfLess { a, b, to, steps } => {
                    if reg!(a).are_small_ints(&reg!(b)) && reg!(a).is_less_int(&reg!(b)) {
                        repeat!(to, steps);
                    }
                    go!(1);
                }
                Op::LoopIfAtMost { a, b, to, steps } => {
                    if reg!(a).are_small_ints(&reg!(b)) && !reg!(b).is_less_int(&reg!(a)) {
                        repeat!(to, steps);
                    }
                    go!(1);
                }
                Op::LoopIfBelow { a, limit, to, steps } => {
                    if reg!(a).is_small_int() && reg!(a).small_int() < limit.into() {
                        repeat!(to, steps);
                    }
                    go!(1);
                }
                Op::LoopIfAbove { a, limit, to, steps } => {
                    if reg!(a).is_small_int() && reg!(a).small_int() > limit.into() {
                        repeat!(to, steps);
                    }
                    go!(1);
                }
                Op::JumpIfTruthy { mode, src, to } => {
                    let is_truthy = reg!(src).is_truthy();
                    release!(src, reg!(src).is_object() && mode.takes(0));
                    branch!(is_truthy, to);
                }
                Op::JumpIfFalsy { mode, src, to } => {
                    let is_truthy = reg!(src).is_truthy();
                    release!(src, reg!(src).is_object() && mode.takes(0));
                    branch!(!is_truthy, to);
                }
                Op::JumpIfNil { src, to } => branch!(reg!(src).is_nil(), to),
                Op::JumpIfGiven { src, to } => branch!(!reg!(src).is_unset(), to),
                Op::JumpIfLess { a, b, to, .. } => order!(&reg!(a), &reg!(b), to, if_less: true),
                Op::JumpIfAtMost { a, b, to, .. } => order!(&reg!(b), &reg!(a), to, if_less: false),
                Op::JumpIfLessConst { a, to, ref b, .. } => order!(&reg!(a), b, to, if_less: true),
                Op::JumpIfAtMostConst { a, to, ref b, .. } => order!(b, &reg!(a), to, if_less: false),
                Op::JumpIfGreaterConst { a, to, ref b, .. } => order!(b, &reg!(a), to, if_less: true),
                Op::JumpIfAtLeastConst { a, to, ref b, .. } => order!(&reg!(a), b, to, if_less: false),
                Op::JumpIfEqual { a, b, to, .. } => equality!(a, &reg!(b), to, if_equal: true),
                Op::JumpIfUnequal { a, b, to, .. } => equality!(a, &reg!(b), to, if_equal: false),
                Op::JumpIfEqualConst { a, to, ref b, .. } => equality!(a, b, to, if_equal: true),
                Op::JumpIfUnequalConst { a, to, ref b, .. } => equality!(a, b, to, if_equal: false),
                Op::TryJumpOnNil { mode, src, to } => {
                    let is_nil = reg!(src).is_nil();
                    if reg!(src).is_object() {
                        if matches!(reg!(src).kind(), Kind::Instance | Kind::Class | Kind::Namespace) {
                            go!(1);
                        }
                        release!(src, mode.takes(0));
                    }
                    if is_nil == mode.jumps_on() { go!(to.0) } else { go!(3) }
                }

                Op::MakeArray { dst, items } => outside!(vm.make_array(dst, items)),
                Op::MakeHash { dst, values, ref keys } => outside!(vm.make_hash(dst, values, keys)),
                Op::OwnText { mode, dst, src } => {
                    if reg!(src).cast::<Instance>().is_none() {
                        set!(dst, fetch!(src, mode.takes(0)));
                        go!(1);
                    }
                }
                Op::Interpolate { dst, parts, ref template } => outside!(vm.interpolate(dst, parts, template)),

                Op::GetIndex { mode, dst, a, b } => {
                    if let Some(item) = item_at(&reg!(a), &reg!(b)) {
                        let item = item.clone();
                        release!(a, mode.takes(0));
                        set!(dst, item);
                        go!(1);
                    }
                    outside!(vm.get_index(mode, dst, a, b));
                }
                Op::GetItem { mode, dst, src, index } => {
                    if let Some(item) = reg!(src).cast::<Array>().and_then(|items| items.get(index as usize)) {
                        let item = item.clone();
                        release!(src, mode.takes(0));
                        set!(dst, item);
                        go!(1);
                    }
                }
                Op::GetKey { mode, dst, src, ref hint, ref key } => {
                    if let Some(hash) = reg!(src).cast::<Hash>() {
                        let value = hash.get_hinted(key, hint).cloned().unwrap_or_default();
                        release!(src, mode.takes(0));
                        set!(dst, value);
                        go!(1);
                    }
                }
                Op::SetIndex { mode, target, key, src, ref place } => {
                    if reg!(target).owners() == 1
                        && place.is_none()
                        && !mode.takes(0)
                        && src != target
                        && item_at(&reg!(target), &reg!(key)).is_some()
                    {
                        let (index, item) = (reg!(key).small_int() as usize, fetch!(src, mode.takes(2)));
                        reg!(target).cast_mut::<Array>().unwrap_unchecked().set_unshared(index, item);
                        go!(1);
                    }
                    outside!(vm.set_index(mode, target, key, src, place.as_deref()));
                }
                Op::Append { mode, dst, target, src, ref place } => {
                    outside!(vm.append(mode, dst, target, src, place.as_deref()));
                }
                Op::TrySize { mode, dst, src } => {
                    let size = if let Some(array) = reg!(src).cast::<Array>() {
                        array.len()
                    } else if let Some(text) = reg!(src).cast::<Str>() {
                        text.char_count()
                    } else if let Some(hash) = reg!(src).cast::<Hash>() {
                        hash.len()
                    } else {
                        go!(1);
                    };
                    release!(src, mode.takes(0));
                    set!(dst, size.into());
                    go!(2);
                }

                Op::Call1 { mode, dst, a, callee } => call!(pc.offset(callee.0 as isize), dst, |params| {
                    params.write(fetch!(a, mode.takes(0)));
                }),
                Op::Call2 { mode, dst, a, b, callee } => call!(pc.offset(callee.0 as isize), dst, |params| {
                    params.write(fetch!(a, mode.takes(0)));
                    params.add(1).write(fetch!(b, mode.takes(1)));
                }),
                Op::Call3 { mode, dst, a, b, c, callee } => call!(pc.offset(callee.0 as isize), dst, |params| {
                    params.write(fetch!(a, mode.takes(0)));
                    params.add(1).write(fetch!(b, mode.takes(1)));
                    params.add(2).write(fetch!(c, mode.takes(2)));
                }),
                Op::Call { dst, args, callee } => call!(pc.offset(callee.0 as isize), dst, |params| {
                    move_values(fp.add(args.first.index()), params, args.count);
                }),
                Op::Send { mode, dst, receiver, args, ref site } => {
                    if let Some(instance) = reg!(receiver).cast::<Instance>() {
                        match *site.cache.as_ptr() {
                            Cached::Method { class_id, entry } if class_id == instance.class_id() => {
                                call!(entry.as_ptr(), dst, |params| {
                                    params.write(fetch!(receiver, mode.takes(0)));
                                    move_values(fp.add(args.index()), params.add(1), site.shape.count);
                                });
                            }
                            Cached::Getter { class_id, field, certain } if class_id == instance.class_id() => {
                                let value = or_nil(&*field!(instance.as_value(), field));
                                if certain.contains(value.kind()) {
                                    release!(receiver, mode.takes(0));
                                    deliver!(dst, value);
                                    go!(1);
                                }
                            }
                            Cached::Setter { class_id, field, certain }
                                if class_id == instance.class_id() && certain.contains(reg!(args).kind()) =>
                            {
                                drop(field!(instance.as_value(), field).replace(reg!(args).take()));
                                release!(receiver, mode.takes(0));
                                go!(1);
                            }
                            _ => {}
                        }
                    }
                    outside!(vm.send(mode, dst, receiver, args, site));
                }
                Op::Return { src, live } => {
                    let value = reg!(src).take();
                    clear!(0..live.into());
                    let frame = vm.stack.frame_top.sub(1);
                    (vm.stack.top, vm.stack.frame_top) = (fp, frame);
                    let sink = (*frame).sink;
                    (pc, fp) = ((*frame).pc, (*frame).fp);
                    if let Some(dst) = sink.register() {
                        set!(dst, value);
                    } else if sink != Sink::NOWHERE {
                        (vm.stack.pc, vm.stack.fp) = (pc, fp);
                        vm.deliver(sink, value)?;
                        if vm.progress.is_some() {
                            return Ok(());
                        }
                        (pc, fp) = (vm.stack.pc, vm.stack.fp);
                    }
                    continue;
                }
                Op::CheckType { src, certain, .. } => {
                    let passes = certain.contains(reg!(src).kind());
                    if passes {
                        go!(1);
                    }
                }

                Op::Block { to, .. } => go!(to.0),
                Op::EndBlock { mode, src, locals } => outside!(vm.end_block(mode, src, locals)),
                Op::Yield { mode, dst, block, args, under_handler } => {
                    outside!(vm.yield_to_block(mode, dst, block, args, under_handler));
                }
                Op::TryWalk { mode, state } => outside!(vm.start_walk(mode.walk(), state)),
                Op::TryEachNext { mode, state, src, steps, locals, to } => {
                    if !reg!(state.cursor()).is_small_int() {
                        go!(1);
                    }
                    release!(src, mode.takes(0));
                    clear!(locals.indices().skip(1));
                    if next_item!(state, locals.first) {
                        if mode.walk() == Walk::EachWithIndex {
                            set!(locals.first.plus(1), Value::small(reg!(state.cursor()).small_int() - 1));
                        }
                        repeat!(to, steps);
                    }
                    set!(locals.first, Value::NIL);
                    go!(2);
                }
                Op::TryGatherNext { mode, state, src, steps, locals, to } => {
                    if !reg!(state.cursor()).is_small_int() {
                        go!(1);
                    }
                    (vm.stack.pc, vm.stack.fp) = (pc.add(1), fp);
                    vm.gather(mode.walk(), state, fetch!(src, mode.takes(0)))?;
                    clear!(locals.indices().skip(1));
                    if next_item!(state, locals.first) {
                        repeat!(to, steps);
                    }
                    set!(locals.first, Value::NIL);
                    set!(state.source(), reg!(state.gathered()).take());
                    go!(2);
                }
                Op::ForNext { state, dst, to, steps } => {
                    if reg!(state.end()).is_small_int() {
                        if next_item!(state, dst) {
                            repeat!(to, steps);
                        }
                        go!(1);
                    }
                }
                _ => {}
            }
            outside!(vm.execute(op));
        }
    }
    (vm.stack.pc, vm.stack.fp) = (pc, fp);
    vm.progress = Some(Progress::Paused);
    Ok(())
}

#[inline(always)]
fn or_nil(slot: &Value) -> Value {
    if slot.is_unset() { Value::NIL } else { slot.clone() }
}

/// The item, if this is an array and an index within it that counts from the start.
#[inline(always)]
fn item_at<'a>(array: &'a Value, index: &Value) -> Option<&'a Value> {
    let items = array.cast::<Array>().filter(|_| index.is_small_int())?;
    ((index.small_int() as u64) < items.len() as u64).then(|| &items[index.small_int() as usize])
}

/// The writes are volatile so that these few words do not become a call of `memory.fill`.
#[inline(always)]
unsafe fn set_to_nil(mut from: *mut Value, end: *mut Value) {
    while from < end {
        // SAFETY: the caller's registers hold no object.
        unsafe {
            from.write_volatile(Value::NIL);
            from = from.add(1);
        }
    }
}

#[inline(always)]
unsafe fn move_values(from: *mut Value, to: *mut Value, count: u16) {
    for at in 0..usize::from(count) {
        // SAFETY: both are rows of that many registers, and those at `to` hold no object.
        unsafe {
            to.add(at).write_volatile(from.add(at).read());
            from.add(at).write_volatile(Value::NIL);
        }
    }
}
