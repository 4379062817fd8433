//! Type annotations, and types written as values.

use foldhash::HashSet;

use super::mistakes::{BAD_TYPE, DUPLICATE};
use super::{Context, Failed, Parsed, Parser};
use crate::syntax::Quoted;
use crate::syntax::ast::{BasicType, Node, NodeKind, ShapeField, Type, TypeKind};
use crate::syntax::token::Kind;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Names {
    Any,
    /// As in a type that stands for a value, where any other name is an expression.
    BuiltIn,
}

fn is_built_in(name: &str) -> bool {
    BasicType::named(name.strip_suffix('?').unwrap_or(name)).is_some()
}

/// Whether `ty` says more than a hash of `nil`s and empty hashes could.
fn names_a_type(ty: &Type<'_>) -> bool {
    match ty.kind {
        TypeKind::Basic(BasicType::Nil) => false,
        TypeKind::Shape { fields, open } => open || fields.iter().any(|field| names_a_type(&field.ty)),
        _ => true,
    }
}

impl<'a> Parser<'a> {
    pub(super) fn annotation(&mut self) -> Parsed<&'a Type<'a>> {
        Ok(self.arena.alloc(self.union(Names::Any)?))
    }

    /// The type of a block's parameter, where a `|` may also close the list.
    pub(super) fn annotation_before_bar(&mut self) -> Parsed<&'a Type<'a>> {
        let has_more = |parser: &mut Self| parser.at(Kind::Pipe) && parser.looks_like(Self::arm_before_bar);
        Ok(self.arena.alloc(self.arms(Names::Any, has_more)?))
    }

    fn arm_before_bar(&mut self) -> Parsed<bool> {
        self.advance();
        if self.token.starts_line {
            return Ok(false);
        }
        let is_variable = matches!(self.atom(Names::Any)?.kind,
            TypeKind::Named { name, .. } if !name.starts_with(char::is_uppercase));
        Ok(self.at(Kind::Pipe) || (self.at(Kind::Comma) && !is_variable))
    }

