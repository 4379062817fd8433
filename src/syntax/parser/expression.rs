//! Operators, by precedence climbing.

use super::mistakes::{BAD_ARGUMENT, MISPLACED, UNEXPECTED};
use super::{Context, Parsed, Parser};
use crate::syntax::ast::{Arm, BinaryOp, ErrorClass, Node, NodeKind, Operation, UnaryOp};
use crate::syntax::token::{Kind, Token};
use crate::syntax::{Quoted, Span};

/// How tightly an operator binds, from loosest to tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Rescue,
    Ternary,
    Or,
    And,
    Equality,
    Comparison,
    Range,
    Intersect,
    Append,
    Sum,
    Product,
    Power,
    Postfix,
}

#[derive(Clone, Copy)]
enum Infix {
    Rescue,
    Ternary,
    Or,
    And,
    Range,
    /// An operator, and the level of its right operand.
    Binary(BinaryOp, Level),
}

fn infix(kind: Kind) -> Option<(Level, Infix)> {
    let equality = |op| (Level::Equality, Infix::Binary(op, Level::Comparison));
    let comparison = |op| (Level::Comparison, Infix::Binary(op, Level::Range));
    let sum = |op| (Level::Sum, Infix::Binary(op, Level::Product));
    let product = |op| (Level::Product, Infix::Binary(op, Level::Power));
    Some(match kind {
        Kind::Rescue => (Level::Rescue, Infix::Rescue),
        Kind::Question => (Level::Ternary, Infix::Ternary),
        Kind::OrOr => (Level::Or, Infix::Or),
        Kind::AndAnd => (Level::And, Infix::And),
        Kind::Equal => equality(BinaryOp::Equal),
        Kind::NotEqual => equality(BinaryOp::NotEqual),
        Kind::CaseEqual => equality(BinaryOp::CaseEqual),
        Kind::Match => equality(BinaryOp::Match),
        Kind::NotMatch => equality(BinaryOp::NotMatch),
        Kind::Less => comparison(BinaryOp::Less),
        Kind::LessOrEqual => comparison(BinaryOp::LessOrEqual),
        Kind::Greater => comparison(BinaryOp::Greater),
        Kind::GreaterOrEqual => comparison(BinaryOp::GreaterOrEqual),
        Kind::Compare => comparison(BinaryOp::Compare),
        Kind::TwoDots | Kind::ThreeDots => (Level::Range, Infix::Range),
        Kind::Ampersand => (Level::Intersect, Infix::Binary(BinaryOp::Intersect, Level::Append)),
        Kind::Append => (Level::Append, Infix::Binary(BinaryOp::Append, Level::Sum)),
        Kind::Plus => sum(BinaryOp::Add),
        Kind::Minus => sum(BinaryOp::Subtract),
        Kind::Star => product(BinaryOp::Multiply),
        Kind::Slash => product(BinaryOp::Divide),
        Kind::Percent => product(BinaryOp::Modulo),
        Kind::DoubleStar => (Level::Power, Infix::Binary(BinaryOp::Power, Level::Power)),
        _ => return None,
    })
}

/// Whether a class can define this operator as a method.
pub fn is_definable(kind: Kind) -> bool {
    matches!(infix(kind), Some((_, Infix::Binary(..))))
        && !matches!(kind, Kind::CaseEqual | Kind::Match | Kind::NotMatch)
}

