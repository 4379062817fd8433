//! Branching: `if`, `case`, `&&` and `||`. A condition becomes jumps, without ever being a value.

use super::call::Arguments;
use super::emit::LATER;
use super::expression::after;
use super::operators::positive;
use super::*;
use crate::compile::walk::argument_value;
use crate::syntax::ast::{Arg, Arm, BinaryOp, Body, Link, LinkKind, Node, NodeKind, Operation, UnaryOp, When};
use crate::value::Value;

impl<'a> Generator<'a> {
    pub(super) fn jump_on(&mut self, src: Src, outcome: bool, label: Label, span: Span) {
        let (mode, src, to) = (src.mode(), src.reg, LATER);
        self.out.emit_to(
            if outcome { Op::JumpIfTruthy { mode, src, to } } else { Op::JumpIfFalsy { mode, src, to } },
            label,
            span,
        );
    }

    /// Jumps to `label` if the truth of `node` is `outcome`.
    pub(super) fn condition(&mut self, node: &'a Node<'a>, outcome: bool, label: Label) {
        use BinaryOp::*;
        let top = self.frame.top;
        match node.kind {
            _ if !self.options.optimize => self.jump_on_value(node, outcome, label),
            NodeKind::Bool(truth) if truth == outcome => self.out.jump(label, node.span),
            NodeKind::Bool(_) => {}
            NodeKind::Unary(UnaryOp::Not, operand) => self.condition(operand, !outcome, label),
            NodeKind::And(operands) => self.short_circuit(operands, false, outcome, label),
            NodeKind::Or(operands) => self.short_circuit(operands, true, outcome, label),
            NodeKind::Binary { first, rest: [others @ .., modulo, last] }
                if (modulo.op, matches!(last.op, Equal | NotEqual)) == (Modulo, true)
                    && let (Some(divisor), NodeKind::Int(remainder)) =
                        (positive(&modulo.operand), last.operand.kind)
                    && let Ok(remainder) = u32::try_from(remainder) =>
            {
                let left = self.fold(first, others, modulo);
                let (mode, a) = (Mode::default().testing(Equal, outcome == (last.op == Equal)), left.src.reg);
                self.out.emit_to(Op::TryJumpOnRemainder { mode, a, divisor, remainder, to: LATER }, label, node.span);
                let rest = self.temporary();
                self.operate(left, Modulo, &modulo.operand, rest, modulo.op_span);
                self.comparison(Src::taken(rest), last, outcome, label);
            }
            NodeKind::Binary { first, rest: [others @ .., last] }
                if matches!(last.op, Less | LessOrEqual | Greater | GreaterOrEqual | Equal | NotEqual) =>
            {
                let left = self.fold(first, others, last).src;
                self.comparison(left, last, outcome, label);
            }
            NodeKind::Chain {
                head,
                links: [others @ .., Link { kind: LinkKind::Member { call, safe: false }, .. }],
            } if call.name.text == "nil?" && Arguments::of(call).is_absent() => {
                let answer = self.temporary();
                let src = if others.is_empty() {
                    self.operand(head)
                } else {
                    self.scoped(|this| this.chain(head, others, Dest::Reg(answer), node.span));
                    Src::taken(answer)
                };
                let mode = src.mode().testing(Equal, outcome);
                self.out.emit_to(Op::TryJumpOnNil { mode, src: src.reg, to: LATER }, label, node.span);
                self.send(src, None, call.name.text, Callee::Member, Arguments::NONE, answer.into(), node.span);
                self.jump_on(Src::taken(answer), outcome, label, node.span);
            }
            _ => self.jump_on_value(node, outcome, label),
        }
        self.frame.top = top;
    }

    fn jump_on_value(&mut self, node: &'a Node<'a>, outcome: bool, label: Label) {
        let src = self.operand(node);
        self.jump_on(src, outcome, label, node.span);
    }

