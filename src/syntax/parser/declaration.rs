//! Functions, classes, modules and enums, and where each may stand.

use std::cell::Cell;

use foldhash::{HashMap, HashSet};

use super::expression::is_definable;
use super::mistakes::{BAD_DECLARATION, DUPLICATE, FOREIGN, MISPLACED};
use super::{Parsed, Parser};
use crate::syntax::Quoted;
use crate::syntax::ast::{Accessor, BasicType, Class, Def, Enum, EnumMember, Node, NodeKind, Visibility, Word};
use crate::syntax::token::Kind;

/// What a list of statements belongs to, with what it has declared so far.
pub enum Owner<'a> {
    Script(Names<'a>),
    Class(Members<'a>),
    Module(Members<'a>),
    /// A function, block, branch or loop.
    Other,
}

/// Each name declared, and whether it is a function.
type Names<'a> = HashMap<&'a str, bool>;

pub struct Members<'a> {
    instance_methods: HashSet<&'a str>,
    class_methods: HashSet<&'a str>,
    modules: Names<'a>,
    section: Visibility,
}

impl<'a> Owner<'a> {
    pub fn script() -> Self {
        Self::Script(Names::default())
    }

    fn members(&mut self) -> Option<&mut Members<'a>> {
        match self {
            Self::Class(members) | Self::Module(members) => Some(members),
            _ => None,
        }
    }
}

impl<'a> Parser<'a> {
    pub(super) fn at_declaration(&self, owner: &Owner<'a>) -> bool {
        let has_members = matches!(owner, Owner::Class(_) | Owner::Module(_));
        match self.token.kind {
            Kind::Def | Kind::Class | Kind::Enum | Kind::Export | Kind::Private => return true,
            Kind::Property | Kind::Getter | Kind::Setter => return true,
            Kind::Name => {}
            _ => return false,
        }
        let next = || Some(self.peek()).filter(|next| !next.starts_line);
        let is_before = |kinds: &[Kind]| next().is_some_and(|next| kinds.contains(&next.kind));
        let is_before_constant =
            || next().is_some_and(|next| next.span.text(self.source).starts_with(char::is_uppercase));
        match self.text() {
            "module" => is_before_constant(),
            "include" | "extend" => has_members && (is_before_constant() || is_before(&[Kind::SelfRef])),
            "alias" => is_before(&[Kind::Name, Kind::Colon]),
            "alias_method" => is_before(&[Kind::Colon]) || (has_members && is_before(&[Kind::LeftParen])),
            "public" | "protected" if has_members => {
                let declarations = [Kind::Def, Kind::Property, Kind::Getter, Kind::Setter, Kind::Colon];
                is_before(&declarations) || (self.stands_alone() && !self.locals.knows(self.text()))
            }
            "public" | "protected" => is_before(&[Kind::Def]),
            _ => false,
        }
    }

    /// Whether the next token is the whole of its statement.
    fn stands_alone(&self) -> bool {
        let next = self.peek();
        next.starts_line || matches!(next.kind, Kind::Semicolon | Kind::End | Kind::EndOfSource)
    }

