//! Loops, and the jumps out of them.

use super::emit::LATER;
use super::*;
use crate::compile::price;
use crate::syntax::ast::{BinaryOp, Body, Node, NodeKind, Operation, Target};
use crate::value::Value;

impl<'a> Generator<'a> {
    /// A landing that has the temporaries and the region of the point reached. Its label is yet to be bound.
    pub(super) fn landing(&mut self, dst: Sink) -> Landing {
        Landing {
            label: self.out.label(),
            dst,
            keep: self.frame.top,
            region: self.out.region,
            barriers: self.frame.barriers,
        }
    }

    /// Jumps to `landing` with `value`, or leaving its destination as it is.
    pub(super) fn land(&mut self, value: Option<Src>, landing: Landing, span: Span) {
        let Landing { label, dst, keep, region, barriers } = landing;
        if barriers == self.frame.barriers {
            value.into_iter().for_each(|value| self.deliver(value, dst.into(), span));
            let first_dead = if dst.0 == keep { keep + 1 } else { keep };
            self.clear(Regs::between(Reg(first_dead), Reg(self.frame.top)), span);
            return self.out.jump(label, span);
        }
        let (src, dst) = value.map_or((Reg(0), Sink::NOWHERE), |value| (value.reg, dst));
        self.out.emit_to(Op::Leave { src, dst, keep, to: LATER, region }, label, span);
    }

    /// Whether a `break` or `next` within `span` ends the innermost loop or block.
    pub(super) fn jumps_within(&self, span: Span) -> bool {
        matches!(self.innermost_repeated(), Some(Exit::Repeated { start, .. }) if self.names.jumps_within(start, span))
    }

    fn innermost_repeated(&self) -> Option<Exit> {
        self.frame.exits.iter().rev().copied().find(|exit| matches!(exit, Exit::Repeated { .. }))
    }

    pub(super) fn break_or_next(&mut self, is_break: bool, value: Option<&'a Node<'a>>, span: Span) {
        let Some(Exit::Repeated { on_break, on_next, bare_break_keeps_value, is_block, .. }) =
            self.innermost_repeated()
        else {
            return self.emit(Op::Stray { keyword: Str::short(if is_break { "break" } else { "next" }) }, span);
        };
        let landing = if is_break { on_break } else { on_next };
        let needs_nil = if is_break { !bare_break_keeps_value } else { is_block } && landing.dst != Sink::NOWHERE;
        let value = value.map(|value| self.operand(value)).or_else(|| {
            let nil = needs_nil.then(|| self.temporary())?;
            self.load(Value::NIL, nil, span);
            Some(Src::taken(nil))
        });
        self.land(value, landing, span);
    }

    pub(super) fn repeat(&mut self, node: &'a Node<'a>, dest: Dest) {
        let generate = |this: &mut Self, result: Sink| {
            this.constant(Value::NIL, result.into(), node.span);
            match node.kind {
                NodeKind::While { condition, negated, body, is_statement } => {
                    this.while_loop(condition, negated, Pass { body, result, is_statement, span: node.span });
                }
                NodeKind::For { target, source, body, is_statement } => {
                    this.for_loop(target, source, Pass { body, result, is_statement, span: node.span });
                }
                _ => unreachable!("no other node is a loop"),
            }
        };
        let stale = self.frame.stale_value.take();
        match dest {
            Dest::Discard => generate(self, Sink::NOWHERE),
            // The register of an outer loop's value is not to be written until this loop is done.
            Dest::Reg(dst) if stale == Some(dst) => {
                let result = self.temporary();
                self.scoped(|this| generate(this, result.into()));
                self.copy(dst, Src::taken(result), node.span);
            }
            _ => self.via_temporary(dest, node.span, |this, result| generate(this, result.into())),
        }
        self.frame.stale_value = stale;
    }

    /// Opens the loop's region and its exits, and gives where `next` lands.
    fn open_loop(&mut self, pass: &Pass, on_break: Landing) -> Label {
        self.out.open_region(RegionKind::Loop);
        let on_next = self.landing(Sink::NOWHERE);
        let (start, bare_break_keeps_value) = (pass.span.start, pass.is_statement);
        self.frame.exits.push(Exit::Repeated { start, on_break, on_next, bare_break_keeps_value, is_block: false });
        on_next.label
    }

