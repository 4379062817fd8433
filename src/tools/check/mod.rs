//! The checker. It reports what is certain to fail or contradicts an annotation, and is silent where it cannot know.
//!
//! It walks the tree twice with the same code. The first walk, the survey, knows nothing about variables and reports
//! nothing: it learns where each variable is written, which members are ever stored, what is required and what
//! functions return. The second follows the kinds of variables through branches. A loop is walked once, having
//! forgotten whatever it writes. All work is drawn from a budget in proportion to the source.

mod annotation;
mod calls;
mod control;
mod flow;
mod members;
mod names;
mod narrow;
mod nodes;
mod operators;
mod require;
pub(super) mod table;
pub(super) mod ty;
mod writes;

use std::fmt::Arguments;

use bumpalo::Bump;

use self::flow::Flow;
pub(super) use self::names::Meaning;
use self::table::{Function, Holder, Space, Table};
use self::ty::Ty;
use self::writes::{Variable, Write};
use super::{Diagnostic, Environment, Severity};
use crate::compile::declarations::Declarations;
use crate::compile::resolve::{self, resolve};
use crate::compile::{Options, UnitKind};
use crate::library::advice::Advice;
use crate::syntax::ast::{Body, NodeKind, ScopeId, Type, VariableId, Word};
use crate::syntax::{Fix, Span, nearest, parse_leniently, parse_type};

const MAX_DIAGNOSTICS: usize = 200;
/// A suggestion is sought among this many names at most.
const MAX_CANDIDATES: usize = 500;
const WORK_PER_BYTE: usize = 4;

const UNKNOWN_NAME: &str = "unknown-name";
const UNKNOWN_MEMBER: &str = "unknown-member";
const WRONG_TYPE: &str = "wrong-type";
const MISPLACED: &str = "misplaced";

/// Finds a script's mistakes, in source order. Where there are syntax errors, only those are reported.
pub fn check(source: &str, environment: &Environment<'_>) -> Vec<Diagnostic> {
    let arena = Bump::new();
    let (body, errors) = parse_leniently(&arena, source);
    let mut diagnostics = match errors.is_empty() {
        true => Checker::run(&arena, source, body, *environment, None).diagnostics,
        false => errors.into_iter().map(Diagnostic::from).collect(),
    };
    // They are nearly in order already, and few.
    for sorted in 1..diagnostics.len() {
        let start = diagnostics[sorted].span.start;
        let place = diagnostics[..sorted].partition_point(|earlier| earlier.span.start <= start);
        diagnostics[place..=sorted].rotate_right(1);
    }
    diagnostics
}

/// What becomes of a node's value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Dropped,
    Value,
    /// It is the result of the function or the script.
    Returned,
}

/// The function, class body or top level being checked.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    /// `self`, if there is one.
    pub receiver: Option<Ty<'a>>,
    function: Option<&'a Function<'a>>,
    returns: Option<&'a Type<'a>>,
    /// All that it has been seen to return, if anything.
    result: Option<Ty<'a>>,
    /// Where its own variables start in `Checker::visible`.
    pub first_visible: usize,
    /// A `rescue` around this point expects an error.
    is_guarded: bool,
    is_in_loop: bool,
    /// What `it`, `_1` and so on hold.
    implicit: [Ty<'a>; 2],
}

impl Frame<'_> {
    const TOP: Self = Self {
        receiver: None,
        function: None,
        returns: None,
        result: None,
        first_visible: 0,
        is_guarded: false,
        is_in_loop: false,
        implicit: [Ty::UNKNOWN; 2],
    };
}

