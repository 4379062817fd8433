//! Bodies and simple statements, and finding the next statement after an error.

use super::declaration::Owner;
use super::mistakes::{BAD_TARGET, FOREIGN, MISPLACED, UNEXPECTED};
use super::{Checkpoint, Context, Failed, Parsed, Parser, name};
use crate::syntax::Quoted;
use crate::syntax::ast::{Arg, Arm, BinaryOp, Body, Call, Node, NodeKind, UpdateOp};
use crate::syntax::lexer::{line_end, token_at};
use crate::syntax::token::Kind;

impl<'a> Parser<'a> {
    /// The statements of a function, block, branch or loop.
    pub(super) fn body(&mut self) -> Parsed<Body<'a>> {
        self.within(Context::BODY, |parser| parser.statements(&mut Owner::Other))
    }

    pub(super) fn statements(&mut self, owner: &mut Owner<'a>) -> Parsed<Body<'a>> {
        let is_script = matches!(owner, Owner::Script(_));
        let mut statements = self.list();
        loop {
            self.skip_semicolons();
            if self.at(Kind::EndOfSource) || (self.token.kind.ends_body() && !is_script) {
                return Ok(statements.finish());
            }
            self.note_statement();
            let start = self.checkpoint();
            match self.statement(owner) {
                Ok(statement) => statements.extend(statement),
                // The statement that began this line is the one to skip.
                Err(Failed) if self.guessing || !(start.token.starts_line || is_script) => return Err(Failed),
                Err(Failed) => {
                    self.skip_statement(&start);
                    statements.push(self.node(start.token.span, NodeKind::Invalid));
                }
            }
        }
    }

    /// Skips the rest of a failed statement, going by indentation since its brackets cannot be trusted.
    fn skip_statement(&mut self, start: &Checkpoint) {
        self.unwind(start);
        if self.errors.len() >= self.max_errors || self.rereading_left == 0 {
            return self.resume_at(self.source.len());
        }
        let source = self.source;
        let own_indent = self.indent(start.token.span);
        while !self.at(Kind::EndOfSource) {
            let (token, kind) = (self.token, self.token.kind);
            if token.starts_line && token.span.start > start.token.span.start {
                let continues = kind.ends_body() || matches!(kind, Kind::RightParen | Kind::RightBracket | Kind::Dot);
                let is_culprit =
                    kind != Kind::Def && self.errors.last().is_some_and(|error| error.span.start == token.span.start);
                let indent = self.indent(token.span);
                if indent < own_indent || (indent == own_indent && !continues && !is_culprit) {
                    return;
                }
            }
            let end = line_end(source.as_bytes(), token.span.end as usize);
            (self.previous_end, self.token) = (end as u32, token_at(source, end));
        }
    }

    /// A visibility section leaves no node.
    fn statement(&mut self, owner: &mut Owner<'a>) -> Parsed<Option<Node<'a>>> {
        if self.token.kind.ends_body() {
            return Err(self.stray_closer());
        }
        if self.at_declaration(owner) {
            return self.nested(|parser| parser.declaration(owner));
        }
        self.nested(|parser| {
            let statement = match parser.token.kind {
                Kind::If | Kind::Unless | Kind::While | Kind::Until | Kind::For | Kind::Begin => parser.compound()?,
                _ => parser.simple_statement()?,
            };
            parser.modified(statement).map(Some)
        })
    }

    fn stray_closer(&mut self) -> Failed {
        // After an earlier error, the opener was probably skipped.
        if !self.errors.is_empty() {
            return Failed;
        }
        let opener = match self.token.kind {
            Kind::Else | Kind::Elsif => "`if`",
            Kind::When => "`case`",
            Kind::Rescue | Kind::Ensure => "`begin` or `def`",
            Kind::RightBrace => "`{`",
            _ => "`def`, `if`, `do` or other opener",
        };
        let found = Quoted(self.text());
        self.fail(UNEXPECTED, self.token.span, format_args!("this {found} has no {opener} to belong to"))
    }

    fn compound(&mut self) -> Parsed<Node<'a>> {
        let start = self.token.span;
        let mut statement = self.control(true)?;
        if self.at_modifier() {
            let message = "a modifier cannot follow `end`; to test last, write `loop do … break if done end`";
            return Err(self.refuse(MISPLACED, message));
        }
        let is_chained = matches!(self.token.kind, Kind::Dot | Kind::SafeDot);
        if !is_chained && (self.token.starts_line || self.token.kind.ends_body() && !self.at(Kind::Rescue)) {
            return Ok(statement);
        }
        if let NodeKind::While { is_statement, .. } | NodeKind::For { is_statement, .. } = &mut statement.kind {
            *is_statement = matches!(self.token.kind, Kind::Semicolon | Kind::Name);
        }
        self.continue_expression(start, statement)
    }

    pub(super) fn at_modifier(&self) -> bool {
        self.token.kind.is_modifier() && !self.token.starts_line
    }

    fn modified(&mut self, statement: Node<'a>) -> Parsed<Node<'a>> {
        if !self.at_modifier() {
            return Ok(statement);
        }
        self.deepen()?;
        let (start, modifier) = (statement.span, self.token.kind);
        self.advance();
        let (condition, body) = (self.expression()?, self.alone(statement));
        if self.at_modifier() {
            return Err(self.refuse(MISPLACED, "a statement takes only one modifier; join conditions with `&&`"));
        }
        let negated = matches!(modifier, Kind::Unless | Kind::Until);
        let kind = match modifier {
            Kind::If | Kind::Unless => {
                NodeKind::If { arms: self.arena.alloc([Arm { condition, negated, body }]), otherwise: None }
            }
            _ => NodeKind::While { condition: self.boxed(condition), negated, body, is_statement: true },
        };
        Ok(self.node(start, kind))
    }

    fn simple_statement(&mut self) -> Parsed<Node<'a>> {
        match self.token.kind {
            Kind::Return | Kind::Break | Kind::Next | Kind::Retry | Kind::Raise => self.jump(),
            Kind::Star => self.destructuring(),
            Kind::Name if self.text() == "assert" && self.beyond().starts_with([' ', '\t']) => self.assertion(),
            _ => self.expression_or_assignment(),
        }
    }

    /// Whether a value follows on this line, after a word that may also stand alone.
    pub(super) fn at_operand(&self) -> bool {
        !self.token.starts_line && !self.token.kind.is_modifier() && self.starts_expression(self.token)
    }

    fn jump(&mut self) -> Parsed<Node<'a>> {
        let (keyword, start) = (self.token.kind, self.advance());
        if self.at_inline(Kind::Assign) {
            let keyword = Quoted(start.text(self.source));
            return Err(self.fail(
                BAD_TARGET,
                start,
                format_args!("{keyword} is a keyword, so it cannot name a variable"),
            ));
        }
        if keyword == Kind::Raise && self.at_inline(Kind::LeftParen) && self.looks_like(Self::two_in_parentheses) {
            return Err(self.refuse(FOREIGN, "`raise` takes no parentheses; write `raise ArgumentError, \"message\"`"));
        }
        let values = if self.at_operand() { self.values()? } else { &[] };
        let (most, limit) = match keyword {
            Kind::Return => (usize::MAX, ""),
            Kind::Raise => (2, "a message, or an error class and a message"),
            Kind::Retry => (0, "no value"),
            _ => (1, "one value; put several in an array"),
        };
        if let Some(extra) = values.get(most) {
            let keyword = start.text(self.source);
            return Err(self.fail(UNEXPECTED, extra.span, format_args!("`{keyword}` takes {limit}")));
        }
        let kind = match keyword {
            Kind::Return => NodeKind::Return(self.gathered(values)),
            Kind::Break => NodeKind::Break(values.first()),
            Kind::Next => NodeKind::Next(values.first()),
            Kind::Retry => NodeKind::Retry,
            _ => NodeKind::Raise(values),
        };
        Ok(self.node(start, kind))
    }

    fn two_in_parentheses(&mut self) -> Parsed<bool> {
        self.advance();
        Ok(self.eat(Kind::Name) && self.at(Kind::Comma))
    }

    /// Expressions separated by commas, outside brackets.
    fn values(&mut self) -> Parsed<&'a [Node<'a>]> {
        let mut values = self.list();
        loop {
            values.push(self.expression()?);
            if !self.eat_comma_within_line()? {
                return Ok(values.finish());
            }
        }
    }

    /// One value as itself, and several as an array.
    fn gathered(&self, values: &'a [Node<'a>]) -> Option<&'a Node<'a>> {
        match values {
            [first, _, ..] => Some(self.boxed(self.node(first.span, NodeKind::Array(values)))),
            _ => values.first(),
        }
    }

    pub(super) fn eat_comma_within_line(&mut self) -> Parsed<bool> {
        if self.at_inline(Kind::Comma) && self.peek().starts_line {
            return Err(self.refuse(UNEXPECTED, "a comma continues a line only inside `( )`, `[ ]` or `{ }`"));
        }
        Ok(self.eat_inline(Kind::Comma))
    }

    fn assertion(&mut self) -> Parsed<Node<'a>> {
        let next = self.peek();
        if next.starts_line || next.kind.is_modifier() || !self.starts_expression(next) {
            return self.expression_or_assignment();
        }
        let word = self.take_word();
        let mut args = self.list();
        loop {
            args.push(Arg::Positional(self.expression()?));
            if !self.eat_comma_within_line()? {
                break;
            }
        }
        let call = Call { name: name(word), args: args.finish(), parenthesized: false, block: None };
        Ok(self.node(word.span, NodeKind::Call(self.arena.alloc(call))))
    }

    fn expression_or_assignment(&mut self) -> Parsed<Node<'a>> {
        let start = self.checkpoint();
        let expression = self.whole_expression()?;
        let op = match self.token.kind {
            Kind::Assign => None,
            Kind::PlusAssign => Some(UpdateOp::Binary(BinaryOp::Add)),
            Kind::MinusAssign => Some(UpdateOp::Binary(BinaryOp::Subtract)),
            Kind::StarAssign => Some(UpdateOp::Binary(BinaryOp::Multiply)),
            Kind::SlashAssign if !self.token.starts_line => Some(UpdateOp::Binary(BinaryOp::Divide)),
            Kind::PercentAssign => Some(UpdateOp::Binary(BinaryOp::Modulo)),
            Kind::DoubleStarAssign => Some(UpdateOp::Binary(BinaryOp::Power)),
            Kind::AndAssign => Some(UpdateOp::And),
            Kind::OrAssign => Some(UpdateOp::Or),
            Kind::Comma if !self.token.starts_line => {
                if !matches!(expression.kind, NodeKind::Array(_)) && !self.is_assignable(&expression) {
                    self.eat_comma_within_line()?;
                    return Err(self.fail(
                        UNEXPECTED,
                        expression.span,
                        format_args!("a statement cannot be a list; put its values in `[ ]`"),
                    ));
                }
                self.rewind(&start);
                return self.destructuring();
            }
            _ => return Ok(expression),
        };
        let target = self.arena.alloc(self.target(expression)?);
        let op_span = self.advance();
        let value = self.expression()?;
        let value = self.boxed(value);
        if self.at_inline(Kind::Comma) {
            self.too_many_values()?;
        }
        let kind = match op {
            Some(op) => NodeKind::Update { target, op, op_span, value },
            None => NodeKind::Assign { target, value },
        };
        Ok(self.node(start.token.span, kind))
    }

    fn too_many_values(&mut self) -> Parsed<()> {
        let comma = self.token.span;
        self.eat_comma_within_line()?;
        Err(self.fail(BAD_TARGET, comma, format_args!("one target takes one value; for an array, write `[a, b]`")))
    }

    fn destructuring(&mut self) -> Parsed<Node<'a>> {
        let start = self.token.span;
        if self.at(Kind::LeftParen) {
            return Err(self.refuse(BAD_TARGET, "a list of targets cannot start with `(`; write `a, b = pair`"));
        }
        let target = self.arena.alloc(self.assignment_targets()?);
        self.expect(Kind::Assign, "`=` after a list of targets")?;
        let values = self.values()?;
        let value = self.gathered(values).unwrap_or(&values[0]);
        Ok(self.node(start, NodeKind::Assign { target, value }))
    }
}
