//! The dispatch loop. Each arm holds an instruction's common case only, and leaves the rest to `execute`.
//!
//! An arm calls nothing but through `outside!` and `Cursor::discard`; `cursor` says why.

#![allow(unsafe_code)]

use std::mem::ManuallyDrop;

use super::cursor::{Cursor, header};
use super::glance::{char_at, compare, entry_at, item_at};
use super::stack::Frame;
use super::{Progress, Vm};
use crate::bytecode::*;
use crate::quota;
use crate::syntax::ast::UnaryOp;
use crate::value::*;

/// Runs until there is progress to report, or an error to raise.
pub(super) fn run(vm: &mut Vm) -> Result<()> {
    let mut at = Cursor::new(vm);
    // SAFETY: the code has been verified, and the compiler keeps objects out of dead registers (see `stack`).
    unsafe {
        'run: loop {
            let op: &'static Op = &*at.pc;

            macro_rules! go {
                ($distance:expr) => {{
                    at.pc = at.pc.offset($distance as isize);
                    continue 'run;
                }};
            }
            // The volatile read keeps this a branch, which the processor predicts. A `select` would make it wait.
            macro_rules! branch {
                ($taken:expr, $to:expr $(, $otherwise:literal)?) => {
                    if $taken { go!(std::ptr::from_ref::<Jump>($to).read_volatile().0) } else { go!(1 $(* $otherwise)?) }
                };
            }
            // Ends an arm that has moved into code that costs `steps`.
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
                    at.pc = at.pc.offset($to.0 as isize);
                    pay!($steps.into())
                }};
            }
            macro_rules! loop_if {
                ($a:expr, $relation:tt, $b:expr, $to:expr, $steps:expr) => {{
                    if $a.tagged() $relation $b.tagged() {
                        if afresh($a).are_small_ints($b) {
                            repeat!($to, $steps);
                        }
                    }
                    go!(1)
                }};
            }
            // Hands over to a method of the VM, which works through `vm.stack`.
            macro_rules! outside {
                ($method:ident($($argument:expr),*) $(, $ahead:literal)?) => {{
                    at.park(1 $(* $ahead)?);
                    at.vm.$method($($argument),*)?;
                    if at.vm.progress.is_some() {
                        return Ok(());
                    }
                    at.unpark();
                    continue 'run;
                }};
            }
            // Ends an arm that has read `$value` out of its first operand.
            macro_rules! give {
                ($value:expr, $dst:expr, $src:expr, $mode:expr, $distance:literal) => {{
                    let value = $value;
                    at.release($src, $mode.takes(0));
                    at.set($dst, value);
                    go!($distance)
                }};
            }
            macro_rules! arithmetic {
                ($dst:expr, $a:expr, $b:expr, $ints:ident $(, $operator:tt)?) => {{
                    let (a, b): (&Value, &Value) = (at.get($a), $b);
                    if a.are_small_ints(b) {
                        if at.try_set($dst, a.$ints(b)) {
                            go!(1);
                        }
                    } $(else {
                        let result = if a.are_small_floats(b) {
                            a.small_float() $operator b.small_float()
                        } else {
                            std::hint::cold_path();
                            let (a, b) = (afresh(a), afresh(b));
                            if !(a.is_exact_float() && b.is_exact_float()) { outside!(reckon(op)); } a.exact_float() $operator b.exact_float()
                        };
                        if at.try_set($dst, Value::try_small_float(result)) {
                            go!(1);
                        }
                    })?
                }};
            }
            macro_rules! order {
                ($a:expr, $b:expr, $to:expr, if_less: $outcome:literal) => {
                    if $a.are_small_ints($b) {
                        branch!($a.is_less_int($b) == $outcome, $to);
                    } else if let Some(is_less) = afresh($a).is_plainly_less(&afresh($b)) {
                        branch!(is_less == $outcome, $to);
                    }
                };
            }

            macro_rules! equality {
                ($mode:expr, $a:expr, $b:expr, $to:expr, if_equal: $outcome:literal) => {{
                    let (a, b): (&Value, &Value) = (at.get($a), $b);
                    if a.are_small_ints(b) || (a.is_atom() && b.is_atom()) {
                        branch!(a.is(b) == $outcome, $to);
                    }
                    if let (Some(a), Some(b)) = (afresh(a).get::<EnumMember>(), afresh(b).get::<EnumMember>())
                        && !($mode.takes(0) || $mode.takes(1))
                    {
                        branch!(a.same_as(b) == $outcome, $to);
                    }
                    outside!(jump_on_equality(op));
                }};
            }
            // Enters a function. `$pass` moves the arguments to `$params`.
            macro_rules! call {
                ($entry:expr, $sink:expr, |$params:ident| $pass:expr) => {{
                    let entry: *const Op = $entry;
                    let Some($params) = at.room_for(entry) else { outside!(make_room_and_retry(header(entry).2)) };
                    $pass;
                    pay!(at.enter(entry, $sink))
                }};
            }

            match *op {
                Op::Move { mode, dst, src } => {
                    let value = at.fetch(src, mode.takes(0));
                    at.set(dst, value);
                    go!(1);
                }
                Op::Lend { dst, src } => {
                    let value = at.fetch(src, !at.vm.yielded_under_handler);
                    at.set(dst, value);
                    go!(1);
                }
                Op::Load { dst, ref value } => {
                    at.set(dst, value.clone());
                    go!(1);
                }
                Op::Clear { regs } => {
                    at.clear(regs.first, regs.count);
                    go!(1);
                }
                Op::GetField { dst, field } => {
                    at.set(dst, or_nil(&*at.own_field(field)));
                    go!(1);
                }
                Op::SetField { mode, src, field } => {
                    let value = at.fetch(src, mode.takes(0));
                    at.discard(at.own_field(field).replace(value));
                    go!(1);
                }
                Op::GetStatic { dst, slot, program } => {
                    if let Some(value) = at.vm.files.recent_static(program, slot) {
                        let value = or_nil(value);
                        at.set(dst, value);
                        go!(1);
                    }
                }
                Op::TryGetStatic { dst, slot, program, to } => {
                    if let Some(value) = at.vm.files.recent_static(program, slot)
                        && !value.is_unset()
                    {
                        let value = value.clone();
                        at.set(dst, value);
                        go!(to.0);
                    }
                }
                Op::SetStatic { mode, src, slot, program } => {
                    if let Some(content) = at.vm.files.recent_static(program, slot) {
                        let content = std::ptr::from_mut(content);
                        let value = at.fetch(src, mode.takes(0));
                        at.discard(content.replace(value));
                        go!(1);
                    }
                }
                Op::TryGetGlobal { dst, ref hint, ref name } => outside!(try_get_global(dst, hint, name)),

                Op::Add { dst, a, b, .. } => arithmetic!(dst, a, at.get(b), add_ints, +),
                Op::Subtract { dst, a, b, .. } => arithmetic!(dst, a, at.get(b), subtract_ints, -),
                Op::Multiply { dst, a, b, .. } => arithmetic!(dst, a, at.get(b), multiply_ints, *),
                Op::MultiplyAdd { dst, a, b, sum, term, signs, .. } => {
                    let (x, y, term) = (afresh(at.get(a)), afresh(at.get(b)), at.get(term));
                    if x.are_small_floats(&y) {
                        if term.is_small_float() {
                            let (product, term) = (x.small_float() * y.small_float(), term.small_float());
                            let total = if signs == Signs::Both {
                                product + term
                            } else if signs == Signs::MinusTerm {
                                product - term
                            } else {
                                term - product
                            };
                            if at.try_set(sum, Value::try_small_float(total)) {
                                go!(2);
                            }
                        }
                    } else if signs == Signs::Both
                        && x.are_small_ints(&y)
                        && term.is_small_int()
                        && let Some(product) = x.multiply_ints(&y).map(ManuallyDrop::new)
                        && at.try_set(sum, product.add_ints(term))
                    {
                        go!(2);
                    }
                    arithmetic!(dst, a, at.get(b), multiply_ints, *)
                }
                Op::Divide { dst, a, b, .. } => arithmetic!(dst, a, at.get(b), divide_ints, /),
                Op::Modulo { dst, a, b, .. } => arithmetic!(dst, a, at.get(b), modulo_ints),
                Op::AddConst { dst, a, ref b, .. } => arithmetic!(dst, a, b, add_ints, +),
                Op::Increment { a, step, .. } => {
                    if at.get(a).is_small_int()
                        && let Some(sum) = at.get(a).stepped_up(step)
                    {
                        at.slot(a).write(sum);
                        at.pc = at.pc.add(1);
                        if let Op::LoopIfLess { a, b, to, steps } = *at.pc {
                            loop_if!(at.get(a), <, at.get(b), to, steps);
                        }
                        continue;
                    }
                }
                Op::SubtractConst { dst, a, ref b, .. } => arithmetic!(dst, a, b, subtract_ints, -),
                Op::MultiplyConst { dst, a, ref b, .. } => arithmetic!(dst, a, b, multiply_ints, *),
                Op::DivideConst { dst, a, ref b, .. } => arithmetic!(dst, a, b, divide_ints, /),
                Op::ModuloConst { dst, a, ref b, .. } => arithmetic!(dst, a, b, modulo_ints),
                Op::Binary { mode, dst, a, b, op } => {
                    let operands = (at.get(a), at.get(b));
                    if let Some(truth) = at.aside(|| compare(op, operands.0, operands.1)) {
                        at.release(b, mode.takes(1));
                        give!(truth.into(), dst, a, mode, 1);
                    }
                    outside!(execute_current());
                }
                Op::Unary { dst, src, op: UnaryOp::Minus, .. } => {
                    if at.try_set(dst, at.get(src).negate_small()) {
                        go!(1);
                    }
                }
                Op::Unary { mode, dst, src, op: UnaryOp::Not } => {
                    give!((!at.get(src).is_truthy()).into(), dst, src, mode, 1)
                }

                Op::Jump { to } => go!(to.0),
                Op::Loop { to, steps } => repeat!(to, steps),
                Op::LoopIfLess { a, b, to, steps } => loop_if!(at.get(a), <, at.get(b), to, steps),
                Op::LoopIfAtMost { a, b, to, steps } => loop_if!(at.get(a), <=, at.get(b), to, steps),
                Op::LoopIfBelow { a, limit, to, steps } => {
                    loop_if!(at.get(a), <, &Value::small(limit.into()), to, steps)
                }
                Op::LoopIfAbove { a, limit, to, steps } => {
                    loop_if!(at.get(a), >, &Value::small(limit.into()), to, steps)
                }
                Op::JumpIfTruthy { mode, src, ref to } => {
                    let is_truthy = at.get(src).is_truthy();
                    at.release(src, mode.takes(0));
                    branch!(is_truthy, to);
                }
                Op::JumpIfFalsy { mode, src, ref to } => {
                    let is_truthy = at.get(src).is_truthy();
                    at.release(src, mode.takes(0));
                    branch!(!is_truthy, to);
                }
                Op::JumpIfNil { src, ref to } => branch!(at.get(src).is_nil(), to),
                Op::JumpIfGiven { src, ref to } => branch!(!at.get(src).is_unset(), to),
                Op::JumpIfLess { a, b, ref to, .. } => order!(at.get(a), at.get(b), to, if_less: true),
                Op::JumpIfAtMost { a, b, ref to, .. } => order!(at.get(b), at.get(a), to, if_less: false),
                Op::JumpIfLessConst { a, ref to, ref b, .. } => order!(at.get(a), b, to, if_less: true),
                Op::JumpIfAtMostConst { a, ref to, ref b, .. } => order!(b, at.get(a), to, if_less: false),
                Op::JumpIfGreaterConst { a, ref to, ref b, .. } => order!(b, at.get(a), to, if_less: true),
                Op::JumpIfAtLeastConst { a, ref to, ref b, .. } => order!(at.get(a), b, to, if_less: false),
                Op::JumpIfEqual { mode, a, b, ref to } => equality!(mode, a, at.get(b), to, if_equal: true),
                Op::JumpIfUnequal { mode, a, b, ref to } => equality!(mode, a, at.get(b), to, if_equal: false),
                Op::JumpIfEqualConst { mode, a, ref to, ref b } => equality!(mode, a, b, to, if_equal: true),
                Op::JumpIfUnequalConst { mode, a, ref to, ref b } => equality!(mode, a, b, to, if_equal: false),
                Op::TryJumpOnRemainder { mode, a, divisor, remainder, ref to } => {
                    let dividend = at.get(a).small_int();
                    if at.get(a).is_small_int() && dividend >> 32 == 0 && divisor != 0 {
                        branch!((dividend as u32 % divisor == remainder) == mode.jumps_on(), to, 3);
                    }
                    go!(1);
                }
                Op::TryJumpOnNil { mode, src, ref to } => {
                    let is_nil = at.get(src).is_nil();
                    if at.get(src).is_object() {
                        let may_define_it = match at.get(src).cast::<Instance>() {
                            Some(instance) => instance.class().defines_nil_test,
                            None => matches!(at.get(src).kind(), Kind::Class | Kind::Namespace),
                        };
                        if may_define_it {
                            go!(1);
                        }
                        at.release(src, mode.takes(0));
                    }
                    branch!(is_nil == mode.jumps_on(), to, 3);
                }

                Op::MakeArray { dst, items } => outside!(make_array(dst, items)),
                Op::MakeHash { dst, values, ref keys } => outside!(make_hash(dst, values, keys)),
                Op::OwnText { mode, dst, src } => {
                    if at.get(src).cast::<Instance>().is_none() {
                        let value = at.fetch(src, mode.takes(0));
                        at.set(dst, value);
                        go!(1);
                    }
                }
                Op::Interpolate { dst, parts, ref template } => outside!(interpolate(dst, parts, template)),
                Op::Unpack { mode, src, into, rest: u16::MAX } => {
                    if at.get(src).cast::<Array>().is_some() {
                        let items = at.fetch(src, mode.takes(0));
                        at.spread(items.cast::<Array>().unwrap_unchecked(), into);
                        at.discard(items);
                        go!(1);
                    }
                }

                Op::GetIndex { mode, dst, a, b } => {
                    if let Some(item) = item_at(at.get(a), at.get(b)) {
                        give!(item.clone(), dst, a, mode, 1);
                    } else if let Some(char) = char_at(at.get(a), at.get(b)) {
                        give!(char.into(), dst, a, mode, 1);
                    } else if let Some((hash, slot)) = entry_at(at.get(a), at.get(b)) {
                        let value = hash.slots().get_unchecked(slot).clone();
                        at.release(b, mode.takes(1));
                        give!(value, dst, a, mode, 1);
                    }
                    outside!(get_index(mode, dst, a, b));
                }
                Op::GetItem { mode, dst, src, index } => {
                    if let Some(items) = at.get(src).cast::<Array>()
                        && (index as usize) < items.len()
                    {
                        give!(items[index as usize].clone(), dst, src, mode, 1);
                    }
                }
                Op::GetKey { mode, dst, src, ref hint, ref key } => {
                    if let Some(hash) = at.get(src).cast::<Hash>() {
                        let Some(value) = hash.at_hint(key, hint) else { outside!(get_key(mode, dst, src, hint, key)) };
                        give!(value.clone(), dst, src, mode, 1);
                    }
                }
                Op::SetIndex { mode, target, key, src, ref place } => {
                    if let Some(content) = at.writable(mode, target, place.as_deref(), src) {
                        if item_at(&*content, at.get(key)).is_some() {
                            let (index, item) = (at.get(key).small_int() as usize, at.fetch(src, mode.takes(2)));
                            at.release(target, mode.takes(0));
                            at.discard((*content.cast::<Array>()).replace_unshared(index, item));
                            go!(1);
                        } else if let Some((_, slot)) = entry_at(&*content, at.get(key)) {
                            let value = at.fetch(src, mode.takes(2));
                            at.release(target, mode.takes(0));
                            at.discard(std::mem::replace((*content.cast::<Hash>()).unshared_slot(slot), value));
                            at.release(key, mode.takes(1));
                            go!(1);
                        }
                    }
                    outside!(set_index(mode, target, key, src, place.as_deref()));
                }
                Op::SetKey { mode, target, src, ref hint, ref key } => outside!(set_key(mode, target, src, hint, key)),
                Op::Append { mode, dst, target, src, ref place } => {
                    if place.is_none()
                        && dst == Sink::NOWHERE
                        && !mode.takes(0)
                        && src != target
                        && let Some(items) = (*at.slot(target)).cast_mut::<Array>()
                        && items.has_room()
                    {
                        items.push_unchecked(at.fetch(src, mode.takes(1)));
                        go!(1);
                    }
                    outside!(append(mode, dst, target, src, place.as_deref()));
                }
                Op::TrySize { mode, dst, src, only_if_empty } => {
                    let size = if let Some(array) = at.get(src).cast::<Array>() {
                        array.len()
                    } else if let Some(hash) = at.get(src).cast::<Hash>() {
                        hash.len()
                    } else if let Some(text) = at.get(src).cast::<Str>() {
                        if !only_if_empty && text.as_known_ascii().is_none() {
                            outside!(count_chars(mode, dst, src));
                        }
                        text.len()
                    } else {
                        go!(1);
                    };
                    give!(if only_if_empty { (size == 0).into() } else { size.into() }, dst, src, mode, 2);
                }
                Op::TryExtreme { dst, items, wants_least } => {
                    let mut best = at.get(items.first);
                    for position in 0..items.count {
                        let item = at.get(items.first.plus(position));
                        if !item.is_small_int() {
                            go!(1);
                        }
                        best = if item.is_less_int(best) == wants_least { item } else { best };
                    }
                    at.set(dst, Value::small(best.small_int()));
                    go!(3);
                }

                Op::Call1 { mode, dst, a, callee } => call!(at.pc.offset(callee.0 as isize), dst, |params| {
                    params.write(at.fetch(a, mode.takes(0)));
                }),
                Op::Call2 { mode, dst, a, b, callee } => call!(at.pc.offset(callee.0 as isize), dst, |params| {
                    params.write(at.fetch(a, mode.takes(0)));
                    params.add(1).write(at.fetch(b, mode.takes(1)));
                }),
                Op::Call3 { mode, dst, a, b, c, callee } => call!(at.pc.offset(callee.0 as isize), dst, |params| {
                    params.write(at.fetch(a, mode.takes(0)));
                    params.add(1).write(at.fetch(b, mode.takes(1)));
                    params.add(2).write(at.fetch(c, mode.takes(2)));
                }),
                Op::Call { dst, args, callee } => call!(at.pc.offset(callee.0 as isize), dst, |params| {
                    at.move_row(args.first, args.count, params);
                }),
                Op::Send { mode, dst, receiver, args, ref site } => {
                    let instance = at.get(receiver).cast::<Instance>();
                    match (*site.cache.as_ptr(), instance) {
                        (Cached::Method { class_id, entry }, Some(instance)) if class_id == instance.class_id() => {
                            call!(entry.as_ptr(), dst, |params| {
                                params.write(at.fetch(receiver, mode.takes(0)));
                                at.move_row(args, site.shape.count, params.add(1));
                            });
                        }
                        (Cached::Getter { class_id, field, certain }, Some(instance))
                            if class_id == instance.class_id() =>
                        {
                            let content = &*instance.slot(field.0 as usize);
                            if certain.contains(content.kind()) {
                                let value = or_nil(content);
                                at.release(receiver, mode.takes(0));
                                at.deliver(dst, value);
                                go!(1);
                            }
                        }
                        (Cached::Setter { class_id, field, certain }, Some(instance))
                            if class_id == instance.class_id() && certain.contains(at.get(args).kind()) =>
                        {
                            at.discard(instance.slot(field.0 as usize).replace((*at.slot(args)).take()));
                            at.release(receiver, mode.takes(0));
                            go!(1);
                        }
                        (Cached::Padded { class_id, entry, block }, _)
                            if class_id == instance.map_or(0, Instance::class_id) =>
                        {
                            outside!(call_padded(op, entry.as_ref(), block));
                        }
                        (Cached::Entry { hint }, _) => {
                            if let Some(hash) = at.get(receiver).cast::<Hash>()
                                && let Some(entry) = hash.at_hint(&site.name, &hint.into())
                            {
                                let value = entry.clone();
                                at.release(receiver, mode.takes(0));
                                at.deliver(dst, value);
                                go!(1);
                            }
                        }
                        (Cached::PlainBuiltin { kinds, member, is_fetch }, _)
                            if kinds.contains(at.get(receiver).kind()) =>
                        {
                            if is_fetch && let Some((hash, slot)) = entry_at(at.get(receiver), at.get(args)) {
                                let value = hash.slots().get_unchecked(slot).clone();
                                at.clear(args, site.shape.count);
                                at.release(receiver, mode.takes(0));
                                at.deliver(dst, value);
                                go!(1);
                            }
                            outside!(call_plain_builtin(
                                member,
                                mode,
                                dst,
                                receiver,
                                Regs { first: args, count: site.shape.count }
                            ));
                        }
                        _ => {}
                    }
                    outside!(send(mode, dst, receiver, args, site));
                }
                Op::Return { src, live } => {
                    let value = (*at.slot(src)).take();
                    at.clear(Reg(0), live);
                    at.vm.stack.top = at.fp;
                    let sink = at.pop_frame();
                    if !sink.is_plain() {
                        outside!(deliver(sink, value), 0);
                    }
                    at.deliver(sink, value);
                    continue;
                }
                Op::CheckType { src, certain, ref check } => {
                    let passes = certain.contains(at.get(src).kind()) || check.is_plainly_met_by(at.get(src));
                    if passes {
                        go!(1);
                    }
                }

                Op::Block { to, .. } => go!(to.0),
                Op::EndBlock { mode, src, locals } => {
                    let value = at.fetch(src, mode.takes(0));
                    at.clear(locals.first, locals.count);
                    if (*at.vm.stack.frame_top.sub(1)).is_task {
                        outside!(resume_task(value));
                    }
                    at.vm.stack.frame_limit = at.vm.stack.frame_limit.sub(1);
                    let sink = at.pop_frame();
                    at.deliver(sink, value);
                    continue;
                }
                Op::Yield { mode, dst, block, args, under_handler } => {
                    if at.get(block).is_small_int()
                        && let Some(call) = at.vm.stack.frames().get(at.get(block).small_int() as usize)
                        && let &Frame { pc, fp, .. } = call
                        && let Op::Block { params, steps, .. } = *pc
                        && params.count == args.count
                        && at.vm.stack.frame_limit < at.vm.stack.frames_end()
                    {
                        at.vm.yielded_under_handler |= under_handler;
                        for position in 0..args.count {
                            let argument = at.fetch(args.first.plus(position), mode.takes(0));
                            at.discard(fp.add(params.first.plus(position).index()).replace(argument));
                        }
                        let stack = &mut at.vm.stack;
                        stack.frame_top.write(Frame { pc: at.pc.add(1), fp: at.fp, sink: dst, is_task: false });
                        (stack.frame_top, stack.frame_limit) = (stack.frame_top.add(1), stack.frame_limit.add(1));
                        (at.pc, at.fp) = (pc.add(1), fp);
                        pay!(steps);
                    }
                    outside!(yield_to_block(mode, dst, block, args, under_handler));
                }
                Op::TryWalk { mode, state } => outside!(start_walk(mode.walk(), state)),
                Op::SpreadItem { state, params } => {
                    if at.get(state.cursor()).is_small_int() && at.get(params.first).cast::<Array>().is_some() {
                        let item = (*at.slot(params.first)).take();
                        at.spread(item.cast::<Array>().unwrap_unchecked(), params);
                        at.discard(item);
                    }
                    go!(1);
                }
                Op::TryEachNext { mode, state, src, steps, locals, to } => {
                    if !at.get(state.cursor()).are_small_ints(at.get(state.end())) {
                        if at.get(state.cursor()).is_small_int() {
                            outside!(continue_walk(op));
                        }
                        go!(1);
                    }
                    at.release(src, mode.takes(0));
                    at.clear(locals.first.plus(1), locals.count - 1);
                    if at.next_item(state, locals.first) {
                        if mode.is_walking(Walk::EachWithIndex) {
                            at.slot(locals.first.plus(1)).write(Value::small(at.get(state.cursor()).small_int() - 1));
                        }
                        repeat!(to, steps);
                    }
                    at.set(locals.first, Value::NIL);
                    go!(2);
                }
                Op::TryGatherNext { mode, state, src, steps, locals, to } => {
                    if !at.get(state.cursor()).is_small_int() {
                        go!(1);
                    }
                    let (result, gathered) = (at.get(src), at.slot(state.gathered()));
                    let is_mapping = mode.is_walking(Walk::Map);
                    if mode.is_walking(Walk::Sum) {
                        if !((*gathered).are_small_ints(result)
                            && at.try_set(state.gathered(), (*gathered).add_ints(result)))
                        {
                            at.park(1);
                            at.vm.add_to_sum(mode, state, src)?;
                            at.unpark();
                            at.pc = at.pc.sub(1);
                        }
                    } else if is_mapping || result.is_truthy() == mode.is_walking(Walk::Select) {
                        let gathered = &mut *gathered.cast::<Array>();
                        if !gathered.has_room() {
                            outside!(grow_gathered_and_retry(state));
                        }
                        let position = at.get(state.cursor()).small_int() - 1;
                        gathered.push_unchecked(match at.get(state.source()).cast::<Array>() {
                            _ if is_mapping => result.clone(),
                            Some(items) => items.get_unchecked(position as usize).clone(),
                            None => Value::small(position),
                        });
                    }
                    at.release(src, mode.takes(0));
                    at.clear(locals.first.plus(1), locals.count - 1);
                    if at.next_item(state, locals.first) {
                        repeat!(to, steps);
                    }
                    at.set(locals.first, Value::NIL);
                    at.set(state.source(), (*at.slot(state.gathered())).take());
                    go!(2);
                }
                Op::ForNext { state, dst, to, steps } if at.get(state.end()).is_small_int() => {
                    if at.next_item(state, dst) {
                        repeat!(to, steps);
                    }
                    go!(1);
                }
                _ => {}
            }
            outside!(execute(op));
        }
        at.park(0);
    }
    vm.progress = Some(Progress::Paused);
    Ok(())
}

/// Reads a word again, so that the work of a rare case is not hoisted into the common one.
#[inline(always)]
fn afresh(value: &Value) -> ManuallyDrop<Value> {
    // SAFETY: the copy is never dropped.
    ManuallyDrop::new(unsafe { std::ptr::from_ref(value).read_volatile() })
}

#[inline(always)]
fn or_nil(slot: &Value) -> Value {
    if slot.is_unset() { Value::NIL } else { slot.clone() }
}
