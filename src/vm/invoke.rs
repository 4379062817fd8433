//! Calls whose callee is decided as they run.

use std::cell::Cell;
use std::ptr::NonNull;

use super::Vm;
use super::arguments::Arguments;
use super::lookup::{Access, Code, Target};
use crate::bytecode::*;
use crate::compile::walk::is_constant_name;
use crate::library::typing::{Origin, TypeNames};
use crate::library::{self, Described, FromValue, Key, Member, universal};
use crate::value::*;
use crate::{error, fail, quota};

/// Names this long are charged for each time that they are looked up, so a site must not remember them.
const LONGEST_CACHED_NAME: usize = 63;

impl Vm {
    #[inline(never)]
    pub(super) fn send(&mut self, mode: Mode, dst: Sink, receiver: Reg, first: Reg, site: &'static Site) -> Result<()> {
        self.recall(receiver, site.place.as_ref());
        let member = match (site.callee, site.cache.get()) {
            (Callee::Builtin(member), _) => member,
            (_, Cached::Builtin { kind, member }) if kind == self.stack[receiver].kind() => member,
            (_, Cached::Entry { hint }) if let Some(entry) = entry_of(&self.stack[receiver], site, hint) => {
                self.release(receiver, mode);
                return self.deliver(dst, entry);
            }
            _ => return self.look_up_and_send(mode, dst, receiver, first, site),
        };
        let args = Arguments::of_site(&mut self.stack, first, site.shape);
        self.call_builtin_in(member, mode, receiver, site.place.as_ref(), args, dst)
    }

    #[inline(never)]
    pub(super) fn call_plain_builtin(
        &mut self,
        member: &'static Member,
        mode: Mode,
        dst: Sink,
        receiver: Reg,
        args: Regs,
    ) -> Result<()> {
        let (value, positional) = self.stack.receiver_and_row(receiver, args);
        let arguments =
            &library::Arguments { member, cx: &self.cx, positional: &*positional, keywords: None, block: None };
        let result = (member.body)(value, arguments)?;
        for argument in positional {
            argument.take().discard();
        }
        self.release(receiver, mode);
        self.complete(result, dst, None)
    }

    #[inline(never)]
    pub(super) fn call_padded(&mut self, send: &Op, entry: &'static Op, block: Option<Reg>) -> Result<()> {
        let (&Op::Send { mode, dst, receiver, args, ref site }, &Op::Enter { params, .. }) = (send, entry) else {
            unreachable!("a site leads to a function")
        };
        let (frame, first) = (self.stack.frames().len(), self.stack.base() + args.index());
        let instance = self.stack.fetch(receiver, mode.takes(0));
        let steps = self.stack.push_call(entry, dst)?;
        let first_param = u16::from(instance.cast::<Instance>().is_some());
        if first_param > 0 {
            self.stack[Reg::SELF].assign(instance);
        }
        for position in 0..params - first_param {
            let is_given = position < site.shape.count;
            let value =
                if is_given { self.stack.all_mut()[first + usize::from(position)].take() } else { Value::UNSET };
            self.stack[Reg(first_param + position)].assign(value);
        }
        if let Some(block) = block {
            self.stack[block].assign(frame.into());
        }
        self.pay(steps);
        Ok(())
    }

    /// Calls a builtin on a receiver that stays in its register, or in its place, so that a write reaches it.
    #[inline(always)]
    fn call_builtin_in(
        &mut self,
        member: &'static Member,
        mode: Mode,
        receiver: Reg,
        place: Option<&'static Place>,
        args: Arguments,
        dst: Sink,
    ) -> Result<()> {
        let place = place.filter(|_| member.mutates);
        let result = self.write_with(receiver, place, |receiver, vm| vm.apply(member, receiver, &args))?;
        args.release(&mut self.stack);
        self.release(receiver, mode);
        self.complete(result, dst, place)
    }

    #[inline(always)]
    fn apply(&self, member: &'static Member, receiver: &mut Value, args: &Arguments) -> Result<Value> {
        member.call(&self.cx, receiver, args.positional(&self.stack), args.keywords.as_ref(), self.block_of(args))
    }

    #[inline(always)]
    fn block_of(&self, args: &Arguments) -> Option<library::Block> {
        match args.block.then(|| self.stack.next())? {
            Op::Block { params, .. } => Some(library::Block { arity: params.count }),
            _ => None,
        }
    }