    fn union(&mut self, names: Names) -> Parsed<Type<'a>> {
        self.arms(names, |parser| parser.at(Kind::Pipe))
    }

    fn arms(&mut self, names: Names, has_more: fn(&mut Self) -> bool) -> Parsed<Type<'a>> {
        let first = self.atom(names)?;
        if !has_more(self) {
            return Ok(first);
        }
        let start = first.span;
        let mut arms = self.list();
        arms.push(first);
        loop {
            self.advance();
            arms.push(self.atom(names)?);
            if !has_more(self) {
                return Ok(Type { kind: TypeKind::Union(arms.finish()), span: self.since(start) });
            }
        }
    }

    fn atom(&mut self, names: Names) -> Parsed<Type<'a>> {
        let start = self.token.span;
        let mut kind = self.nested(|parser| match parser.token.kind {
            Kind::LeftBrace => parser.within(Context::BRACKETS, |parser| parser.shape(names)),
            Kind::Name | Kind::Nil => parser.named_type(names),
            _ => Err(parser.unexpected("a type")),
        })?;
        let is_marked = self.source[..self.previous_end as usize].ends_with('?');
        if is_marked || self.eat_inline(Kind::Question) {
            kind = TypeKind::Nullable(self.arena.alloc(Type { kind, span: self.since(start) }));
        }
        Ok(Type { kind, span: self.since(start) })
    }

    fn named_type(&mut self, names: Names) -> Parsed<TypeKind<'a>> {
        if names == Names::BuiltIn && !is_built_in(self.text()) {
            return Err(Failed);
        }
        let mut word = self.take_word();
        let mut namespace = None;
        if names == Names::Any && self.eat_inline(Kind::Dot) {
            namespace = Some(word.text);
            word = self.word("the name of a class or enum")?;
        }
        let name = word.text.strip_suffix('?').unwrap_or(word.text);
        if name.ends_with('?') {
            return Err(self.fail(BAD_TYPE, word.span, format_args!("a type takes one `?` at most")));
        }
        let basic = BasicType::named(name).filter(|_| namespace.is_none());
        if !self.eat_inline(Kind::Less) {
            return Ok(basic.map_or(TypeKind::Named { namespace, name }, TypeKind::Basic));
        }
        let kind = match basic {
            Some(BasicType::Array | BasicType::Hash) if name != word.text => {
                return Err(self.fail(BAD_TYPE, word.span, format_args!("the `?` goes last, as in `array<int>?`")));
            }
            Some(BasicType::Array) => TypeKind::Array(self.arena.alloc(self.union(names)?)),
            Some(BasicType::Hash) => {
                let key = self.arena.alloc(self.union(names)?);
                self.expect(Kind::Comma, "`,` and a second type, as in `hash<string, int>`")?;
                TypeKind::Hash(key, self.arena.alloc(self.union(names)?))
            }
            _ => {
                let message = format_args!("only `array` and `hash` take types in `< >`, not {}", Quoted(name));
                return Err(self.fail(BAD_TYPE, word.span, message));
            }
        };
        // In `array<int>= []`, the `>` is half of a token.
        if !matches!(self.token.kind, Kind::Greater | Kind::GreaterOrEqual) {
            return Err(self.unexpected("`>`, as in `array<int>` and `hash<string, int>`"));
        }
        self.resume_at(self.token.span.start as usize + 1);
        Ok(kind)
    }

    fn shape(&mut self, names: Names) -> Parsed<TypeKind<'a>> {
        let opener = self.advance();
        let mut fields = self.list();
        let mut keys = HashSet::default();
        let mut open = false;
        let mut has_more = !self.at(Kind::RightBrace);
        while has_more {
            open = self.eat(Kind::ThreeDots);
            if open {
                break;
            }
            let start = self.token.span;
            let field = self.shape_field(names)?;
            if !keys.insert(field.key) {
                self.report(DUPLICATE, start, format_args!("this shape already has a field of that name"));
            }
            fields.push(field);
            has_more = self.eat(Kind::Comma);
        }
        self.close(opener, Kind::RightBrace)?;
        Ok(TypeKind::Shape { fields: fields.finish(), open })
    }

    fn shape_field(&mut self, names: Names) -> Parsed<ShapeField<'a>> {
        let (key, optional) = if self.at(Kind::Quote) {
            (self.plain_string("a field's name cannot interpolate")?, false)
        } else if self.token.kind.is_word() {
            let label = self.take_word().text;
            (label.strip_suffix('?').unwrap_or(label).as_bytes(), label.ends_with('?'))
        } else {
            return Err(self.unexpected("a field, as in `{ id: int }`"));
        };
        self.expect(Kind::Colon, "`:` and the field's type")?;
        Ok(ShapeField { key, optional, ty: self.union(names)? })
    }

    pub(super) fn hash_or_shape(&mut self) -> Parsed<Node<'a>> {
        self.type_value(Self::hash, |parser| parser.atom(Names::BuiltIn)).map_or_else(|| self.hash(), Ok)
    }

    /// A built-in type that is a whole argument, as in `JSON.parse_as(text, array<int>)`.
    pub(super) fn type_argument(&mut self) -> Option<Node<'a>> {
        let may_be_type = match self.token.kind {
            Kind::Name => is_built_in(self.text()),
            Kind::Nil => self.peek().kind == Kind::Pipe,
            kind => kind == Kind::LeftBrace,
        };
        if !may_be_type {
            return None;
        }
        self.type_value(Self::hash_or_expression, |parser| {
            let ty = parser.union(Names::BuiltIn)?;
            if matches!(parser.token.kind, Kind::Comma | Kind::RightParen) { Ok(ty) } else { Err(Failed) }
        })
    }

    fn hash_or_expression(&mut self) -> Parsed<Node<'a>> {
        if self.at(Kind::LeftBrace) { self.hash() } else { self.expression() }
    }

    /// Reads the same text as a type and, where it can be, as an expression.
    fn type_value(
        &mut self,
        as_expression: fn(&mut Self) -> Parsed<Node<'a>>,
        as_type: fn(&mut Self) -> Parsed<Type<'a>>,
    ) -> Option<Node<'a>> {
        let start = self.checkpoint();
        let ty = self.guess(|parser| {
            as_type(parser).ok().filter(|ty| names_a_type(ty) && parser.errors.len() == start.errors).ok_or(Failed)
        })?;
        self.rewind(&start);
        let otherwise = self.guess(|parser| {
            let node = parser.nested(as_expression)?;
            if parser.previous_end == ty.span.end { Ok(parser.boxed(node)) } else { Err(Failed) }
        });
        self.resume_at(ty.span.end as usize);
        Some(Node { span: ty.span, kind: NodeKind::TypeValue { ty: self.arena.alloc(ty), otherwise } })
    }
}
