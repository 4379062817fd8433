//! The walk over statements, expressions and declarations.

use std::mem;

use super::table::{Entry, Origin, Space};
use super::ty::{Detail, Field, List, NIL, Record, Ty};
use super::writes::Operand;
use super::{Checker, Frame, MISPLACED, Meaning, Position, Use};
use crate::compile::walk::is_declaration;
use crate::syntax::Span;
use crate::syntax::ast::{Body, Class, Def, Node, NodeKind, Pair, Param, ParamKind, Piece, Word};
use crate::value::{Kind, Kinds};

impl<'a> Checker<'a> {
    /// The body of the script or of a class, where declarations belong.
    pub(super) fn statements(&mut self, body: Body<'a>, usage: Use) {
        let last = body.iter().rposition(|node| !is_declaration(node));
        let mut previous = None;
        for (position, node) in body.iter().enumerate() {
            match node.kind {
                NodeKind::Def(def) => self.def(def),
                NodeKind::Class(class) if class.is_module || self.class().is_none() => self.class_body(class),
                NodeKind::Accessors(accessors) => {
                    accessors.iter().filter_map(|accessor| accessor.ty).for_each(|ty| self.check_names(ty));
                }
                _ => _ = self.statement(node, &mut previous, if Some(position) == last { usage } else { Use::Dropped }),
            }
        }
    }

    /// Any other body. `owner` is blamed if an empty one gives the wrong result.
    pub(super) fn body(&mut self, body: Body<'a>, usage: Use, owner: Span) -> Ty<'a> {
        let Some((last, others)) = body.split_last() else { return self.used(Ty::NIL, usage, owner) };
        let mut previous = None;
        for node in others {
            self.statement(node, &mut previous, Use::Dropped);
        }
        self.statement(last, &mut previous, usage)
    }

    /// `previous` is the statement before, if that could be reached.
    fn statement(&mut self, node: &'a Node<'a>, previous: &mut Option<&'a Node<'a>>, usage: Use) -> Ty<'a> {
        if is_declaration(node) && !matches!(node.kind, NodeKind::Def(_) | NodeKind::Class(_)) {
            return Ty::NIL;
        }
        if !self.flow.is_reachable && previous.is_some() {
            self.flow.is_reachable = true;
            self.warn("unreachable", node.span, format_args!("this never runs: the code before it always leaves"));
            self.flow.is_reachable = false;
        }
        *previous = self.flow.is_reachable.then_some(node);
        self.node(node, usage)
    }