    #[inline(never)]
    fn look_up_and_send(
        &mut self,
        mode: Mode,
        dst: Sink,
        register: Reg,
        first: Reg,
        site: &'static Site,
    ) -> Result<()> {
        let mut args = Arguments::of_site(&mut self.stack, first, site.shape);
        let receiver = self.stack[register].clone();
        let mut target = match site.callee {
            Callee::Member => self.member_of(&receiver, &site.name, Access::Explicit, &args)?,
            Callee::Scoped => self.scoped(&receiver, &site.name)?,
            Callee::Name => self.bare_name(&receiver, &site.name)?,
            Callee::Assign => match self.setter_of(&receiver, &site.name)? {
                Some(setter) => setter,
                None => {
                    drop(receiver);
                    let value = args.shift(&mut self.stack).unwrap_or_default();
                    return self.assign_member(mode, register, site, value);
                }
            },
            Callee::Function(function) => Target::Script(self.code(self.current_file().program.id, function)),
            Callee::Builtin(member) => Target::Builtin(member),
        };
        remember(site, &receiver, &target);
        target = self.see_through_send(target, &receiver, &mut args, matches!(site.callee, Callee::Name))?;
        match target {
            Target::Builtin(member) if member.mutates => {
                drop(receiver);
                self.call_builtin_in(member, mode, register, site.place.as_ref(), args, dst)
            }
            _ => {
                self.release(register, mode);
                self.invoke(target, receiver, args, dst)
            }
        }
    }

    /// Answers the universal members that need the VM, `send` by finding what it names.
    pub(super) fn see_through_send(
        &mut self,
        mut target: Target,
        receiver: &Value,
        args: &mut Arguments,
        is_bare: bool,
    ) -> Result<Target> {
        while let Target::Builtin(member) = target
            && needs_the_vm(member)
        {
            quota::charge(2)?;
            let is_send = member.name().ends_with("send");
            let problem = member.misfit(args.len(), args.block);
            if let Some(problem) = problem.or_else(|| {
                args.keywords.as_ref().filter(|_| !is_send).map(|_| format!("{} takes no keywords", member.name()))
            }) {
                fail!("{problem}");
            }
            let Key(name) = Key::expect(&args.shift(&mut self.stack).unwrap_or_default(), "a name")?;
            let answer = match member.name() {
                "respond_to?" => {
                    let all = args.shift(&mut self.stack).map(|all| bool::expect(&all, "`all`")).transpose()?;
                    self.responds_to(receiver, &name, is_bare || all == Some(true))?
                }
                "is_type?" => universal::is_type(receiver, &name, &|namespace, name| {
                    self.type_names().find(Some(namespace), name)
                })?,
                spelling => {
                    // What is sent takes its labels as a parenless call would, and may be a hash's entry.
                    args.parenthesized = false;
                    target = self.member_of(
                        receiver,
                        &name,
                        if spelling == "send" { Access::Any } else { Access::Public },
                        args,
                    )?;
                    continue;
                }
            };
            *args = Arguments::none();
            args.parenthesized = false;
            return Ok(Target::Value(answer.into()));
        }
        Ok(target)
    }

    fn responds_to(&mut self, receiver: &Value, name: &Str, all: bool) -> Result<bool> {
        Ok(
            match self.find_member(receiver, name, if all { Access::Any } else { Access::Public }).map_err(Error::catch)
            {
                Err(failure) if failure.halt().is_some() => return Err(failure.into()),
                Ok(Some(Target::Value(_))) => receiver.kind() == Kind::Instance && **name == *b"class",
                Ok(Some(Target::Builtin(member))) => !is_constant_name(member.name()),
                found => matches!(found, Ok(Some(_))),
            },
        )
    }

