//! What assignments, `for` loops and block parameters write to.

use super::expression::Level;
use super::mistakes::{BAD_PARAMETER, BAD_TARGET, DUPLICATE, NO_INCREMENT};
use super::{Context, Parsed, Parser, name};
use crate::syntax::Quoted;
use crate::syntax::ast::{LinkKind, Node, NodeKind, Target, Word};
use crate::syntax::token::Kind;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Site {
    Assignment,
    Loop,
    /// Directly between a block's bars.
    Block,
    /// Inside brackets between a block's bars.
    BlockPattern,
}

/// Why nothing can be assigned to `node`, if that is so.
fn objection(node: &Node<'_>) -> Option<&'static str> {
    let last = match node.kind {
        NodeKind::Name(_) | NodeKind::Field(_) | NodeKind::ClassVariable(_) => return None,
        NodeKind::Chain { links: [.., last], .. } => last,
        NodeKind::Array(_) => return Some("to unpack an array, leave out the brackets: `a, b = pair`"),
        NodeKind::Call(call) if matches!(call.name.text, "let" | "const" | "var" | "local") => {
            return Some("variables need no declaration; write `name = value`");
        }
        _ => return Some("only a variable, a member or an index can be assigned; to compare, write `==`"),
    };
    let mut inner = node;
    while let NodeKind::Chain { head, links } = inner.kind {
        if links.iter().any(|link| matches!(link.kind, LinkKind::Member { safe: true, .. })) {
            return Some("`&.` cannot be part of an assignment's target; test for nil first");
        }
        inner = head;
    }
    match last.kind {
        LinkKind::Index(_) => None,
        LinkKind::Member { call, .. } if call.args.is_empty() && !call.parenthesized && call.block.is_none() => None,
        LinkKind::Scoped(_) => Some("a constant cannot be assigned through `::`"),
        _ => Some("the result of a call cannot be assigned; to compare, write `==`"),
    }
}

impl<'a> Parser<'a> {
    pub(super) fn is_assignable(&self, node: &Node<'a>) -> bool {
        objection(node).is_none()
    }

    /// Turns an expression that proved to be the left side of an assignment into its target.
    pub(super) fn target(&mut self, node: Node<'a>) -> Parsed<Target<'a>> {
        if let Some(mut objection) = objection(&node) {
            if node.span.text(self.source).lines().next().is_some_and(|line| line.ends_with("++")) {
                objection = NO_INCREMENT;
            }
            return Err(self.fail(BAD_TARGET, node.span, format_args!("{objection}")));
        }
        let NodeKind::Name(variable) = node.kind else { return Ok(Target::Place(node)) };
        self.locals.bind(variable.text);
        Ok(Target::Name(name(Word { text: variable.text, span: variable.span }), None))
    }

    pub(super) fn assignment_targets(&mut self) -> Parsed<Target<'a>> {
        let start = self.token.span;
        Ok(Target::List(self.targets(Site::Assignment)?.finish(), self.since(start)))
    }

    /// Whether the `*` that starts this line begins `*rest, last = …` rather than a multiplication.
    pub(super) fn at_splat_assignment(&mut self) -> bool {
        self.looks_like(|parser| parser.assignment_targets().map(|_| parser.at_inline(Kind::Assign)))
    }

    pub(super) fn loop_target(&mut self) -> Parsed<Target<'a>> {
        let start = self.token.span;
        let mut targets = self.targets(Site::Loop)?;
        Ok(match targets[..] {
            [Target::Name(..) | Target::List(..)] => targets.remove(0),
            _ => Target::List(targets.finish(), self.since(start)),
        })
    }

    /// Reads `|a, b|`, if the block has it.
    pub(super) fn block_params(&mut self) -> Parsed<Option<&'a [Target<'a>]>> {
        if self.eat(Kind::OrOr) {
            return Ok(Some(&[]));
        }
        if !self.eat(Kind::Pipe) {
            return Ok(None);
        }
        let params = if self.at(Kind::Pipe) { &[] } else { self.targets(Site::Block)?.finish() };
        if self.at(Kind::Assign) {
            return Err(self.refuse(BAD_PARAMETER, "a block's parameter cannot have a default; a missing one is nil"));
        }
        self.expect(Kind::Pipe, "`,` or `|` after a block's parameter")?;
        Ok(Some(params))
    }

    fn targets(&mut self, site: Site) -> Parsed<super::List<'a, Target<'a>>> {
        let mut targets = self.list();
        let mut has_rest = false;
        loop {
            if self.at(Kind::Star) && site == Site::Block {
                let message = "a block cannot gather its arguments with `*`; unpack one as `|(first, *rest)|`";
                return Err(self.refuse(BAD_PARAMETER, message));
            }
            if self.at(Kind::Star) && std::mem::replace(&mut has_rest, true) {
                return Err(self.refuse(BAD_TARGET, "a list of targets can have only one `*`"));
            }
            targets.push(self.nested(|parser| parser.target_item(site))?);
            let is_enclosed = self.context.in_brackets || site == Site::Block;
            if !(if is_enclosed { self.eat(Kind::Comma) } else { self.eat_comma_within_line()? }) {
                return Ok(targets);
            }
        }
    }

    fn target_item(&mut self, site: Site) -> Parsed<Target<'a>> {
        if self.eat(Kind::Star) {
            let is_named = matches!(self.token.kind, Kind::Name | Kind::Field | Kind::ClassVariable | Kind::SelfRef);
            let target = if is_named { Some(&*self.arena.alloc(self.single_target(site)?)) } else { None };
            return Ok(Target::Rest(target));
        }
        let closer = match self.token.kind {
            Kind::LeftParen => Kind::RightParen,
            Kind::LeftBracket => Kind::RightBracket,
            _ => return self.single_target(site),
        };
        let opener = self.advance();
        let site = if site == Site::Block { Site::BlockPattern } else { site };
        let mut targets = self.within(Context::BRACKETS, |parser| parser.targets(site))?;
        self.close(opener, closer)?;
        Ok(Target::List(targets.finish(), self.since(opener)))
    }

    fn single_target(&mut self, site: Site) -> Parsed<Target<'a>> {
        if site == Site::Assignment {
            if self.at(Kind::Assign) {
                return Err(
                    self.refuse(BAD_TARGET, "a list of targets cannot end with a comma; write `first, * = list`")
                );
            }
            let node = self.expression_at(Level::Postfix)?;
            return self.target(node);
        }
        let word = self.word("a variable's name")?;
        let is_new = self.locals.bind(word.text);
        if site == Site::Loop {
            return Ok(Target::Name(name(word), None));
        }
        if !is_new && !word.text.starts_with('_') {
            self.repeated_param(word);
        }
        let ty = match self.eat(Kind::Colon) {
            true if site == Site::Block => Some(self.annotation_before_bar()?),
            true => Some(self.annotation()?),
            false => None,
        };
        Ok(Target::Name(name(word), ty))
    }

    pub(super) fn repeated_param(&mut self, word: Word<'a>) {
        self.report(DUPLICATE, word.span, format_args!("there is already a parameter named {}", Quoted(word.text)));
    }
}
