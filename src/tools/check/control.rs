//! Branches, loops, blocks, handlers and jumps.

use std::mem;

use super::flow::{Mark, Paths};
use super::ty::{NIL, Ty};
use super::{Checker, MISPLACED, Use, WRONG_TYPE};
use crate::syntax::Span;
use crate::syntax::ast::{Arg, Arm, Begin, Block, Body, ErrorClass, Node, NodeKind, Target, When};
use crate::value::{Kind, Kinds};

/// Control that has split, and the value of each way that it can take.
pub struct Fork<'a> {
    mark: Mark,
    paths: Paths<'a>,
    ty: Ty<'a>,
}

impl<'a> Checker<'a> {
    pub(super) fn fork(&self) -> Fork<'a> {
        Fork { mark: self.flow.mark(), paths: Paths::default(), ty: Ty::NEVER }
    }

    /// Explores one way through `fork`, and comes back to try the next.
    pub(super) fn branch(&mut self, fork: &mut Fork<'a>, explore: &mut dyn FnMut(&mut Self) -> Ty<'a>) {
        if self.spend(1) {
            let mark = self.flow.mark();
            let ty = explore(self);
            if self.flow.is_reachable {
                fork.ty = fork.ty.or(ty);
            }
            if self.spend(self.flow.changes_since(fork.mark) * 4) {
                self.flow.arrive(fork.mark, &mut fork.paths);
            }
            self.flow.undo(mark);
        }
    }

    pub(super) fn join(&mut self, fork: Fork<'a>) -> Ty<'a> {
        self.flow.join(fork.mark, fork.paths);
        fork.ty
    }

    pub(super) fn conditional(
        &mut self,
        span: Span,
        arms: &'a [Arm<'a>],
        otherwise: Option<Body<'a>>,
        usage: Use,
    ) -> Ty<'a> {
        let mut fork = self.fork();
        for arm in arms {
            self.condition(&arm.condition);
            self.branch(&mut fork, &mut |this| {
                this.assume(&arm.condition, !arm.negated);
                this.body(arm.body, usage, arm.condition.span)
            });
            self.assume(&arm.condition, arm.negated);
        }
        self.branch(&mut fork, &mut |this| match otherwise {
            Some(body) => this.body(body, usage, span),
            None => this.missing_else(Span { end: arms[0].condition.span.end, ..span }, usage),
        });
        self.join(fork)
    }

    fn missing_else(&mut self, span: Span, usage: Use) -> Ty<'a> {
        if let Some(wanted) = self.frame.returns.filter(|_| usage == Use::Returned)
            && self.misfit(Ty::NIL, wanted, true).is_some()
        {
            let wanted = self.annotated(wanted, true);
            self.error(WRONG_TYPE, span, format_args!("the result must be {wanted}, but with no `else` it can be nil"));
        }
        self.note_result(Ty::NIL, usage)
    }

    pub(super) fn case(
        &mut self,
        subject: Option<&'a Node<'a>>,
        whens: &'a [When<'a>],
        otherwise: Option<&'a Node<'a>>,
        usage: Use,
    ) -> Ty<'a> {
        if let Some(subject) = subject {
            self.value(subject);
            self.doubt(subject);
        }
        let mut fork = self.fork();
        for When { patterns, result } in whens {
            for pattern in *patterns {
                if let Arg::Positional(pattern) | Arg::Splat(pattern) = pattern {
                    self.condition(pattern);
                }
            }
            let test = match (subject, patterns) {
                (None, [Arg::Positional(test)]) => Some(test),
                _ => None,
            };
            self.branch(&mut fork, &mut |this| {
                test.into_iter().for_each(|test| this.assume(test, true));
                this.node(result, usage)
            });
            test.into_iter().for_each(|test| self.assume(test, false));
        }
        // The patterns may cover every value, so a missing `else` is not held against the result.
        self.branch(&mut fork, &mut |this| match otherwise {
            Some(otherwise) => this.node(otherwise, usage),
            None => this.note_result(Ty::NIL, usage),
        });
        self.join(fork)
    }

    /// `&&` goes on while its operands are truthy, and `||` while they are not.
    pub(super) fn logical(&mut self, operands: &'a [Node<'a>], goes_on: bool) -> Ty<'a> {
        let mut fork = self.fork();
        for (position, operand) in operands.iter().enumerate() {
            let is_last = position + 1 == operands.len();
            let ty = if is_last && !self.is_testing { self.value(operand) } else { self.condition(operand) };
            let kept = if goes_on { ty.only(NIL.or(Kind::Bool)) } else { ty.without(NIL) };
            self.branch(&mut fork, &mut |_| if is_last { ty } else { kept });
            if !is_last {
                self.assume(operand, goes_on);
            }
        }
        self.join(fork)
    }

    /// Checks code that may run any number of times, and tells whether it holds a `break`.
    fn repeated(&mut self, span: Span, pass: &mut dyn FnMut(&mut Self)) -> bool {
        self.forget_writes(span);
        let mark = self.flow.mark();
        let outer = (self.frame.is_in_loop, mem::take(&mut self.has_break), mem::take(&mut self.is_testing));
        self.frame.is_in_loop = true;
        pass(self);
        self.flow.undo(mark);
        let has_break = self.has_break;
        (self.frame.is_in_loop, self.has_break, self.is_testing) = outer;
        has_break
    }

    pub(super) fn while_loop(&mut self, span: Span, condition: &'a Node<'a>, negated: bool, body: Body<'a>) -> Ty<'a> {
        self.repeated(span, &mut |this| {
            this.condition(condition);
            this.assume(condition, !negated);
            this.body(body, Use::Dropped, span);
        });
        Ty::UNKNOWN
    }

    pub(super) fn for_loop(
        &mut self,
        span: Span,
        target: &'a Target<'a>,
        source: &'a Node<'a>,
        body: Body<'a>,
    ) -> Ty<'a> {
        let ty = self.value(source);
        let iterable = Kinds::of(Kind::Array).or(Kind::Hash).or(Kind::Range).or(Kind::Match).or(Kind::Error);
        if !ty.is_vague() && !ty.may_be(iterable) {
            let message = format_args!("`for` walks an array, a hash or a range, but this is {ty}");
            self.error(WRONG_TYPE, source.span, message);
        }
        self.repeated(span, &mut |this| {
            this.store(target, ty.item());
            this.body(body, Use::Dropped, span);
        });
        Ty::UNKNOWN
    }

    /// Checks a block that is given `args`, and tells whether it holds a `break`.
    pub(super) fn block(&mut self, block: &'a Block<'a>, args: [Ty<'a>; 2], usage: Use) -> bool {
        self.repeated(block.span, &mut |this| {
            let (visible, implicit) = (this.visible.len(), this.frame.implicit);
            // A lone array is spread over several parameters.
            let may_spread = args[0].may_be(Kinds::of(Kind::Array)) && args[1] == Ty::UNKNOWN;
            match block.params {
                None if may_spread => this.frame.implicit = [Ty::UNKNOWN; 2],
                None => this.frame.implicit = args,
                Some(params) => {
                    this.frame.implicit = [Ty::UNKNOWN; 2];
                    for (position, param) in params.iter().enumerate() {
                        let ty = args.get(position).filter(|_| params.len() == 1 || !may_spread);
                        this.block_param(param, ty.copied().unwrap_or(Ty::UNKNOWN));
                    }
                }
            }
            this.body(block.body, usage, block.span);
            this.hide_variables(visible);
            this.frame.implicit = implicit;
        })
    }

    fn block_param(&mut self, param: &'a Target<'a>, ty: Ty<'a>) {
        match param {
            Target::Name(name, written) => _ = self.bind_param(name, *written, ty),
            Target::List(parts, _) => parts.iter().for_each(|part| self.block_param(part, Ty::UNKNOWN)),
            Target::Rest(Some(rest)) => self.block_param(rest, Ty::of(Kind::Array)),
            Target::Rest(None) | Target::Place(_) => {}
        }
    }

    pub(super) fn begin(&mut self, span: Span, begin: &'a Begin<'a>, usage: Use) -> Ty<'a> {
        let expects_error = |classes: &[ErrorClass]| {
            let catches = |class: &ErrorClass| class.catches(ErrorClass::Runtime) || *class == ErrorClass::Argument;
            classes.is_empty() || classes.iter().any(catches)
        };
        // An error or a `retry` can interrupt between any two writes.
        if !begin.rescues.is_empty() {
            self.forget_writes(span);
        }
        let mut fork = self.fork();
        let start = fork.mark;
        self.branch(&mut fork, &mut |this| {
            let outer = this.frame.is_guarded;
            this.frame.is_guarded |= begin.rescues.iter().any(|rescue| expects_error(rescue.classes));
            let ty = this.body(begin.body, if begin.otherwise.is_some() { Use::Dropped } else { usage }, span);
            this.frame.is_guarded = outer;
            begin.otherwise.map_or(ty, |otherwise| this.body(otherwise, usage, span))
        });
        for rescue in begin.rescues {
            self.branch(&mut fork, &mut |this| {
                rescue.binding.iter().for_each(|name| this.set_variable(name, Ty::of(Kind::Error)));
                this.body(rescue.body, usage, rescue.span)
            });
        }
        let Some(ensure) = begin.ensure else { return self.join(fork) };
        self.forget_writes(span);
        self.body(ensure, Use::Dropped, span);
        let ensure_finishes = self.flow.is_reachable;
        self.flow.undo(start);
        let ty = self.join(fork);
        self.flow.is_reachable &= ensure_finishes;
        if let (Some(first), Some(last)) = (ensure.first(), ensure.last()) {
            self.forget_writes(first.span.to(last.span));
        }
        ty
    }

    pub(super) fn rescue_modifier(&mut self, attempt: &'a Node<'a>, fallback: &'a Node<'a>, usage: Use) -> Ty<'a> {
        self.forget_writes(attempt.span);
        let mut fork = self.fork();
        let outer = mem::replace(&mut self.frame.is_guarded, true);
        self.branch(&mut fork, &mut |this| this.node(attempt, usage));
        self.frame.is_guarded = outer;
        self.branch(&mut fork, &mut |this| this.node(fallback, usage));
        self.join(fork)
    }

    pub(super) fn jump(&mut self, node: &'a Node<'a>) -> Ty<'a> {
        match node.kind {
            NodeKind::Return(Some(value)) => _ = self.node(value, Use::Returned),
            NodeKind::Return(None) => _ = self.used(Ty::NIL, Use::Returned, node.span),
            NodeKind::Break(Some(value)) | NodeKind::Next(Some(value)) => _ = self.value(value),
            NodeKind::Raise(values) => self.raise(values),
            _ => {}
        }
        if matches!(node.kind, NodeKind::Break(_) | NodeKind::Next(_)) && !self.frame.is_in_loop {
            self.error(MISPLACED, node.span, format_args!("there is no loop or block here; to leave, write `return`"));
        }
        self.has_break |= matches!(node.kind, NodeKind::Break(_));
        self.flow.is_reachable = false;
        Ty::NEVER
    }

    fn raise(&mut self, values: &'a [Node<'a>]) {
        if let [class, _] = values
            && !matches!(class.kind, NodeKind::Name(name) if ErrorClass::named(name.text).is_some())
        {
            let classes = ErrorClass::ALL.map(ErrorClass::name).join(", ");
            let written = self.quoted(class.span);
            self.error(
                "unknown-error-class",
                class.span,
                format_args!("{written} is not an error class; those are {classes}"),
            );
        }
        if let Some(message) = values.last() {
            let ty = self.value(message);
            self.expect_kinds(ty, Kinds::of(Kind::String), message.span, format_args!("an error's message"));
        }
    }

    /// Puts the value of the node at `span` to its use.
    pub(super) fn used(&mut self, ty: Ty<'a>, usage: Use, span: Span) -> Ty<'a> {
        if let Some(wanted) = self.frame.returns.filter(|_| usage == Use::Returned) {
            self.expect_type(ty, wanted, true, span, format_args!("the result"));
        }
        self.note_result(ty, usage)
    }

    fn note_result(&mut self, ty: Ty<'a>, usage: Use) -> Ty<'a> {
        if usage == Use::Returned && self.flow.is_reachable {
            self.frame.result = Some(self.frame.result.map_or(ty, |result| result.or(ty)));
        }
        ty
    }
}