    /// Makes the call. A builtin that writes is given a receiver of its own.
    pub(super) fn invoke(
        &mut self,
        target: Target,
        mut receiver: Value,
        mut args: Arguments,
        sink: Sink,
    ) -> Result<()> {
        let result = match target {
            Target::Script(Code { function, .. })
                if args.is_absent() && function.owner.is_none() && function.needs_arguments() =>
            {
                quota::charge_items(function.params.len() / 8)?;
                fail!("`{0}` needs arguments, and a function is not a value; call it as `{0}(…)`", function.name)
            }
            Target::Script(code) => match self.access_field(code, &receiver, &mut args) {
                Some(value) => value,
                None => {
                    let may_take_options = !args.parenthesized || code.function.owner.is_none();
                    return self.call(code, receiver, args, may_take_options, sink);
                }
            },
            Target::New(class) => {
                let instance = Value::from(Instance::new(&class)?);
                match class.methods.get(&Str::new("initialize")?) {
                    Some(initialize) => {
                        return self.call(self.code(class.program, initialize.function), instance, args, true, sink);
                    }
                    None => instance,
                }
            }
            Target::Builtin(member) => self.apply(member, &mut receiver, &args)?,
            Target::OnFields(member, fields) => self.apply(member, &mut fields.into(), &args)?,
            Target::Host(id) => {
                let (positional, block) = (args.take_rest(&mut self.stack)?, self.block_of(&args));
                self.cx.host().call(id, positional, args.keywords.take(), block)?
            }
            Target::Require => return self.require(args, sink),
            Target::Value(value) if args.len() == 0 && args.keywords.is_none() && !args.parenthesized => value,
            Target::Value(value) if args.len() == 0 && args.keywords.is_none() && receiver.kind() == Kind::Instance => {
                value
            }
            Target::Value(value) => fail!("{} is not a function, so it cannot be called", Described(&value)),
        };
        args.release(&mut self.stack);
        self.complete(result, sink, None)
    }

    /// Does what a generated getter or setter would, where it has nothing to check.
    fn access_field(&mut self, code: Code, receiver: &Value, args: &mut Arguments) -> Option<Value> {
        let (Accessor { field, writes, certain }, instance) = (code.function.accessor?, receiver.cast::<Instance>()?);
        let name = instance.class().fields.at(field.0 as usize).0;
        let value = match args.positional(&self.stack) {
            [] if !writes => instance.variable(name).unwrap_or_default(),
            [value] if writes => value.clone(),
            _ => return None,
        };
        let applies = args.keywords.is_none() && certain.contains(value.kind());
        (applies && (!writes || instance.set_variable(name, value.clone()).is_ok())).then_some(value)
    }

    fn call(&mut self, code: Code, receiver: Value, args: Arguments, may_take_options: bool, sink: Sink) -> Result<()> {
        let (function, frame, has_block) = (code.function, self.stack.frames().len(), args.block);
        let steps = self.stack.push_call(code.entry(), sink)?;
        if function.has_self() {
            self.stack[Reg::SELF] = receiver;
        }
        if let Err(error) = self.bind(function, Reg(function.has_self().into()), args, may_take_options) {
            self.stack.pop_call();
            quota::charge_items(function.params.len() / 2)?;
            return Err(error);
        }
        if let Some(block) = function.block.filter(|_| has_block) {
            // A block is the frame whose caller continues with its code.
            self.stack[block] = frame.into();
        }
        self.pay(steps);
        Ok(())
    }

    pub(super) fn call_for_host(&mut self, function: &Value, args: Arguments) -> Result<()> {
        let Target::Script(code) = self.named(function) else {
            unreachable!("the host calls only the script's functions")
        };
        self.call(code, Value::NIL, args, true, Sink::HOST)?;
        for (param, register) in code.function.params.iter().zip((0..).map(Reg)) {
            if let Some(check) = &param.check {
                let mut argument = self.stack[register].take();
                // A mismatch is left for the function's own check to report.
                let widened =
                    if argument.is_unset() { Ok(Ok(())) } else { self.conform(&mut argument, &check.ty, Origin::Host) };
                self.stack[register] = argument;
                let _ = widened.inspect_err(|_| self.stack.clear())?;
            }
        }
        Ok(())
    }

    pub(super) fn enter_top_level(&mut self, program: &Program, classes_only: bool, sink: Sink) -> Result<()> {
        let code = self.code(program.id, program.functions.len() as u32 - 1);
        let steps = self.stack.push_call(code.entry(), sink)?;
        self.stack[Reg(0)] = classes_only.into();
        // A call should not pay for the statements that it skips.
        self.pay(if classes_only { 1 + u32::from(code.program.classes.len() as u16) / 4 } else { steps });
        Ok(())
    }