    pub(super) fn declaration(&mut self, owner: &mut Owner<'a>) -> Parsed<Option<Node<'a>>> {
        let start = self.token.span;
        let section = owner.members().map_or(Visibility::Public, |members| members.section);
        let kind = match self.text() {
            "private" => self.with_visibility(owner, Visibility::Private)?,
            "protected" => self.with_visibility(owner, Visibility::Protected)?,
            "public" => self.with_visibility(owner, Visibility::Public)?,
            "export" => {
                self.require_place(matches!(owner, Owner::Script(_)), "at the top level");
                self.advance();
                Some(self.def(owner, section)?)
            }
            "def" => Some(self.def(owner, section)?),
            "class" | "module" => Some(self.class(owner)?),
            "enum" => Some(self.enumeration(owner)?),
            "alias" | "alias_method" => Some(self.alias(owner)?),
            "include" | "extend" => {
                return Err(
                    self.refuse(FOREIGN, "Vibescript has no mixins; call a module's functions as `Name.function`")
                );
            }
            _ => Some(self.accessors(owner, section)?),
        };
        if self.at_modifier() {
            return Err(self.refuse(MISPLACED, "a declaration cannot take a modifier"));
        }
        Ok(kind.map(|kind| self.node(start, kind)))
    }

    /// Reports the next token unless it stands in its `place`.
    fn require_place(&mut self, is_there: bool, place: &str) {
        if !is_there {
            let word = Quoted(self.text());
            self.report(MISPLACED, self.token.span, format_args!("{word} is allowed only {place}"));
        }
    }

    fn declare(&mut self, names: &mut Names<'a>, name: Word<'a>, is_function: bool) {
        if names.insert(name.text, is_function).is_some() {
            let message = format_args!("{} is already declared, and cannot be reopened or replaced", Quoted(name.text));
            self.report(DUPLICATE, name.span, message);
        }
    }

    fn with_visibility(&mut self, owner: &mut Owner<'a>, visibility: Visibility) -> Parsed<Option<NodeKind<'a>>> {
        let is_section = self.stands_alone();
        let is_private_function =
            matches!(owner, Owner::Script(_)) && self.at(Kind::Private) && self.peek().kind == Kind::Def && !is_section;
        let place = "in the body of a class or module; at the top level, write `private def`";
        self.require_place(is_private_function || owner.members().is_some(), place);
        self.advance();
        if is_section {
            if let Some(members) = owner.members() {
                members.section = visibility;
            }
            return Ok(None);
        }
        match self.token.kind {
            Kind::Property | Kind::Getter | Kind::Setter => return self.accessors(owner, visibility).map(Some),
            Kind::Colon => {}
            _ => return self.def(owner, visibility).map(Some),
        }
        let mut names = self.list();
        loop {
            let name = self.method_symbol()?;
            if let Some(members) = owner.members()
                && !members.instance_methods.contains(name.text)
                && !members.class_methods.contains(name.text)
            {
                self.not_yet_defined("method", name);
            }
            names.push(name);
            if !self.eat(Kind::Comma) {
                return Ok(Some(NodeKind::SetVisibility(visibility, names.finish())));
            }
        }
    }

    fn not_yet_defined(&mut self, what: &str, name: Word<'a>) {
        self.report(BAD_DECLARATION, name.span, format_args!("no {what} {} is defined above", Quoted(name.text)));
    }

    fn method_symbol(&mut self) -> Parsed<Word<'a>> {
        if !self.at(Kind::Colon) || !self.starts_symbol(self.token) {
            return Err(self.unexpected("a method's name as a symbol"));
        }
        let start = self.token.span;
        let text = str::from_utf8(self.symbol_text()?).unwrap_or("\u{fffd}");
        Ok(Word { text, span: self.since(start) })
    }

    fn def(&mut self, owner: &mut Owner<'a>, mut visibility: Visibility) -> Parsed<NodeKind<'a>> {
        let opener = self.expect(Kind::Def, "`def`")?;
        let on_class = self.at(Kind::SelfRef) && self.peek().kind == Kind::Dot;
        if on_class {
            self.require_place(owner.members().is_some(), "after `def` in the body of a class or module");
            self.advance();
            self.advance();
        }
        let name = self.def_name(matches!(owner, Owner::Class(_)) && !on_class)?;
        match owner {
            Owner::Script(names) => self.declare(names, name, true),
            Owner::Class(members) | Owner::Module(members) if on_class => _ = members.class_methods.insert(name.text),
            Owner::Class(members) => {
                members.instance_methods.insert(name.text);
                if name.text == "initialize" {
                    visibility = Visibility::Private;
                }
            }
            Owner::Module(_) => {
                self.report(MISPLACED, name.span, format_args!("a module has no instances; write `def self.name`"));
            }
            Owner::Other => {}
        }
        let outer = self.locals.enter_function(owner.members().is_some());
        let (params, returns) = self.signature()?;
        let signature = self.since(name.span);
        let first = self.token.span;
        let mut body = self.body()?;
        if matches!(self.token.kind, Kind::Rescue | Kind::Else | Kind::Ensure) {
            let guarded = self.handlers(body)?;
            body = self.alone(self.node(first, guarded));
        }
        self.locals.leave(outer);
        self.close(opener, Kind::End)?;
        let def = Def { name, on_class, visibility, params, returns, body, signature, scope: Cell::default() };
        Ok(NodeKind::Def(self.arena.alloc(def)))
    }

    fn def_name(&mut self, is_instance_method: bool) -> Parsed<Word<'a>> {
        let start = self.token.span;
        let is_index = self.at(Kind::LeftBracket) && self.beyond().starts_with(']');
        let may_set = is_index || self.at(Kind::Name);
        if is_index || is_definable(self.token.kind) {
            self.require_place(is_instance_method, "as the name of an instance method");
        } else if !may_set {
            return Err(self.unexpected("a function's name"));
        }
        self.resume_at(start.end as usize + usize::from(is_index));
        if may_set && !self.token.spaced {
            self.eat(Kind::Assign);
        }
        let span = self.since(start);
        Ok(Word { text: span.text(self.source), span })
    }

    fn class(&mut self, owner: &mut Owner<'a>) -> Parsed<NodeKind<'a>> {
        let is_module = !self.at(Kind::Class);
        if is_module {
            self.require_place(matches!(owner, Owner::Script(_) | Owner::Module(_)), "at the top level or in a module");
        } else {
            self.require_place(!matches!(owner, Owner::Module(_)), "outside modules");
        }
        let opener = self.advance();
        if self.at(Kind::Append) {
            return Err(self.refuse(FOREIGN, "Vibescript has no `class << self`; write `def self.name`"));
        }
        let name = self.word("a name")?;
        if self.at_inline(Kind::Less) || self.at_inline(Kind::LeftParen) || self.text() == "extends" {
            return Err(self.refuse(FOREIGN, "Vibescript has no inheritance; keep the other object in a property"));
        }
        if let Owner::Script(names) | Owner::Module(Members { modules: names, .. }) = owner {
            self.declare(names, name, false);
        }
        let members = Members {
            instance_methods: HashSet::default(),
            class_methods: HashSet::default(),
            modules: Names::default(),
            section: Visibility::Public,
        };
        let outer = self.locals.enter(false);
        let body = self.statements(&mut if is_module { Owner::Module(members) } else { Owner::Class(members) })?;
        self.locals.leave(outer);
        self.close(opener, Kind::End)?;
        Ok(NodeKind::Class(self.arena.alloc(Class { name, is_module, body, scope: Cell::default() })))
    }

    fn accessors(&mut self, owner: &mut Owner<'a>, visibility: Visibility) -> Parsed<NodeKind<'a>> {
        self.require_place(matches!(owner, Owner::Class(_)), "in the body of a class");
        let (reads, writes) = (!self.at(Kind::Setter), !self.at(Kind::Getter));
        self.advance();
        let mut accessors = self.list();
        loop {
            if self.at(Kind::Colon) {
                return Err(self.respell(
                    self.token.span,
                    "",
                    format_args!("an accessor's name takes no colon: `property name`"),
                ));
            }
            let name = self.word("an accessor's name")?;
            let ty = if self.eat_inline(Kind::Colon) { Some(self.annotation()?) } else { None };
            if let Some(members) = owner.members() {
                let setter = writes.then(|| &*self.arena.alloc_str(&format!("{}=", name.text)));
                members.instance_methods.extend(reads.then_some(name.text).into_iter().chain(setter));
            }
            accessors.push(Accessor { name, ty, reads, writes, visibility });
            if !self.eat(Kind::Comma) {
                return Ok(NodeKind::Accessors(accessors.finish()));
            }
        }
    }

    fn alias(&mut self, owner: &mut Owner<'a>) -> Parsed<NodeKind<'a>> {
        let in_class = matches!(owner, Owner::Class(_));
        let (new, old);
        if self.text() == "alias" {
            self.require_place(
                in_class || matches!(owner, Owner::Script(_)),
                "at the top level or in the body of a class",
            );
            self.advance();
            (new, old) = (self.alias_name()?, self.alias_name()?);
        } else {
            self.require_place(in_class, "in the body of a class");
            self.advance();
            let opener = self.token.span;
            let is_enclosed = self.eat(Kind::LeftParen);
            new = self.method_symbol()?;
            self.expect(Kind::Comma, "`,` and the existing method's name")?;
            old = self.method_symbol()?;
            if is_enclosed {
                self.close(opener, Kind::RightParen)?;
            }
        }
        match owner {
            Owner::Script(names) if names.get(old.text) == Some(&true) => self.declare(names, new, true),
            Owner::Script(_) => self.not_yet_defined("function", old),
            Owner::Class(members) if members.instance_methods.contains(old.text) => {
                members.instance_methods.insert(new.text);
            }
            Owner::Class(_) => self.not_yet_defined("instance method", old),
            _ => {}
        }
        Ok(NodeKind::Alias { new: self.arena.alloc(new), old: self.arena.alloc(old) })
    }

    fn alias_name(&mut self) -> Parsed<Word<'a>> {
        if self.at(Kind::Colon) { self.method_symbol() } else { self.word("a name, as in `alias new old`") }
    }

    fn enumeration(&mut self, owner: &mut Owner<'a>) -> Parsed<NodeKind<'a>> {
        self.require_place(matches!(owner, Owner::Script(_)), "at the top level");
        let opener = self.advance();
        let name = self.word("a name")?;
        if BasicType::named(name.text.trim_end_matches('?')).is_some() {
            self.report(BAD_DECLARATION, name.span, format_args!("{} is a built-in type's name", Quoted(name.text)));
        } else if let Owner::Script(names) = owner {
            self.declare(names, name, false);
        }
        let mut members = self.list();
        let mut symbols = HashSet::default();
        self.skip_semicolons();
        while members.is_empty() || self.at(Kind::Name) {
            self.note_statement();
            let name = self.word("an enum member's name")?;
            let symbol = &*self.arena.alloc_str(&snake_case(name.text));
            if !symbols.insert(symbol) {
                self.report(DUPLICATE, name.span, format_args!("another member has the symbol {}", Quoted(symbol)));
            }
            members.push(EnumMember { name, symbol });
            if self.at(Kind::Comma) {
                return Err(self.respell(self.token.span, " ", format_args!("an enum's members take no commas")));
            }
            self.skip_semicolons();
        }
        self.close(opener, Kind::End)?;
        Ok(NodeKind::Enum(self.arena.alloc(Enum { name, members: members.finish() })))
    }
}

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    let mut previous = '_';
    let mut chars = name.chars().peekable();
    while let Some(c) = chars.next() {
        let starts_word =
            previous.is_lowercase() || previous.is_numeric() || chars.peek().is_some_and(|c| c.is_lowercase());
        if c.is_uppercase() && previous != '_' && starts_word {
            snake.push('_');
        }
        snake.extend(c.to_lowercase());
        previous = c;
    }
    snake
}
