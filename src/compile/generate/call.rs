//! Calls. One whose callee and binding are known is a jump with its arguments; any other is a `Send`.

use super::expression::after;
use super::*;
use crate::compile::declarations::FunctionCode;
use crate::compile::walk::argument_value;
use crate::library::Member;
use crate::syntax::ast::{self, Arg, Block, Call, ErrorClass, Node, ParamKind};
use crate::value::{Hash, Value};

/// More positional arguments than this travel in an array.
const MOST_IN_REGISTERS: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Arguments<'a> {
    pub list: &'a [Arg<'a>],
    pub parenthesized: bool,
    pub block: Option<&'a Block<'a>>,
}

impl<'a> Arguments<'a> {
    pub const NONE: Self = Self { list: &[], parenthesized: false, block: None };

    pub fn of(call: &'a Call<'a>) -> Self {
        Self { list: call.args, parenthesized: call.parenthesized, block: call.block }
    }

    pub fn is_absent(self) -> bool {
        self.list.is_empty() && !self.parenthesized && self.block.is_none()
    }

    fn split(self) -> (&'a [Arg<'a>], &'a [Arg<'a>]) {
        self.list.split_at(self.list.partition_point(|arg| matches!(arg, Arg::Positional(_) | Arg::Splat(_))))
    }
}

impl<'a> Generator<'a> {
    /// Evaluates an argument into `dst`, moving a variable that is not needed again.
    fn argument_into(&mut self, node: &'a Node<'a>, dst: Reg) {
        match self.movable(node) {
            Some((src, true)) => self.emit(Op::Lend { dst, src }, node.span),
            Some((src, false)) => self.copy(dst, Src::taken(src), node.span),
            None => self.expression(node, Dest::Reg(dst)),
        }
    }

    pub(super) fn argument_in_temporary(&mut self, node: &'a Node<'a>) -> Reg {
        let dst = self.temporary();
        self.argument_into(node, dst);
        dst
    }

    fn argument(&mut self, node: &'a Node<'a>, call: Span) -> Src {
        match self.movable(node) {
            Some((register, false)) => Src::taken(register),
            Some((_, true)) => Src::taken(self.argument_in_temporary(node)),
            None => self.operand_before(node, after(node.span, call)),
        }
    }

    /// Calls a function of this file. `receiver` is `self` for an instance method.
    pub(super) fn call_function(
        &mut self,
        function: usize,
        receiver: Option<Src>,
        args: Arguments<'a>,
        dest: Dest,
        span: Span,
    ) {
        self.via_sink(dest, span, |this, dst| match this.binding(function, args) {
            Some((slots, params)) => this.call_directly(function, receiver, args, &slots, params, dst, span),
            None => {
                let receiver = receiver.unwrap_or_else(|| Src::borrowed(this.temporary()));
                this.send(receiver, None, "", Callee::Function(function as u32), args, dst, span);
            }
        });
    }

    /// The parameter that each argument goes to, and how many there are, if the call is certain to fit.
    pub(super) fn binding(&self, function: usize, args: Arguments) -> Option<(Vec<usize>, usize)> {
        let FunctionCode::Def(ast::Def { params, .. }) = self.declarations.functions[function].code else {
            return None;
        };
        let is_named = |param: &ast::Param| matches!(param.kind, ParamKind::Positional | ParamKind::Keyword);
        if !self.options.optimize
            || args.block.is_some()
            || params.len() > MOST_IN_REGISTERS
            || !params.iter().all(is_named)
        {
            return None;
        }
        let mut slots = Vec::with_capacity(args.list.len());
        for (position, arg) in args.list.iter().enumerate() {
            let slot = match arg {
                Arg::Positional(_) => {
                    params.get(position).is_some_and(|param| param.kind == ParamKind::Positional).then_some(position)
                }
                Arg::Labelled(pair) => params.iter().position(|param| param.name.text.as_bytes() == pair.key),
                Arg::Splat(_) | Arg::DoubleSplat(_) => None,
            };
            slots.push(slot.filter(|slot| !slots.contains(slot))?);
        }
        let (positional, labels) = args.split();
        let may_be_options = !labels.is_empty() && !slots.contains(&positional.len());
        let has_keywords = params.last().is_some_and(|last| last.kind == ParamKind::Keyword);
        let is_complete =
            params.iter().enumerate().all(|(slot, param)| !unit::is_required(param) || slots.contains(&slot));
        (is_complete && (has_keywords || !may_be_options)).then_some((slots, params.len()))
    }