/// The word at an editor's cursor, and what surrounds it.
#[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "only editors set a cursor"))]
pub(super) struct Sighting<'a> {
    pub word: Word<'a>,
    pub position: Position<'a>,
    pub meaning: Option<Meaning<'a>>,
    /// The variables in sight.
    pub variables: Vec<(&'a str, Ty<'a>)>,
    pub receiver: Option<Ty<'a>>,
}

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "only editors set a cursor"))]
pub(super) enum Position<'a> {
    Name,
    Member(Ty<'a>),
    Scoped(Ty<'a>),
    Field,
    Type,
}

pub(super) struct Checker<'a> {
    arena: &'a Bump,
    pub source: &'a str,
    environment: Environment<'a>,
    pub table: Table<'a>,
    /// What each annotation says, since one may be used by many calls.
    annotations: foldhash::HashMap<*const Type<'a>, Ty<'a>>,
    flow: Flow<'a>,
    frame: Frame<'a>,
    variables: Vec<Variable<'a>>,
    /// The variables of the scopes now open, outermost first.
    visible: Vec<(&'a str, VariableId)>,
    /// Every write to a variable, in source order.
    writes: Vec<Write>,
    is_surveying: bool,
    /// A condition is being checked, and it casts doubt on the variables that it reads.
    is_testing: bool,
    /// The innermost loop or block holds a `break`.
    has_break: bool,
    /// A required file that cannot be read may have added any global.
    has_unknown_globals: bool,
    files: require::Files<'a>,
    work_left: usize,
    diagnostics: Vec<Diagnostic>,
    cursor: Option<u32>,
    pub sighting: Option<Sighting<'a>>,
}

impl<'a> Checker<'a> {
    pub fn run(
        arena: &'a Bump,
        source: &'a str,
        body: Body<'a>,
        mut environment: Environment<'a>,
        cursor: Option<u32>,
    ) -> Self {
        let is_export = |span: Span| span.text(source).starts_with("export");
        environment.is_module |= body.iter().any(|node| matches!(node.kind, NodeKind::Def(_)) && is_export(node.span));
        let inputs: Vec<_> = environment.declarations.iter().map(|declaration| declaration.name.as_str()).collect();
        let kind = if environment.is_module { UnitKind::Module } else { UnitKind::Script };
        let declarations = Declarations::of(body);
        let options = Options { kind, inputs: arena.alloc_slice_copy(&inputs), ..Options::default() };
        let resolution = resolve(body, &declarations, &options);
        let variable =
            |resolved: &resolve::Variable<'_>| Variable::new(environment.is_module && resolved.scope == ScopeId(0));
        let mut checker = Self {
            arena,
            source,
            environment,
            table: Table::default(),
            annotations: foldhash::HashMap::default(),
            flow: Flow::new(),
            frame: Frame::TOP,
            variables: resolution.variables.iter().map(variable).collect(),
            visible: Vec::new(),
            writes: Vec::new(),
            is_surveying: true,
            is_testing: false,
            has_break: false,
            has_unknown_globals: false,
            files: require::Files::default(),
            work_left: source.len().saturating_mul(WORK_PER_BYTE).saturating_add(1 << 20),
            diagnostics: Vec::new(),
            cursor,
            sighting: None,
        };
        let classes = checker.declare_all(&declarations, Space::Script, None);
        for (class, names) in classes.into_iter().zip(&resolution.classes) {
            names.fields.names.iter().for_each(|name| checker.table.note(Space::Instances(class.id), name));
            names.entries.names.iter().for_each(|name| checker.table.note(Space::Own(class.id), name));
        }
        environment.declarations.iter().for_each(|declaration| checker.declare_host(declaration));
        checker.script(body, None);
        checker.survey_required_files();
        checker.is_surveying = false;
        checker.annotations.clear();
        checker.script(body, environment.returns.and_then(|text| parse_type(arena, text).ok()));
        checker
    }

    fn script(&mut self, body: Body<'a>, returns: Option<&'a Type<'a>>) {
        (self.flow, self.frame) = (Flow::new(), Frame { returns, ..Frame::TOP });
        self.hide_variables(0);
        self.statements(body, Use::Returned);
    }

    /// Pays for work. Once the budget is spent, nothing more is looked at or reported.
    fn spend(&mut self, work: usize) -> bool {
        self.work_left = self.work_left.saturating_sub(work);
        self.work_left > 0
    }

    fn is_reporting(&self) -> bool {
        !self.is_surveying && self.flow.is_reachable && self.work_left > 0 && self.diagnostics.len() < MAX_DIAGNOSTICS
    }

    fn report(&mut self, severity: Severity, code: &'static str, span: Span, message: Arguments<'_>) -> bool {
        let is_reporting = self.is_reporting();
        if is_reporting {
            self.diagnostics.push(Diagnostic { severity, code, message: message.to_string(), span, fix: None });
        }
        is_reporting
    }

    /// A failure that the script is waiting to rescue is only a warning, but no one means to misspell a name.
    fn error(&mut self, code: &'static str, span: Span, message: Arguments<'_>) -> bool {
        let is_expected = self.frame.is_guarded && code != UNKNOWN_NAME;
        self.report(if is_expected { Severity::Warning } else { Severity::Error }, code, span, message)
    }

    fn warn(&mut self, code: &'static str, span: Span, message: Arguments<'_>) -> bool {
        self.report(Severity::Warning, code, span, message)
    }

    /// Adds a repair to the diagnostic just reported.
    fn offer(&mut self, span: Span, text: &str) {
        if let Some(last) = self.diagnostics.last_mut() {
            last.fix = Some(Fix::replace(span, text));
        }
    }

    /// Reports a name that nothing defines, with the nearest of `candidates`.
    fn misspelt(&mut self, code: &'static str, word: Word<'a>, candidates: &[&str], problem: Arguments<'_>) {
        match nearest(word.text, candidates.iter().copied().take(MAX_CANDIDATES)) {
            Some(near) => self.advise(code, word, Advice::Near(near), problem),
            None => _ = self.error(code, word.span, problem),
        }
    }

    fn advise(&mut self, code: &'static str, word: Word<'a>, advice: Advice, problem: Arguments<'_>) {
        if self.error(code, word.span, format_args!("{problem}; {advice}"))
            && let Some(replacement) = advice.replacement()
        {
            self.respell(word, replacement);
        }
    }

    fn respell(&mut self, word: Word<'a>, text: &str) {
        self.offer(Span { end: word.span.end.min(word.span.start + word.text.len() as u32), ..word.span }, text);
    }

    /// The class or module whose body or method is being checked.
    fn class(&self) -> Option<&'a Holder<'a>> {
        self.frame.receiver.and_then(Ty::holder)
    }

    /// Notes what `word` means if an editor's cursor is on it.
    fn sight(&mut self, word: Word<'a>, position: Position<'a>, meaning: Option<Meaning<'a>>) {
        let is_here = |cursor| (word.span.start..=word.span.end).contains(&cursor);
        if cfg!(feature = "tools") && !self.is_surveying && self.cursor.is_some_and(is_here) {
            let in_sight = &self.visible[self.frame.first_visible..];
            let variables = in_sight.iter().map(|&(name, variable)| (name, self.flow.get(variable))).collect();
            self.sighting = Some(Sighting { word, position, meaning, variables, receiver: self.frame.receiver });
        }
    }
}
