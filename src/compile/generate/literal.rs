//! Literals. One that holds only literals is made once, as a constant: a write copies it, as it would any shared value.

use std::cell::Cell;

use super::emit::LATER;
use super::expression::after;
use super::*;
use crate::compile::declarations::Global;
use crate::syntax::ast::{self, LinkKind, Node, NodeKind, Pair, Piece};
use crate::value::{Array, EnumMember, Hash, Range, Type, Value};

/// Longer literals are built in parts, to keep frames small.
const MOST_AT_ONCE: usize = 32;

impl<'a> Generator<'a> {
    pub(super) fn load(&mut self, value: Value, dst: Reg, span: Span) {
        self.emit(Op::Load { dst, value }, span);
    }

    pub(super) fn constant(&mut self, value: Value, dest: Dest, span: Span) {
        if dest != Dest::Discard {
            self.via_register(dest, span, |this, dst| this.load(value, dst, span));
        }
    }

    pub(super) fn scalar_of(&mut self, node: &'a Node<'a>) -> Option<Value> {
        Some(match node.kind {
            NodeKind::Nil => Value::NIL,
            NodeKind::Bool(truth) => truth.into(),
            NodeKind::Int(int) => made(Value::int(int)),
            NodeKind::Float(float) => made(Value::float(float)),
            NodeKind::Str(text) => self.string(text).into(),
            NodeKind::Symbol(name) => self.string(name).to_symbol().into(),
            _ => return None,
        })
    }

    pub(super) fn constant_of(&mut self, node: &'a Node<'a>) -> Option<Value> {
        // Looking only a few levels down keeps this linear for literals that turn out not to be constant.
        const DEEPEST: u32 = 3;
        if self.options.optimize { self.constant_within(node, DEEPEST) } else { self.scalar_of(node) }
    }

    fn constant_within(&mut self, node: &'a Node<'a>, depth: u32) -> Option<Value> {
        let bound = |end: Option<&Node>| match end.map(|end| &end.kind) {
            Some(NodeKind::Int(int)) => Some(Some(*int)),
            end => end.is_none().then_some(None),
        };
        match node.kind {
            NodeKind::Array(items) if depth > 0 => {
                let items: Vec<_> =
                    items.iter().map(|item| self.constant_within(item, depth - 1)).collect::<Option<_>>()?;
                Some(made(Array::from_slice(&items)).into_constant().into())
            }
            NodeKind::Hash(pairs) if depth > 0 => {
                let values: Vec<_> =
                    pairs.iter().map(|pair| self.constant_within(&pair.value, depth - 1)).collect::<Option<_>>()?;
                let mut hash = made(Hash::with_capacity(pairs.len()));
                pairs.iter().zip(values).for_each(|(pair, value)| made(hash.insert(self.string(pair.key), value)));
                Some(hash.into_constant().into())
            }
            NodeKind::Range { start, end, exclusive } => {
                Some(made(Value::new(Range { start: bound(start)?, end: bound(end)?, exclusive })))
            }
            NodeKind::Chain { head, links: [link] } => self.enum_member(head, link),
            _ => self.scalar_of(node),
        }
    }

    /// `E::M`, where both are known.
    pub(super) fn enum_member(&mut self, head: &Node, link: &'a ast::Link<'a>) -> Option<Value> {
        let LinkKind::Scoped(call @ ast::Call { args: [], parenthesized: false, block: None, .. }) = link.kind else {
            return None;
        };
        let Global::Enum(owner) = self.declared_as(head)? else { return None };
        let owner = self.enums[owner].clone();
        let index = owner.members.position(&self.string(call.name.text))? as u32;
        Some(made(Value::new(EnumMember { owner, index })))
    }

    pub(super) fn metered_literal(&mut self, node: &'a Node<'a>, dst: Reg) {
        let literal = match node.kind {
            NodeKind::BigInt { negative, radix, digits } => {
                Literal::BigInt { digits: self.string(digits), radix, negative }
            }
            NodeKind::Regex { source, ignore_case, dot_all } => {
                Literal::Regex { source: self.string(source), ignore_case, dot_all }
            }
            _ => unreachable!("no other literal is metered"),
        };
        self.emit(Op::MakeLiteral { dst, literal: Box::new(literal) }, node.span);
    }

    /// Evaluates `nodes` into temporaries that lie in a row.
    pub(super) fn in_a_row(&mut self, nodes: impl IntoIterator<Item = &'a Node<'a>>) -> Regs {
        let first = Reg(self.frame.top);
        for node in nodes {
            self.argument_in_temporary(node);
        }
        Regs::between(first, Reg(self.frame.top))
    }

