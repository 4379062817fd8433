//! `raise`, `rescue`, `ensure` and `retry`.
//!
//! Protected code is only marked as a region, so entering it costs nothing. An `ensure` body is generated once:
//! whatever passes through it waits in registers meanwhile.

use super::emit::LATER;
use super::*;
use crate::compile::price;
use crate::syntax::ast::{Begin, ErrorClass, Node, NodeKind, Rescue};
use crate::value::Value;

impl<'a> Generator<'a> {
    pub(super) fn raise(&mut self, args: &'a [Node<'a>], span: Span) {
        let (class, message) = match args {
            [] => return self.emit(Op::Reraise {}, span),
            [message] => (ErrorClass::Runtime, message),
            [class, message, ..] => match class.kind {
                NodeKind::Name(name)
                    if name.variable.get().is_none()
                        && let Some(class) = ErrorClass::named(name.text) =>
                {
                    (class, message)
                }
                _ => {
                    self.expression(class, Dest::Discard);
                    self.expression(message, Dest::Discard);
                    let known = ErrorClass::ALL.map(ErrorClass::name).join(", ");
                    return self.fail(
                        ErrorClass::Type,
                        &format!("`raise` expects one of the error classes: {known}"),
                        span,
                    );
                }
            },
        };
        let src = self.operand(message);
        self.emit(Op::Raise { mode: src.mode(), src: src.reg, class }, span);
    }

    pub(super) fn retry(&mut self, span: Span) {
        let mut leaves_block = false;
        for exit in self.frame.exits.iter().rev() {
            match *exit {
                Exit::Repeated { is_block, .. } => leaves_block |= is_block,
                Exit::Rescue { .. } if leaves_block => {
                    return self.fail(ErrorClass::LocalJump, "`retry` cannot leave a block", span);
                }
                Exit::Rescue { on_retry } => return self.land(None, on_retry, span),
            }
        }
        self.emit(Op::Stray { keyword: Str::short("retry") }, span);
    }

    pub(super) fn begin(&mut self, begin: &'a Begin<'a>, node: &'a Node<'a>, dest: Dest) {
        let span = node.span;
        if begin.rescues.is_empty() && begin.ensure.is_none() {
            return self.branch(begin.body, dest, span);
        }
        self.with_private_result(dest, span, |this, dest| {
            let Some(ensure) = begin.ensure else { return this.rescuing(begin, node, dest) };
            let pending = this.temporaries(PENDING_SIZE);
            let region = this.out.open_region(RegionKind::Ensure { pending: pending.first, handler: 0 });
            (this.frame.handlers, this.frame.barriers) = (this.frame.handlers + 1, this.frame.barriers + 1);
            this.scoped(|this| this.rescuing(begin, node, dest));
            (this.frame.handlers, this.frame.barriers) = (this.frame.handlers - 1, this.frame.barriers - 1);
            this.out.close_region();
            this.clear(pending, span);
            this.out.handle_here(region);
            this.branch(ensure, Dest::Discard, span);
            this.emit(Op::EndEnsure { pending }, span);
        });
    }

    /// A handler can still fail or jump away after the body has given its value, so that value is kept aside.
    fn with_private_result(&mut self, dest: Dest, span: Span, generate: impl FnOnce(&mut Self, Dest)) {
        if dest == Dest::Discard {
            return generate(self, dest);
        }
        let result = self.temporary();
        self.scoped(|this| generate(this, Dest::Reg(result)));
        self.deliver(Src::taken(result), dest, span);
    }

    fn rescuing(&mut self, begin: &'a Begin<'a>, node: &'a Node<'a>, dest: Dest) {
        let span = node.span;
        if begin.rescues.is_empty() {
            return self.branch(begin.body, dest, span);
        }
        let (on_retry, end) = (self.landing(Sink::NOWHERE), self.out.label());
        let error = self.temporary();
        let rescues =
            begin.rescues.iter().fold(Rescues::default(), |all, clause| all.union(Rescues::naming(clause.classes)));
        let start = self.out.label_here();
        let region = self.protected(rescues, error, |this| {
            this.branch(begin.body, if begin.otherwise.is_some() { Dest::Discard } else { dest }, span);
        });
        begin.otherwise.into_iter().for_each(|otherwise| self.branch(otherwise, dest, span));
        self.out.jump(end, span);

        self.out.handle_here(region);
        self.frame.exits.push(Exit::Rescue { on_retry });
        for clause in begin.rescues {
            let next = self.out.label();
            if begin.rescues.len() > 1 {
                let rescues = Rescues::naming(clause.classes);
                self.out.emit_to(Op::JumpUnlessRescued { error, rescues, to: LATER }, next, clause.span);
            }
            self.handling(error, span, |this| this.clause(clause, error, dest));
            self.out.jump(end, span);
            self.out.bind(next);
        }
        self.frame.exits.pop();
        if self.out.is_used(on_retry.label) {
            self.out.bind(on_retry.label);
            self.out.emit_to(Op::Loop { to: LATER, steps: price::of(std::slice::from_ref(node), 0) }, start, span);
        }
        self.out.bind(end);
    }

    fn clause(&mut self, clause: &'a Rescue<'a>, error: Reg, dest: Dest) {
        if let Some(name) = &clause.binding {
            self.set_name(name, Src::borrowed(error), clause.span);
        }
        self.branch(clause.body, dest, clause.span);
    }

    fn protected(&mut self, rescues: Rescues, error: Reg, generate: impl FnOnce(&mut Self)) -> u32 {
        let region = self.out.open_region(RegionKind::Rescue { rescues, error, handler: 0 });
        self.frame.handlers += 1;
        generate(self);
        self.frame.handlers -= 1;
        self.out.close_region();
        region
    }

    fn handling(&mut self, error: Reg, span: Span, generate: impl FnOnce(&mut Self)) {
        self.out.open_region(RegionKind::Handling { error });
        // A `retry` could see a variable that was moved.
        self.frame.handlers += 1;
        generate(self);
        self.frame.handlers -= 1;
        self.out.close_region();
        self.load(Value::NIL, error, span);
    }

    pub(super) fn rescue_modifier(&mut self, attempt: &'a Node<'a>, fallback: &'a Node<'a>, dest: Dest, span: Span) {
        self.with_private_result(dest, span, |this, dest| {
            let (error, end) = (this.temporary(), this.out.label());
            let region = this.protected(Rescues::naming(&[]), error, |this| this.expression(attempt, dest));
            this.out.jump(end, span);
            this.out.handle_here(region);
            this.handling(error, span, |this| this.branch(std::slice::from_ref(fallback), dest, span));
            this.out.bind(end);
        });
    }
}
