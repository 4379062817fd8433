//! A function's parameters and return type.

use super::mistakes::{BAD_PARAMETER, BAD_TYPE, FOREIGN};
use super::{Context, Failed, Parsed, Parser, Signature, name};
use crate::syntax::ast::{BasicType, Param, ParamKind, Type, TypeKind};
use crate::syntax::token::{Kind, Token};

/// Whether a value of the collection type `wanted` can have the type `ty`.
fn admits(ty: &Type<'_>, wanted: BasicType) -> bool {
    match ty.kind {
        TypeKind::Basic(basic) => basic == wanted || basic == BasicType::Any,
        TypeKind::Array(_) => wanted == BasicType::Array,
        TypeKind::Hash(..) | TypeKind::Shape { .. } => wanted == BasicType::Hash,
        TypeKind::Nullable(inner) => admits(inner, wanted),
        TypeKind::Union(arms) => arms.iter().any(|arm| admits(arm, wanted)),
        TypeKind::Named { .. } => false,
    }
}

impl<'a> Parser<'a> {
    pub(super) fn signature(&mut self) -> Parsed<Signature<'a>> {
        let opener = self.token.span;
        let params = match self.token.kind {
            _ if self.token.starts_line => &[],
            Kind::LeftParen => {
                self.advance();
                let params =
                    if self.at(Kind::RightParen) { &[] } else { self.within(Context::BRACKETS, Self::params)? };
                self.close(opener, Kind::RightParen)?;
                params
            }
            Kind::Name | Kind::Field | Kind::Star | Kind::DoubleStar | Kind::Ampersand => self.params()?,
            _ => &[],
        };
        if self.at(Kind::Arrow) && self.token.starts_line {
            return Err(self.refuse(BAD_TYPE, "the return type belongs on the last line of the signature"));
        }
        if self.at_inline(Kind::Assign) {
            return Err(self.refuse(FOREIGN, "a function's body follows its parameters and ends with `end`"));
        }
        Ok((params, if self.eat(Kind::Arrow) { Some(self.annotation()?) } else { None }))
    }

    fn params(&mut self) -> Parsed<&'a [Param<'a>]> {
        let mut params = self.list::<Param<'a>>();
        loop {
            let param = self.param()?;
            let may_repeat = matches!(param.kind, ParamKind::Positional | ParamKind::Keyword);
            if params.last().is_some_and(|last| last.kind > param.kind || (last.kind == param.kind && !may_repeat)) {
                let message =
                    format_args!("parameters come in this order: positional, one `*rest`, keywords, one `**rest`");
                self.report(BAD_PARAMETER, param.name.span, message);
            }
            params.push(param);
            if !self.eat(Kind::Comma) {
                return Ok(params.finish());
            }
        }
    }

    fn param(&mut self) -> Parsed<Param<'a>> {
        if self.at(Kind::Ampersand) {
            return Err(
                self.refuse(FOREIGN, "a block needs no parameter; run it with `yield` and test with `block_given?`")
            );
        }
        let (kind, collection) = if self.eat(Kind::Star) {
            (ParamKind::Rest, Some(BasicType::Array))
        } else if self.eat(Kind::DoubleStar) {
            (ParamKind::KeywordRest, Some(BasicType::Hash))
        } else {
            (ParamKind::Positional, None)
        };
        let stores_field = collection.is_none() && self.at(Kind::Field);
        let mut word = if stores_field { self.take_word() } else { self.word("a parameter's name")? };
        word.text = word.text.trim_start_matches('@');
        let mut param = Param { name: name(word), kind, stores_field, ty: None, default: None };
        match collection {
            Some(collection) => param.ty = self.rest_annotation(collection)?,
            None => self.type_and_default(&mut param)?,
        }
        if stores_field && param.kind == ParamKind::Keyword {
            self.report(BAD_PARAMETER, word.span, format_args!("a keyword parameter cannot be an instance variable"));
        }
        if !self.locals.bind(word.text) {
            self.repeated_param(word);
        }
        Ok(param)
    }

    fn rest_annotation(&mut self, collection: BasicType) -> Parsed<Option<&'a Type<'a>>> {
        let ty = if self.eat_inline(Kind::Colon) { Some(self.annotation()?) } else { None };
        if let Some(ty) = ty.filter(|ty| !admits(ty, collection)) {
            let example = if collection == BasicType::Array { "array<int>" } else { "hash<string, int>" };
            self.report(
                BAD_TYPE,
                ty.span,
                format_args!("this parameter gathers values, so its type is like `{example}`"),
            );
        }
        if self.at(Kind::Assign) {
            return Err(self.refuse(BAD_PARAMETER, "a `*` or `**` parameter cannot have a default; it starts empty"));
        }
        Ok(ty)
    }

    fn type_and_default(&mut self, param: &mut Param<'a>) -> Parsed<()> {
        if self.eat_inline(Kind::Colon) {
            if !self.ends_param(self.token) {
                param.ty = self.param_type()?;
                if param.ty.is_none() {
                    param.default = Some(self.expression()?);
                }
            }
            if param.ty.is_none() || self.eat_inline(Kind::Colon) {
                param.kind = ParamKind::Keyword;
                if param.ty.is_some() && !self.ends_param(self.token) {
                    return Err(self.refuse(BAD_PARAMETER, "a keyword parameter has a type or a default, not both"));
                }
                return Ok(());
            }
        }
        if self.eat_inline(Kind::Assign) {
            param.default = Some(self.expression()?);
        }
        Ok(())
    }

    fn ends_param(&self, token: Token) -> bool {
        matches!(token.kind, Kind::Comma | Kind::RightParen | Kind::Arrow | Kind::Semicolon | Kind::EndOfSource)
            || (token.starts_line && !self.context.in_brackets)
    }

    /// After `name:`, reads a type, unless what follows is a keyword parameter's default.
    fn param_type(&mut self) -> Parsed<Option<&'a Type<'a>>> {
        let continues_type = |token: Token| matches!(token.kind, Kind::Assign | Kind::Pipe | Kind::Colon);
        let is_type = match self.token.kind {
            Kind::Nil => continues_type(self.peek()),
            Kind::Name => {
                let next = self.peek();
                match next.kind {
                    Kind::Less => !self.locals.is_own(self.text()),
                    Kind::Dot => {
                        let member = self.token_after(next);
                        let (text, last) = (member.span.text(self.source), self.token_after(member));
                        !self.locals.is_own(self.text())
                            && text.starts_with(char::is_uppercase)
                            && (continues_type(last) || (text.contains(char::is_lowercase) && self.ends_param(last)))
                    }
                    _ => continues_type(next) || self.ends_param(next),
                }
            }
            Kind::LeftBrace => {
                return Ok(self.guess(|parser| {
                    let ty = parser.annotation()?;
                    let is_whole = parser.ends_param(parser.token) && !parser.could_be_default(ty);
                    if is_whole || continues_type(parser.token) { Ok(ty) } else { Err(Failed) }
                }));
            }
            _ => false,
        };
        if is_type { self.annotation().map(Some) } else { Ok(None) }
    }

    /// Whether a shape is better read as a hash: it is empty, or holds `nil`, `{}` or an earlier parameter.
    fn could_be_default(&self, ty: &Type<'a>) -> bool {
        match ty.kind {
            TypeKind::Shape { fields, open } => {
                !open && (fields.is_empty() || fields.iter().any(|field| self.could_be_default(&field.ty)))
            }
            TypeKind::Basic(BasicType::Nil) => true,
            TypeKind::Named { namespace: Some(namespace), .. } => self.locals.is_own(namespace),
            _ => self.locals.is_own(ty.span.text(self.source)),
        }
    }
}