impl<'a> Parser<'a> {
    pub(super) fn expression(&mut self) -> Parsed<Node<'a>> {
        self.expression_at(Level::Rescue)
    }

    /// An expression whose operators bind at least as tightly as `level`.
    pub(super) fn expression_at(&mut self, level: Level) -> Parsed<Node<'a>> {
        self.nested(|parser| parser.climb(level))
    }

    /// An expression that is a statement, and so already counted as a level of nesting.
    pub(super) fn whole_expression(&mut self) -> Parsed<Node<'a>> {
        self.climb(Level::Rescue)
    }

    /// Reads the members and operators that follow a compound statement's `end`.
    pub(super) fn continue_expression(&mut self, start: Span, head: Node<'a>) -> Parsed<Node<'a>> {
        let operand = self.chain(start, head)?;
        self.operators(start, operand, Level::Rescue)
    }

    fn climb(&mut self, level: Level) -> Parsed<Node<'a>> {
        let start = self.token.span;
        let operand = match self.token.kind {
            Kind::Minus if self.at_negative_number() => {
                self.advance();
                let number = self.number(start, true)?;
                self.chain(start, number)?
            }
            Kind::Minus => self.unary(UnaryOp::Minus)?,
            Kind::Plus => self.unary(UnaryOp::Plus)?,
            Kind::Bang => self.unary(UnaryOp::Not)?,
            Kind::TwoDots | Kind::ThreeDots => self.range(start, None)?,
            _ => {
                let head = self.primary()?;
                if self.may_link() { self.chain(start, head)? } else { head }
            }
        };
        if infix(self.token.kind).is_some() { self.operators(start, operand, level) } else { Ok(operand) }
    }

    fn at_negative_number(&self) -> bool {
        self.beyond().starts_with(|c: char| c.is_ascii_digit()) && {
            let number = self.peek();
            number.kind != Kind::BadNumber && self.token_after(number).kind != Kind::DoubleStar
        }
    }

    fn unary(&mut self, op: UnaryOp) -> Parsed<Node<'a>> {
        let start = self.advance();
        let operand = self.expression_at(Level::Power)?;
        Ok(self.node(start, NodeKind::Unary(op, self.boxed(operand))))
    }

    fn operators(&mut self, start: Span, mut left: Node<'a>, level: Level) -> Parsed<Node<'a>> {
        while let Some(operator) = self.operator(level) {
            self.deepen()?;
            let kind = match operator {
                Infix::Binary(..) => self.binary(left, operator, level)?,
                Infix::And => NodeKind::And(self.operands(left, Kind::AndAnd, Level::Equality)?),
                Infix::Or => NodeKind::Or(self.operands(left, Kind::OrOr, Level::And)?),
                Infix::Range => self.range(start, Some(self.boxed(left)))?.kind,
                Infix::Ternary => self.ternary(left)?,
                Infix::Rescue => self.rescue_modifier(left)?,
            };
            left = self.node(start, kind);
        }
        Ok(left)
    }

    /// The next token as an operator that continues an expression at `level`.
    fn operator(&mut self, level: Level) -> Option<Infix> {
        let (_, operator) = infix(self.token.kind).filter(|(own, _)| *own >= level)?;
        let continues = match self.token.kind {
            Kind::Rescue => !self.token.starts_line && !self.at_rescue_clause(),
            _ if !self.token.starts_line => true,
            Kind::Plus | Kind::Minus => self.beyond().starts_with([' ', '\t', '\r', '\n']),
            Kind::Star => !self.at_splat_assignment(),
            Kind::Percent => !self.starts_word_list(self.token),
            Kind::Slash => false,
            _ => true,
        };
        continues.then_some(operator)
    }

    /// Whether a `rescue` in the middle of a line cannot be a modifier.
    fn at_rescue_clause(&self) -> bool {
        let next = self.peek();
        matches!(next.kind, Kind::FatArrow | Kind::Semicolon | Kind::Then)
            || next.span.text(self.source).ends_with("Error")
                && ErrorClass::named(next.span.text(self.source)).is_some()
    }

    fn binary(&mut self, first: Node<'a>, operator: Infix, level: Level) -> Parsed<NodeKind<'a>> {
        let mut rest = self.list();
        let mut next = Some(operator);
        while let Some(Infix::Binary(op, operand_level)) = next {
            let op_span = self.advance();
            rest.push(Operation { op, op_span, operand: self.expression_at(operand_level)? });
            next = self.operator(level);
        }
        Ok(NodeKind::Binary { first: self.boxed(first), rest: rest.finish() })
    }

    fn operands(&mut self, first: Node<'a>, separator: Kind, level: Level) -> Parsed<&'a [Node<'a>]> {
        let mut operands = self.list();
        operands.push(first);
        while self.eat(separator) {
            operands.push(self.expression_at(level)?);
        }
        Ok(operands.finish())
    }

    fn range(&mut self, from: Span, start: Option<&'a Node<'a>>) -> Parsed<Node<'a>> {
        let exclusive = self.at(Kind::ThreeDots);
        self.advance();
        let has_end = self.starts_expression(self.token) && (self.context.in_brackets || !self.token.starts_line);
        let end = if has_end || start.is_none() { Some(self.expression_at(Level::Intersect)?) } else { None };
        Ok(self.node(from, NodeKind::Range { start, end: end.map(|end| self.boxed(end)), exclusive }))
    }

    fn ternary(&mut self, mut operand: Node<'a>) -> Parsed<NodeKind<'a>> {
        let mut arms = self.list();
        while self.eat(Kind::Question) {
            let chosen = self.within(Context { in_ternary: true, ..self.context }, Self::expression)?;
            arms.push(Arm { condition: operand, negated: false, body: self.alone(chosen) });
            self.expect(Kind::Colon, "the `:` of `condition ? a : b`")?;
            operand = self.expression_at(Level::Or)?;
        }
        Ok(NodeKind::If { arms: arms.finish(), otherwise: Some(self.alone(operand)) })
    }

    fn rescue_modifier(&mut self, attempt: Node<'a>) -> Parsed<NodeKind<'a>> {
        if self.peek().starts_line {
            return Err(self.refuse(UNEXPECTED, "after a value, `rescue` needs its fallback on the same line"));
        }
        self.advance();
        let fallback = self.expression()?;
        Ok(NodeKind::RescueModifier { attempt: self.boxed(attempt), fallback: self.boxed(fallback) })
    }

    pub(super) fn starts_expression(&self, token: Token) -> bool {
        use Kind::*;
        match token.kind {
            LeftParen | LeftBracket | LeftBrace | Minus | Plus | TwoDots | ThreeDots | Slash | SlashAssign => true,
            If | Unless | While | Until | For => true,
            Percent => self.starts_word_list(token),
            _ => self.starts_plain_value(token),
        }
    }

    /// Whether `token` starts an expression and could not continue one.
    pub(super) fn starts_plain_value(&self, token: Token) -> bool {
        use Kind::*;
        match token.kind {
            Name | Field | ClassVariable | Int | Float | BadNumber | Quote | Nil | True | False | SelfRef => true,
            Bang | Yield | Case | Begin => true,
            Colon => !self.context.in_ternary && token.spaced && self.starts_symbol(token),
            _ => false,
        }
    }

    fn primary(&mut self) -> Parsed<Node<'a>> {
        let start = self.token.span;
        let kind = match self.token.kind {
            Kind::Name => return self.name_or_call(),
            Kind::Int | Kind::Float => return self.number(start, false),
            Kind::Quote => return self.string(),
            Kind::Colon if self.starts_symbol(self.token) && !self.follows_word() => return self.symbol(),
            Kind::Slash | Kind::SlashAssign => return self.regex(),
            Kind::Percent if self.starts_word_list(self.token) => return self.word_list(),
            Kind::LeftParen => return self.parenthesized(),
            Kind::LeftBracket => return self.array(),
            Kind::LeftBrace => return self.hash_or_shape(),
            Kind::Yield => return self.yield_expression(),
            Kind::If | Kind::Unless | Kind::While | Kind::Until | Kind::For | Kind::Begin | Kind::Case => {
                return self.control(false);
            }
            Kind::Nil => NodeKind::Nil,
            Kind::True => NodeKind::Bool(true),
            Kind::False => NodeKind::Bool(false),
            Kind::SelfRef => NodeKind::SelfRef,
            Kind::Field => NodeKind::Field(&self.text()[1..]),
            Kind::ClassVariable => NodeKind::ClassVariable(&self.text()[2..]),
            _ => return Err(self.not_a_value()),
        };
        self.advance();
        Ok(Node { kind, span: start })
    }

    /// Whether the next token touches a word, as a label's colon does.
    fn follows_word(&self) -> bool {
        self.source[..self.token.span.start as usize].ends_with(|c: char| c == '_' || c.is_alphanumeric())
    }

    #[cold]
    fn not_a_value(&mut self) -> super::Failed {
        match self.token.kind {
            Kind::Raise | Kind::Return | Kind::Break | Kind::Next | Kind::Retry => {
                let keyword = Quoted(self.text());
                let message = format_args!(
                    "{keyword} is a statement, not a value; give it a line of its own, with `if` or `unless` after it, \
                     or wrap it in `begin … end`"
                );
                self.fail(MISPLACED, self.token.span, message)
            }
            Kind::Star | Kind::DoubleStar if !self.peek().spaced => self
                .refuse(BAD_ARGUMENT, "a splat is allowed only in a call; join arrays with `+`, hashes with `merge`"),
            _ => self.unexpected("a value"),
        }
    }

    fn parenthesized(&mut self) -> Parsed<Node<'a>> {
        let opener = self.advance();
        let inner = self.within(Context::BRACKETS, Self::expression)?;
        self.close(opener, Kind::RightParen)?;
        Ok(inner)
    }
}