    fn setter_of(&self, receiver: &Value, name: &Str) -> Result<Option<Target>> {
        let (class, methods, is_instance) = match receiver.view() {
            View::Instance(instance) => (&**instance.class(), &instance.class().methods, true),
            View::Class(class) => (class, &class.class_methods, false),
            _ => return Ok(None),
        };
        // The name is not the script's data, and a site that remembers the setter never makes it.
        let setter = quota::unmetered(|| Str::joined(name, b"=").ok().and_then(|setter| methods.get(&setter).copied()));
        quota::charge_bytes(name.len())?;
        match setter {
            Some(method) => self.method(class, is_instance, name, &method, Access::Explicit).map(Some),
            None if methods.get(name).is_some() => {
                fail!("{} has no setter for `{name}`; declare it with `property`", class.name)
            }
            None => Ok(None),
        }
    }

    fn assign_member(&mut self, mode: Mode, receiver: Reg, site: &Site, value: Value) -> Result<()> {
        let name = &site.name;
        match self.stack[receiver].view() {
            View::Instance(instance) => instance.set_variable(name, value)?,
            View::Class(class) => self.files.set_entry(class, name, value)?,
            View::Hash(_) => {
                let hash = self.writable(receiver, site.place.as_ref())?.cast_mut::<Hash>();
                hash.expect("a place keeps its kind").insert(name.clone(), value)?;
            }
            _ => return Err(error!("cannot assign to `{name}` of {}", Described(&self.stack[receiver]))),
        }
        self.release(receiver, mode);
        Ok(())
    }
}

fn needs_the_vm(member: &Member) -> bool {
    matches!(member.name(), "send" | "public_send" | "respond_to?" | "is_type?")
}

#[inline]
fn entry_of(receiver: &Value, site: &Site, hint: u16) -> Option<Value> {
    let hint = Cell::new(hint);
    let entry = receiver.cast::<Hash>()?.get_hinted(&site.name, &hint)?.clone();
    site.cache.set(Cached::Entry { hint: hint.get() });
    Some(entry)
}

/// Caches what a site found, if the next call can get the same effect at the same price without looking.
fn remember(site: &Site, receiver: &Value, target: &Target) {
    if !matches!(site.callee, Callee::Member | Callee::Assign | Callee::Function(_))
        || site.name.len() >= LONGEST_CACHED_NAME
    {
        return;
    }
    let Shape { count, splat, keywords, block, .. } = site.shape;
    let padded = |class_id, code: &Code| Cached::Padded {
        class_id,
        entry: NonNull::from(code.entry()),
        block: code.function.block.filter(|_| block),
    };
    let can_pad = |Code { function, .. }: &Code| {
        !splat && !keywords && function.accessor.is_none() && function.takes_with_defaults(count.into())
    };
    site.cache.set(match (receiver.view(), target) {
        (View::Instance(instance), Target::Script(code))
            if site.shape.is_plain() && code.function.takes_exactly(site.shape.count.into()) =>
        {
            let class_id = instance.class_id();
            match code.function.accessor {
                Some(Accessor { field, writes: false, certain }) => Cached::Getter { class_id, field, certain },
                Some(Accessor { field, certain, .. }) if matches!(site.callee, Callee::Assign) => {
                    Cached::Setter { class_id, field, certain }
                }
                Some(_) => return,
                None => Cached::Method { class_id, entry: NonNull::from(code.entry()) },
            }
        }
        (View::Instance(instance), Target::Script(code)) if can_pad(code) && code.function.has_self() => {
            padded(instance.class_id(), code)
        }
        (_, Target::Script(code))
            if matches!(site.callee, Callee::Function(_))
                && can_pad(code)
                && !code.function.has_self()
                && receiver.cast::<Instance>().is_none() =>
        {
            padded(0, code)
        }
        _ if matches!(site.callee, Callee::Function(_)) => return,
        (View::Instance(_) | View::Class(_) | View::Namespace(_), _) => return,
        _ if library::yields_to_entry(&site.name) => return,
        (View::Hash(_), Target::Value(_)) => Cached::Entry { hint: 0 },
        (_, Target::Builtin(member)) if needs_the_vm(member) => return,
        (_, Target::Builtin(member)) if site.calls_plainly(member) => Cached::PlainBuiltin {
            kinds: Kinds::of(receiver.kind()),
            member,
            is_fetch: site.name == Str::short("fetch"),
        },
        (_, Target::Builtin(member)) => Cached::Builtin { kind: receiver.kind(), member },
        _ => return,
    });
}