    pub(super) fn value(&mut self, node: &'a Node<'a>) -> Ty<'a> {
        self.node(node, Use::Value)
    }

    pub(super) fn node(&mut self, node: &'a Node<'a>, usage: Use) -> Ty<'a> {
        if !self.spend(1) {
            return Ty::UNKNOWN;
        }
        let ty = match node.kind {
            NodeKind::If { arms, otherwise } => self.conditional(node.span, arms, otherwise, usage),
            NodeKind::Case { subject, whens, otherwise } => self.case(subject, whens, otherwise, usage),
            NodeKind::Begin(begin) => self.begin(node.span, begin, usage),
            NodeKind::RescueModifier { attempt, fallback } => self.rescue_modifier(attempt, fallback, usage),
            _ => {
                let ty = self.operand(node, usage).ty;
                self.used(ty, usage, node.span)
            }
        };
        if self.flow.is_reachable { ty } else { Ty::NEVER }
    }

    /// A node that may name a place.
    pub(super) fn operand(&mut self, node: &'a Node<'a>, usage: Use) -> Operand<'a> {
        match node.kind {
            NodeKind::Name(name) => self.name(name, None, usage),
            NodeKind::Call(call) => self.name(&call.name, Some(call), usage),
            NodeKind::Chain { head, links } => self.chain(head, links, usage),
            NodeKind::Binary { first, rest } => self.binary(first, rest, usage),
            NodeKind::Field(_) | NodeKind::ClassVariable(_) => {
                self.check_self(node);
                Operand::place(Ty::UNKNOWN)
            }
            _ => Operand::temporary(self.expression(node)),
        }
    }

    fn expression(&mut self, node: &'a Node<'a>) -> Ty<'a> {
        match node.kind {
            NodeKind::Nil => Ty::NIL,
            NodeKind::Bool(truth) => Ty::BOOL.with(if truth { Detail::None } else { Detail::False }),
            NodeKind::Int(_) | NodeKind::BigInt { .. } => Ty::of(Kind::Int),
            NodeKind::Float(_) => Ty::of(Kind::Float),
            NodeKind::Str(text) => Ty::literal(Kind::String, text),
            NodeKind::Symbol(text) => Ty::literal(Kind::Symbol, text),
            NodeKind::Interpolated(pieces) => self.interpolated(pieces, Kind::String),
            NodeKind::InterpolatedSymbol(pieces) => self.interpolated(pieces, Kind::Symbol),
            NodeKind::Regex { .. } => Ty::of(Kind::Regex),
            NodeKind::Array(items) => self.array(items),
            NodeKind::Hash(pairs) => self.hash(pairs),
            NodeKind::Range { start, end, .. } => {
                for end in start.into_iter().chain(end) {
                    let ty = self.value(end);
                    self.expect_kinds(ty, Kinds::NUMBER, end.span, format_args!("a range's end"));
                }
                Ty::of(Kind::Range)
            }
            NodeKind::TypeValue { otherwise, .. } => match otherwise {
                Some(otherwise) if self.reads_as_expression(otherwise) => self.value(otherwise),
                _ => Ty::of(Kind::Type),
            },
            NodeKind::SelfRef => self.check_self(node),
            NodeKind::Yield(values) => {
                values.iter().for_each(|value| _ = self.value(value));
                if let Some(function) = self.frame.function.filter(|_| self.frame.is_guarded) {
                    function.guards_block.set(true);
                }
                Ty::UNKNOWN
            }
            NodeKind::Unary(op, operand) => self.unary(op, operand, node.span),
            NodeKind::And(operands) => self.logical(operands, true),
            NodeKind::Or(operands) => self.logical(operands, false),
            NodeKind::While { condition, negated, body, .. } => self.while_loop(node.span, condition, negated, body),
            NodeKind::For { target, source, body, .. } => self.for_loop(node.span, target, source, body),
            NodeKind::Assign { target, value } => self.assign(target, value),
            NodeKind::Update { target, op, op_span, value } => self.update(target, op, op_span, value),
            NodeKind::Return(_) | NodeKind::Break(_) | NodeKind::Next(_) | NodeKind::Retry | NodeKind::Raise(_) => {
                self.jump(node)
            }
            NodeKind::Def(Def { name, .. }) | NodeKind::Class(Class { name, .. }) => {
                self.error(MISPLACED, name.span, format_args!("this declaration fails here; move it to the top level"));
                Ty::UNKNOWN
            }
            NodeKind::If { .. } | NodeKind::Case { .. } | NodeKind::Begin(_) | NodeKind::RescueModifier { .. } => {
                self.value(node)
            }
            _ => Ty::UNKNOWN,
        }
    }

    /// Checks that `self`, `@name` or `@@name` has an owner, and gives the type of `self`.
    pub(super) fn check_self(&mut self, node: &Node<'a>) -> Ty<'a> {
        let needs_instance = matches!(node.kind, NodeKind::Field(_));
        if let NodeKind::Field(text) = node.kind {
            self.sight(Word { text, span: Span { start: node.span.start + 1, ..node.span } }, Position::Field, None);
        }
        let receiver = self.frame.receiver.filter(|receiver| !needs_instance || receiver.is(Kind::Instance));
        if receiver.is_none() {
            let place = if needs_instance { "an instance method" } else { "a class or module" };
            let written = self.quoted(node.span);
            self.error(MISPLACED, node.span, format_args!("{written} exists only inside {place}"));
        }
        receiver.unwrap_or(Ty::UNKNOWN)
    }

    fn interpolated(&mut self, pieces: &'a [Piece<'a>], kind: Kind) -> Ty<'a> {
        for piece in pieces {
            if let Piece::Code(code) = piece {
                self.value(code);
            }
        }
        Ty::of(kind)
    }

    fn array(&mut self, items: &'a [Node<'a>]) -> Ty<'a> {
        let arena = self.arena;
        let exact = &*arena.alloc_slice_fill_iter(items.iter().map(|item| self.value(item)));
        let list = exact.iter().copied().reduce(Ty::or).map(|item| &*self.arena.alloc(List { item, exact }));
        Ty::of(Kind::Array).with(list.map_or(Detail::None, Detail::List))
    }

    fn hash(&mut self, pairs: &'a [Pair<'a>]) -> Ty<'a> {
        let arena = self.arena;
        let field = |pair: &'a Pair<'a>| Field { key: pair.key, optional: false, ty: self.value(&pair.value) };
        let fields = arena.alloc_slice_fill_iter(pairs.iter().map(field));
        Ty::of(Kind::Hash).with(Detail::Record(arena.alloc(Record { fields, others: None })))
    }

    fn class_body(&mut self, class: &'a Class<'a>) {
        let space = self.class().map_or(Space::Script, |parent| Space::Own(parent.id));
        let receiver = self.table.value(space, class.name.text).unwrap_or(Ty::UNKNOWN);
        self.sight(class.name, Position::Name, Some(Meaning::Entry(Entry::Value(receiver, ""))));
        let (outer, visible) = (self.frame, self.visible.len());
        self.frame = Frame { receiver: Some(receiver), first_visible: outer.first_visible, ..Frame::TOP };
        self.statements(class.body, Use::Dropped);
        self.hide_variables(visible);
        self.frame = outer;
    }

    fn def(&mut self, def: &'a Def<'a>) {
        let (space, receiver) = match self.class() {
            Some(class) if def.on_class => (Space::Own(class.id), self.frame.receiver),
            Some(class) => (Space::Instances(class.id), Some(Ty::held(Kind::Instance, class))),
            None => (Space::Script, self.frame.receiver),
        };
        let entry = self.table.get(space, def.name.text);
        self.sight(def.name, Position::Name, entry.map(Meaning::Entry));
        let function = match entry {
            Some(Entry::Function(function, _)) => Some(function),
            _ => None,
        };
        let function = function.filter(|known| matches!(known.origin, Origin::Script(own) if std::ptr::eq(own, def)));
        let (mark, visible) = (self.flow.mark(), self.visible.len());
        let first_visible = if self.environment.is_module { 0 } else { visible };
        let frame = Frame { receiver, function, returns: def.returns, first_visible, ..Frame::TOP };
        let outer = mem::replace(&mut self.frame, frame);
        self.flow.is_reachable = true;
        def.params.iter().for_each(|param| self.param(param));
        def.returns.into_iter().for_each(|ty| self.check_names(ty));
        self.body(def.body, Use::Returned, def.signature);
        if let Some(function) = function {
            function.inferred.set(self.frame.result.map_or(Ty::UNKNOWN, Ty::doubted));
            function.never_returns.set(self.frame.result.is_none() && !self.flow.is_reachable);
        }
        self.flow.is_reachable = true;
        self.hide_variables(visible);
        self.flow.undo(mark);
        self.frame = outer;
    }

    fn param(&mut self, param: &'a Param<'a>) {
        if let Some(default) = &param.default {
            let ty = self.value(default);
            if let Some(wanted) = param.ty {
                self.expect_type(ty, wanted, true, default.span, format_args!("this default"));
            }
        }
        let ty = match param.kind {
            ParamKind::Rest => Ty::of(Kind::Array),
            ParamKind::KeywordRest => Ty::of(Kind::Hash),
            ParamKind::Positional | ParamKind::Keyword => Ty::UNKNOWN,
        };
        let ty = self.bind_param(&param.name, param.ty, ty);
        if param.stores_field {
            self.store_field(param.name.text, ty.without(NIL), param.name.span);
        }
    }
}