    #[expect(clippy::too_many_arguments)]
    fn call_directly(
        &mut self,
        function: usize,
        receiver: Option<Src>,
        args: Arguments<'a>,
        slots: &[usize],
        params: usize,
        dst: Sink,
        span: Span,
    ) {
        let (callee, values) = (Entry(0), args.list.iter().map(argument_value));
        let count = usize::from(receiver.is_some()) + params;
        let op = if (1..=3).contains(&count) && slots.iter().copied().eq(0..params) {
            let mut sources = [Src::borrowed(Reg(0)); 3];
            for (source, value) in
                sources.iter_mut().zip(receiver.into_iter().chain(values.map(|value| self.argument(value, span))))
            {
                *source = value;
            }
            let (mode, [a, b, c]) = (Mode::taking(sources.map(|source| source.take)), sources.map(|source| source.reg));
            match count {
                1 => Op::Call1 { mode, dst, a, callee },
                2 => Op::Call2 { mode, dst, a, b, callee },
                _ => Op::Call3 { mode, dst, a, b, c, callee },
            }
        } else {
            let args = self.temporaries(count as u16);
            receiver.into_iter().for_each(|receiver| self.copy(args.first, receiver, span));
            let first_param = args.first.plus(receiver.is_some().into());
            values.zip(slots).for_each(|(value, slot)| self.argument_into(value, first_param.plus(*slot as u16)));
            for slot in (0..params).filter(|slot| !slots.contains(slot)) {
                self.load(Value::UNSET, first_param.plus(slot as u16), span);
            }
            Op::Call { dst, args, callee }
        };
        self.out.emit_to(op, self.entries[function], span);
    }

    pub(super) fn call_builtin(&mut self, member: &'static Member, args: Arguments<'a>, dest: Dest, span: Span) {
        let callee = Callee::Builtin(member);
        self.via_sink(dest, span, |this, dst| {
            let no_receiver = Src::borrowed(this.temporary());
            if member.name() == "loop" && this.can_walk(Walk::Forever, args) {
                this.walk(Walk::Forever, no_receiver, "loop", callee, args, dst, span);
            } else {
                this.send(no_receiver, None, member.name(), callee, args, dst, span);
            }
        });
    }

    #[expect(clippy::too_many_arguments)]
    pub(super) fn send(
        &mut self,
        receiver: Src,
        place: Option<Place>,
        name: &'a str,
        callee: Callee,
        args: Arguments<'a>,
        dst: Sink,
        span: Span,
    ) {
        let first = Reg(self.frame.top);
        let shape = self.lay_out(args, span);
        let site = Site::new(self.string(name), callee, shape, place);
        self.emit_send(receiver, first, site, dst, span);
        if let Some(block) = args.block {
            self.frame.top = first.0;
            self.block(block, None, dst);
        }
    }

    pub(super) fn emit_send(&mut self, receiver: Src, args: Reg, site: Site, dst: Sink, span: Span) {
        let args = if site.shape.registers(args).count == 0 { Reg(0) } else { args };
        self.emit(Op::Send { mode: receiver.mode(), dst, receiver: receiver.reg, args, site: Box::new(site) }, span);
    }

    /// Evaluates the arguments into the next temporaries.
    pub(super) fn lay_out(&mut self, args: Arguments<'a>, span: Span) -> Shape {
        let (positional, labelled) = args.split();
        let splat = positional.len() > MOST_IN_REGISTERS || positional.iter().any(|arg| matches!(arg, Arg::Splat(_)));
        let count = if splat {
            let array = self.temporary();
            self.array(&[], array, span);
            positional.iter().for_each(|arg| self.gather(arg, array, span));
            1
        } else {
            self.in_a_row(positional.iter().map(argument_value)).count
        };
        if !labelled.is_empty() {
            let hash = self.temporary();
            let pair = |arg: &'a Arg<'a>| if let Arg::Labelled(pair) = arg { Some(pair) } else { None };
            if labelled.iter().all(|arg| pair(arg).is_some()) {
                self.scoped(|this| this.hash(labelled.iter().filter_map(pair), hash, span));
            } else {
                self.load(made(Hash::new()).into_constant().into(), hash, span);
                labelled.iter().for_each(|arg| self.gather(arg, hash, span));
            }
        }
        Shape {
            count,
            splat,
            keywords: !labelled.is_empty(),
            block: args.block.is_some(),
            parenthesized: args.parenthesized,
        }
    }

    /// Adds an argument to the array or hash that gathers those of its kind.
    fn gather(&mut self, arg: &'a Arg<'a>, into: Reg, span: Span) {
        match arg {
            Arg::Positional(value) => self.push_all(into, [value], span),
            Arg::Labelled(pair) => self.add_pair(into, pair),
            Arg::Splat(value) | Arg::DoubleSplat(value) => self.scoped(|this| {
                let operand = this.operand(value);
                let (mode, src) = (operand.mode(), operand.reg);
                let is_array = matches!(arg, Arg::Splat(_));
                this.emit(
                    if is_array {
                        Op::Splat { mode, array: into, src }
                    } else {
                        Op::DoubleSplat { mode, hash: into, src }
                    },
                    span,
                );
            }),
        }
    }

    pub(super) fn yield_to_block(&mut self, args: &'a [Node<'a>], dst: Sink, span: Span) {
        let Some(block) = self.frame.block.filter(|_| args.len() < usize::from(Reg::LIMIT)) else {
            return self.fail(ErrorClass::LocalJump, "`yield` has no block to run", span);
        };
        let (mode, args) = match args {
            [only] => {
                let src = self.operand(only);
                (src.mode(), Regs { first: src.reg, count: 1 })
            }
            _ => (Mode::taking([true]), self.in_a_row(args)),
        };
        self.emit(Op::Yield { mode, dst, block, args, under_handler: self.frame.handlers > 0 }, span);
    }
}