    /// The first operand whose truth is `decisive` settles the whole.
    fn short_circuit(&mut self, operands: &'a [Node<'a>], decisive: bool, outcome: bool, label: Label) {
        let (last, others) = operands.split_last().expect("there are operands");
        let end = self.out.label();
        others
            .iter()
            .for_each(|operand| self.condition(operand, decisive, if decisive == outcome { label } else { end }));
        self.condition(last, outcome, label);
        self.out.bind(end);
    }

    fn comparison(
        &mut self,
        left: Src,
        Operation { op, op_span, operand }: &'a Operation<'a>,
        outcome: bool,
        label: Label,
    ) {
        use BinaryOp::*;
        let relation = match (op, outcome) {
            (_, true) => *op,
            (Less, _) => GreaterOrEqual,
            (LessOrEqual, _) => Greater,
            (Greater, _) => LessOrEqual,
            (GreaterOrEqual, _) => Less,
            (Equal, _) => NotEqual,
            _ => Equal,
        };
        let to = LATER;
        let jump = if let Some(b) = self.comparable_constant(operand) {
            let (mode, a) = (left.mode().testing(*op, outcome), left.reg);
            match relation {
                Less => Op::JumpIfLessConst { mode, a, to, b },
                LessOrEqual => Op::JumpIfAtMostConst { mode, a, to, b },
                Greater => Op::JumpIfGreaterConst { mode, a, to, b },
                GreaterOrEqual => Op::JumpIfAtLeastConst { mode, a, to, b },
                Equal => Op::JumpIfEqualConst { mode, a, to, b },
                _ => Op::JumpIfUnequalConst { mode, a, to, b },
            }
        } else {
            let (right, swapped) = (self.operand(operand), matches!(relation, Greater | GreaterOrEqual));
            let (a, b) = if swapped { (right, left) } else { (left, right) };
            let (mode, a, b) = (Mode::taking([a.take, b.take]).swapped(swapped).testing(*op, outcome), a.reg, b.reg);
            match relation {
                Less | Greater => Op::JumpIfLess { mode, a, b, to },
                LessOrEqual | GreaterOrEqual => Op::JumpIfAtMost { mode, a, b, to },
                Equal => Op::JumpIfEqual { mode, a, b, to },
                _ => Op::JumpIfUnequal { mode, a, b, to },
            }
        };
        self.out.emit_to(jump, label, *op_span);
    }

    /// A constant that `===` compares just as `==` does.
    fn comparable_constant(&mut self, node: &'a Node<'a>) -> Option<Value> {
        match node.kind {
            NodeKind::Chain { .. } => self.constant_of(node),
            _ => self.scalar_of(node).filter(|_| self.options.optimize),
        }
    }

    /// `&&` and `||` for their value.
    pub(super) fn logical(&mut self, operands: &'a [Node<'a>], decisive: bool, dest: Dest, span: Span) {
        self.via_temporary(dest, span, |this, dst| {
            let end = this.out.label();
            for (position, operand) in operands.iter().enumerate() {
                this.expression(operand, Dest::Reg(dst));
                if position + 1 < operands.len() {
                    this.jump_on(Src::borrowed(dst), decisive, end, span);
                    if !decisive {
                        this.release(Src::taken(dst), span);
                    }
                }
            }
            this.out.bind(end);
        });
    }

    pub(super) fn if_arms(&mut self, arms: &'a [Arm<'a>], otherwise: Option<Body<'a>>, dest: Dest, span: Span) {
        let end = self.out.label();
        for (position, arm) in arms.iter().enumerate() {
            let next = self.out.label();
            self.condition(&arm.condition, arm.negated, next);
            self.arm(arm.body, dest, span);
            let is_last = position + 1 == arms.len() && otherwise.is_none() && dest == Dest::Discard;
            if !is_last && dest != Dest::Return {
                self.out.jump(end, span);
            }
            self.out.bind(next);
        }
        self.arm(otherwise.unwrap_or_default(), dest, span);
        self.out.bind(end);
    }

    pub(super) fn case(
        &mut self,
        subject: Option<&'a Node<'a>>,
        whens: &'a [When<'a>],
        otherwise: Option<&'a Node<'a>>,
        dest: Dest,
        span: Span,
    ) {
        let subject = subject.map(|subject| self.operand_before(subject, after(subject.span, span)));
        let arm = |this: &mut Self, result: Body<'a>| {
            subject.into_iter().for_each(|subject| this.release(subject, span));
            this.arm(result, dest, span);
        };
        let end = self.out.label();
        for when in whens {
            let (matched, next) = (self.out.label(), self.out.label());
            for (position, pattern) in when.patterns.iter().enumerate() {
                let is_last = position + 1 == when.patterns.len();
                let label = if is_last { next } else { matched };
                self.scoped(|this| this.pattern(pattern, subject.map(|subject| subject.reg), !is_last, label, span));
            }
            self.out.bind(matched);
            arm(self, std::slice::from_ref(&when.result));
            if dest != Dest::Return {
                self.out.jump(end, span);
            }
            self.out.bind(next);
        }
        arm(self, otherwise.map_or(&[], std::slice::from_ref));
        self.out.bind(end);
    }

    /// Jumps to `label` if whether `pattern` matches is `outcome`.
    fn pattern(&mut self, pattern: &'a Arg<'a>, subject: Option<Reg>, outcome: bool, label: Label, span: Span) {
        let node = argument_value(pattern);
        let is_splat = matches!(pattern, Arg::Splat(_));
        if !is_splat {
            let Some(a) = subject else { return self.condition(node, outcome, label) };
            if let Some(b) = self.comparable_constant(node) {
                let (mode, to) = (Mode::default().swapped(true).testing(BinaryOp::CaseEqual, outcome), LATER);
                let jump = if outcome {
                    Op::JumpIfEqualConst { mode, a, to, b }
                } else {
                    Op::JumpIfUnequalConst { mode, a, to, b }
                };
                return self.out.emit_to(jump, label, span);
            }
        }
        let (patterns, dst) = (self.operand(node), self.temporary());
        let b = subject.unwrap_or_else(|| {
            self.load(Value::UNSET, dst, span);
            dst
        });
        let (mode, a) = (patterns.mode(), patterns.reg);
        self.emit(
            if is_splat {
                Op::MatchAny { mode, dst, a, b }
            } else {
                Op::Binary { mode, dst, a, b, op: BinaryOp::CaseEqual }
            },
            span,
        );
        self.jump_on(Src::taken(dst), outcome, label, span);
    }
}
