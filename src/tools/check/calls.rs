//! Whether a call's arguments suit the function or builtin that it reaches.

use super::table::{Function, Origin};
use super::ty::{Detail, Field, Record, Ty};
use super::{Checker, Use};
use crate::library::{Member, Role, count_of_arguments};
use crate::syntax::ast::{Arg, Block, Param, ParamKind, Word};
use crate::syntax::{Quoted, Span};
use crate::value::{Kind, Kinds};

pub const WRONG_ARGUMENTS: &str = "wrong-arguments";
const UNKNOWN_KEYWORD: &str = "unknown-keyword";

#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub ty: Ty<'a>,
    pub span: Span,
}

/// A call, with what is known about its arguments.
#[derive(Default)]
pub struct Site<'a> {
    /// The name that is called.
    pub span: Span,
    pub positional: Vec<Given<'a>>,
    pub labelled: Vec<(Word<'a>, Given<'a>)>,
    /// A splat hides how many arguments there are.
    pub has_splat: bool,
    pub parenthesized: bool,
    pub block: Option<&'a Block<'a>>,
}

impl Site<'_> {
    pub fn has_arguments(&self) -> bool {
        !self.positional.is_empty() || !self.labelled.is_empty() || self.has_splat
    }
}

impl<'a> Checker<'a> {
    /// Checks the arguments. The block is left for whoever knows what it will be given.
    pub(super) fn site(
        &mut self,
        span: Span,
        args: &'a [Arg<'a>],
        parenthesized: bool,
        block: Option<&'a Block<'a>>,
    ) -> Site<'a> {
        let mut site = Site { span, parenthesized, block, ..Site::default() };
        for arg in args {
            match arg {
                Arg::Positional(node) => site.positional.push(Given { ty: self.value(node), span: node.span }),
                Arg::Labelled(pair) => {
                    let label = Word { text: str::from_utf8(pair.key).unwrap_or_default(), span: pair.key_span };
                    site.labelled.push((label, Given { ty: self.value(&pair.value), span: pair.value.span }));
                }
                Arg::Splat(node) | Arg::DoubleSplat(node) => {
                    let (ty, kind) = (self.value(node), if let Arg::Splat(_) = arg { Kind::Array } else { Kind::Hash });
                    self.expect_kinds(ty, Kinds::of(kind), node.span, format_args!("what is splatted"));
                    site.has_splat = true;
                }
            }
        }
        site
    }

    /// Checks the block of a call whose result would be `ty` if no `break` cut it short.
    pub(super) fn finish_call(&mut self, site: &Site<'a>, ty: Ty<'a>) -> Ty<'a> {
        if site.block.is_some_and(|block| self.block(block, [Ty::UNKNOWN; 2], Use::Value)) { Ty::UNKNOWN } else { ty }
    }

    pub(super) fn call_with_one(&mut self, function: &'a Function<'a>, argument: Given<'a>, span: Span) -> Ty<'a> {
        self.call_function(function, &Site { span, positional: vec![argument], ..Site::default() }, false, Use::Value)
    }

    /// `takes_options` says whether labels may become a hash argument.
    pub(super) fn call_function(
        &mut self,
        function: &'a Function<'a>,
        site: &Site<'a>,
        takes_options: bool,
        usage: Use,
    ) -> Ty<'a> {
        let is_used = usage == Use::Value || (usage == Use::Returned && self.frame.function.is_some());
        function.is_result_used.set(Some(is_used || function.is_result_used.get() == Some(true)));
        self.check_arguments(function, function.name, site, takes_options);
        let is_local = !matches!(function.origin, Origin::File(..));
        let ty = function.returns.map_or(function.inferred.get(), |returns| self.annotated(returns, is_local));
        let was_guarded = self.frame.is_guarded;
        self.frame.is_guarded |= function.guards_block.get();
        let ty = self.finish_call(site, ty);
        self.frame.is_guarded = was_guarded;
        self.flow.is_reachable &= !function.never_returns.get() || site.block.is_some();
        ty
    }

    pub(super) fn check_arguments(
        &mut self,
        function: &'a Function<'a>,
        name: &str,
        site: &Site<'a>,
        takes_options: bool,
    ) {
        let Some(params) = function.params.filter(|_| self.is_reporting() && !site.has_splat) else { return };
        if !self.spend(params.len().saturating_mul(site.labelled.len() + 1)) {
            return;
        }
        let (name, is_local) = (Quoted(name), !matches!(function.origin, Origin::File(..)));
        let has = |kind| params.iter().any(|param| param.kind == kind);
        let is_labelled = |param: &Param<'_>| site.labelled.iter().any(|(label, _)| label.text == param.name.text);
        let slots = params.iter().take_while(|param| param.kind == ParamKind::Positional).count();
        let first_unfilled = params.get(site.positional.len().min(slots));
        let has_options = (takes_options || !site.parenthesized)
            && !has(ParamKind::Keyword)
            && !has(ParamKind::KeywordRest)
            && first_unfilled.is_some_and(|param| param.kind == ParamKind::Rest || !is_labelled(param));
        let (options, labelled) =
            if has_options { (self.options_hash(site), &[][..]) } else { (None, &site.labelled[..]) };
        let mut positional = site.positional.iter().copied().chain(options);
        let mut unused: Vec<_> = labelled.iter().collect();
        let mut missing = None;
        for param in params {
            let mut given = None;
            match param.kind {
                ParamKind::Positional => given = positional.next(),
                ParamKind::Rest => {
                    let item = param.ty.and_then(super::writes::item_type);
                    for (given, item) in positional.by_ref().filter_map(|given| Some((given, item?))) {
                        self.expect_type(
                            given.ty,
                            item,
                            is_local,
                            given.span,
                            format_args!("each further argument of {name}"),
                        );
                    }
                    continue;
                }
                ParamKind::KeywordRest => {
                    unused.clear();
                    continue;
                }
                ParamKind::Keyword => {}
            }
            if given.is_none() {
                let labels = unused.extract_if(.., |(label, _)| label.text == param.name.text);
                given = labels.last().map(|(_, given)| *given);
            }
            match (given, param.ty) {
                (Some(given), Some(wanted)) => {
                    let what = format_args!("{} of {name}", Quoted(param.name.text));
                    self.expect_type(given.ty, wanted, is_local, given.span, what);
                }
                (None, _) if param.default.is_none() => missing = missing.or(Some(param)),
                _ => {}
            }
        }
        let is_required = |param: &&Param<'_>| param.default.is_none();
        let count = count_of_arguments(
            params[..slots].iter().filter(is_required).count(),
            (!has(ParamKind::Rest)).then_some(slots),
        );
        let given = site.positional.len();
        if let Some((label, _)) = unused.first() {
            let names: Vec<_> = params.iter().map(|param| param.name.text).collect();
            let problem = if names.contains(&label.text) { "was already given" } else { "has no keyword" };
            self.misspelt(UNKNOWN_KEYWORD, *label, &names, format_args!("{name} {problem} {}", Quoted(label.text)));
        } else if let Some(Param { name: keyword, kind: ParamKind::Keyword, .. }) = missing {
            let keyword = Quoted(keyword.text);
            self.error(
                WRONG_ARGUMENTS,
                site.span,
                format_args!("{name} needs the keyword {keyword}, written `name: value`"),
            );
        } else if let Some(param) = missing {
            let lacking = Quoted(param.name.text);
            self.error(WRONG_ARGUMENTS, site.span, format_args!("{name} takes {count}, but {lacking} is missing"));
        } else if positional.next().is_some() {
            self.error(WRONG_ARGUMENTS, site.span, format_args!("{name} takes {count}, but was given {given}"));
        }
    }

    fn options_hash(&self, site: &Site<'a>) -> Option<Given<'a>> {
        let span = site.labelled.first()?.0.span.to(site.labelled.last()?.1.span);
        let field = |(label, given): &(Word<'a>, Given<'a>)| Field {
            key: label.text.as_bytes(),
            optional: false,
            ty: given.ty,
        };
        let record = Record { fields: self.arena.alloc_slice_fill_iter(site.labelled.iter().map(field)), others: None };
        Some(Given { ty: Ty::of(Kind::Hash).with(Detail::Record(self.arena.alloc(record))), span })
    }

    /// Checks the arguments of a builtin, but not its block.
    pub(super) fn check_builtin(&mut self, member: &'static Member, site: &Site<'a>) {
        // These pass on whatever they are given.
        if site.has_splat || !self.is_reporting() || matches!(member.name(), "send" | "public_send") {
            return;
        }
        for (label, given) in &site.labelled {
            match member.params.iter().find(|param| param.role == Role::Keyword && param.name() == label.text) {
                Some(param) => self.check_builtin_argument(member, param, *given),
                None => {
                    let shown = &label.text[..label.text.floor_char_boundary(60)];
                    self.error(UNKNOWN_KEYWORD, label.span, format_args!("{}", member.unknown_keyword(shown)));
                    return;
                }
            }
        }
        if let Some(problem) = member.misfit(site.positional.len(), site.block.is_some()) {
            self.error(WRONG_ARGUMENTS, site.span, format_args!("{problem}"));
            return;
        }
        let slots = member.params.iter().filter(|param| matches!(param.role, Role::Required | Role::Optional));
        for (param, given) in slots.zip(&site.positional) {
            self.check_builtin_argument(member, param, *given);
        }
    }

    fn check_builtin_argument(&mut self, member: &Member, param: &crate::library::Param, given: Given<'a>) {
        self.expect_kinds(given.ty, param.kinds, given.span, format_args!("`{}` of `{}`", param.name(), member.name()));
    }
}