    pub(super) fn array(&mut self, items: &'a [Node<'a>], dst: Reg, span: Span) {
        if items.len() <= MOST_AT_ONCE {
            let items = self.in_a_row(items);
            return self.emit(Op::MakeArray { dst, items }, span);
        }
        self.via_temporary(Dest::Reg(dst), span, |this, array| {
            this.array(&[], array, span);
            items.chunks(MOST_AT_ONCE).for_each(|chunk| this.push_all(array, chunk, span));
        });
    }

    pub(super) fn push_all(&mut self, array: Reg, items: impl IntoIterator<Item = &'a Node<'a>>, span: Span) {
        self.scoped(|this| {
            let items = this.in_a_row(items);
            this.emit(Op::PushAll { array, items }, span);
        });
    }

    pub(super) fn hash(&mut self, pairs: impl Iterator<Item = &'a Pair<'a>> + Clone, dst: Reg, span: Span) {
        let count = pairs.clone().count();
        let mut keys = made(Hash::with_capacity(count.min(MOST_AT_ONCE)));
        pairs.clone().take(MOST_AT_ONCE).for_each(|pair| made(keys.insert(self.string(pair.key), Value::NIL)));
        if keys.len() == count {
            let values = self.in_a_row(pairs.map(|pair| &pair.value));
            return self.emit(Op::MakeHash { dst, values, keys }, span);
        }
        self.via_temporary(Dest::Reg(dst), span, |this, hash| {
            this.load(made(Hash::new()).into_constant().into(), hash, span);
            pairs.for_each(|pair| this.add_pair(hash, pair));
        });
    }

    pub(super) fn add_pair(&mut self, target: Reg, pair: &'a Pair<'a>) {
        self.scoped(|this| {
            let (src, key) = (this.operand(&pair.value), this.string(pair.key));
            let mode = Mode::taking([false, src.take]);
            this.emit(Op::SetKey { mode, target, src: src.reg, hint: Cell::new(0), key }, pair.key_span);
        });
    }

    pub(super) fn range(
        &mut self,
        start: Option<&'a Node<'a>>,
        end: Option<&'a Node<'a>>,
        exclusive: bool,
        dst: Reg,
        span: Span,
    ) {
        let [a, b] = [start, end].map(|bound| match bound {
            Some(bound) => self.operand_before(bound, after(bound.span, span)),
            None => {
                let open = self.temporary();
                self.load(Value::UNSET, open, span);
                Src::taken(open)
            }
        });
        self.emit(Op::MakeRange { mode: Mode::taking([a.take, b.take]), dst, a: a.reg, b: b.reg, exclusive }, span);
    }

    pub(super) fn interpolation(&mut self, pieces: &'a [Piece<'a>], is_symbol: bool, dst: Reg, span: Span) {
        let first = Reg(self.frame.top);
        let mut texts = vec![Str::EMPTY];
        for piece in pieces {
            match piece {
                Piece::Text(text) => made(texts.last_mut().expect("there is always one").append(text)),
                Piece::Code(code) => {
                    if texts.len() > MOST_AT_ONCE {
                        self.interpolate(first, std::mem::replace(&mut texts, vec![Str::EMPTY; 2]), false, first, span);
                        self.frame.top = first.plus(1).0;
                    }
                    let is_moved = self.movable(code).is_some();
                    let src = if is_moved { Src::taken(self.argument_in_temporary(code)) } else { self.operand(code) };
                    let part = if src.take { src.reg } else { self.temporary() };
                    self.emit(Op::OwnText { mode: src.mode(), dst: part, src: src.reg }, code.span);
                    texts.push(Str::EMPTY);
                }
            }
        }
        self.interpolate(first, texts, is_symbol, dst, span);
    }

    fn interpolate(&mut self, first: Reg, texts: Vec<Str>, is_symbol: bool, dst: Reg, span: Span) {
        let parts = Regs::between(first, Reg(self.frame.top));
        self.emit(Op::Interpolate { dst, parts, template: Box::new(Template { texts, is_symbol }) }, span);
    }

    /// A type, unless one of its names turns out to mean something else.
    pub(super) fn type_value(&mut self, written: &ast::Type, otherwise: Option<&'a Node<'a>>, dest: Dest, span: Span) {
        let mut names = Vec::new();
        otherwise.into_iter().for_each(|expression| names_within(expression, &mut names));
        if let Some(expression) = otherwise.filter(|_| names.iter().any(|name| self.is_defined(name))) {
            return self.expression(expression, dest);
        }
        let (as_expression, end) = (self.out.label(), self.out.label());
        for name in names {
            let name = self.string(name.text);
            self.out.emit_to(Op::JumpIfGlobal { to: LATER, name }, as_expression, span);
        }
        let ty = made(Type::from_syntax(written, &mut self.type_ids).and_then(Value::new));
        self.constant(ty, dest, span);
        if let Some(expression) = otherwise {
            self.out.jump(end, span);
            self.out.bind(as_expression);
            self.expression(expression, dest);
        }
        self.out.bind(end);
    }
}

fn names_within<'a>(node: &'a Node<'a>, names: &mut Vec<&'a ast::Name<'a>>) {
    match node.kind {
        NodeKind::Name(name) => names.push(name),
        NodeKind::Hash(pairs) => pairs.iter().for_each(|pair| names_within(&pair.value, names)),
        NodeKind::TypeValue { otherwise: Some(inner), .. } => names_within(inner, names),
        _ => {}
    }
}