    fn close_loop(&mut self) {
        self.frame.exits.pop();
        self.out.close_region();
    }

    fn pass(&mut self, pass: &Pass<'a>) {
        let value = pass.result.register().filter(|_| pass.is_statement);
        self.frame.stale_value = value;
        self.body(pass.body, value.map_or(Dest::Discard, Dest::Reg), pass.span);
        self.frame.stale_value = None;
    }

    fn while_loop(&mut self, condition: &'a Node<'a>, negated: bool, pass: Pass<'a>) {
        let (span, condition_size) = (pass.span, price::nodes_paid_for(condition));
        let steps = price::of(pass.body, condition_size);
        let (end, test) = (self.landing(pass.result), self.out.label());
        self.out.emit_to(Op::Loop { to: LATER, steps: price::of(&[], condition_size) }, test, span);
        let next = self.open_loop(&pass, end);
        let start = self.out.label_here();
        self.pass(&pass);
        self.out.bind(next);
        if self.jumps_within(condition.span) {
            // A `next` in the condition comes back here without passing the loop's edge.
            self.out.emit_to(Op::Loop { to: LATER, steps: price::of(&[], condition_size) }, test, span);
        }
        if let Some(shortcut) = self.counted_test(condition, steps).filter(|_| !negated && self.options.optimize) {
            self.out.emit_to(shortcut, start, span);
        }
        self.out.bind(test);
        self.condition(condition, negated, end.label);
        self.out.emit_to(Op::Loop { to: LATER, steps }, start, span);
        self.close_loop();
        self.out.bind(end.label);
    }

    /// An instruction that tests and loops at once, for a condition that orders a variable.
    fn counted_test(&self, condition: &Node, steps: u32) -> Option<Op> {
        use BinaryOp::*;
        let NodeKind::Binary { first, rest: [Operation { op, operand, .. }] } = &condition.kind else { return None };
        let (a, to) = (self.held_in(first)?, LATER);
        if let NodeKind::Int(bound) = operand.kind {
            let limit = |slack: i64| i32::try_from(bound.checked_add(slack)?).ok();
            return match op {
                Less | LessOrEqual => {
                    Some(Op::LoopIfBelow { a, limit: limit((*op == LessOrEqual).into())?, to, steps })
                }
                Greater | GreaterOrEqual => {
                    Some(Op::LoopIfAbove { a, limit: limit(-i64::from(*op == GreaterOrEqual))?, to, steps })
                }
                _ => None,
            };
        }
        let b = self.held_in(operand)?;
        match op {
            Less => Some(Op::LoopIfLess { a, b, to, steps }),
            LessOrEqual => Some(Op::LoopIfAtMost { a, b, to, steps }),
            Greater => Some(Op::LoopIfLess { a: b, b: a, to, steps }),
            GreaterOrEqual => Some(Op::LoopIfAtMost { a: b, b: a, to, steps }),
            _ => None,
        }
    }

    fn for_loop(&mut self, target: &'a Target<'a>, source: &'a Node<'a>, pass: Pass<'a>) {
        let (span, end) = (pass.span, self.landing(pass.result));
        let state = WalkState(self.temporaries(WalkState::SIZE).first);
        self.expression(source, Dest::Reg(state.source()));
        let next = self.open_loop(&pass, end);
        self.emit(Op::StartFor { state }, span);
        self.out.jump(next, span);

        let start = self.out.label_here();
        let variable = if let Target::Name(name, _) = target { self.register_of(name) } else { None };
        let dst = variable.unwrap_or(state.gathered());
        self.store(target, Src::taken(dst), span);
        self.pass(&pass);
        self.out.bind(next);
        let steps = price::of(pass.body, price::nodes_of_target(target));
        self.out.emit_to(Op::ForNext { state, dst, to: LATER, steps }, start, span);
        self.close_loop();
        self.deliver(
            Src::taken(state.source()),
            if pass.is_statement { Dest::Discard } else { pass.result.into() },
            span,
        );
        self.out.bind(end.label);
    }
}

/// What a loop does each time round.
struct Pass<'a> {
    body: Body<'a>,
    /// Where the loop's value goes.
    result: Sink,
    is_statement: bool,
    span: Span,
}
