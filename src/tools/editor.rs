//! Completion and hover text. Both run the checker with a cursor, and describe what it saw there.

use bumpalo::Bump;

use super::Environment;
use super::check::table::{Entry, Function, Origin, Space};
use super::check::ty::{Detail, Ty};
use super::check::{Checker, Meaning, Position, Sighting};
use crate::library::Owner;
use crate::syntax::ast::{BasicType, Body, Visibility};
use crate::syntax::{KEYWORDS, Span, is_name_char, parse_leniently, starts_name};
use crate::value::Kind;

/// Stands for the word at the cursor, so that `items.` parses. As a capitalized name it also passes for a type.
const PLACEHOLDER: &str = "AtTheCursor______";
/// What may be missing after the cursor, besides the brackets and `end`s that the parser supplies by itself.
const ENDINGS: [&str; 3] = ["", "}\"", " : nil"];

#[derive(Clone, Debug)]
pub struct Description {
    pub label: String,
    /// `variable`, `function`, `method`, `property`, `constant`, `class`, `enum`, `namespace`, `type` or `keyword`.
    pub kind: &'static str,
    pub signature: String,
    /// Markdown.
    pub documentation: String,
}

#[derive(Clone, Debug)]
pub struct Completion {
    /// Where the word being typed starts.
    pub from: u32,
    /// Everything that could stand there and starts as that word does, in any letter case.
    pub items: Vec<Description>,
}

/// Describes the name at `offset`, and tells where it is.
pub fn hover(source: &str, offset: u32, environment: &Environment<'_>) -> Option<(Span, Description)> {
    let arena = Bump::new();
    let checker = Checker::run(&arena, source, parse_leniently(&arena, source).0, *environment, Some(offset));
    let Sighting { word, position, meaning, .. } = *checker.sighting.as_ref()?;
    let meaning = meaning.filter(|meaning| !matches!(meaning, Meaning::Unknown))?;
    Some((word.span, describe(&checker, word.text, meaning, position)))
}

pub fn complete(source: &str, offset: u32, environment: &Environment<'_>) -> Completion {
    let (before, after) = source.split_at(source.floor_char_boundary(offset as usize));
    let stem = before.trim_end_matches(is_name_char);
    // A leading `!` or `?` is an operator, and a leading digit a number.
    let typed = before[stem.len()..].trim_start_matches(['!', '?']);
    let (stem, from) = (&before[..before.len() - typed.len()], (before.len() - typed.len()) as u32);
    let mut completion = Completion { from, items: Vec::new() };
    if !typed.is_empty() && !starts_name(typed) {
        return completion;
    }
    let arena = Bump::new();
    let whole = &*arena.alloc_str(&[stem, PLACEHOLDER, after.trim_start_matches(is_name_char)].concat());
    let (body, errors) = parse_leniently(&arena, whole);
    let cut_short =
        ENDINGS.iter().filter(|_| !errors.is_empty()).map(|ending| with_ending(&arena, whole, from, ending, body));
    for body in std::iter::once(body).chain(cut_short) {
        let mut checker = Checker::run(&arena, whole, body, *environment, Some(from));
        if let Some(sighting) = checker.sighting.take().filter(|sighting| sighting.word.span.start == from) {
            completion.items = candidates(&mut checker, &sighting);
            break;
        }
    }
    let typed = typed.to_lowercase();
    let mut seen = foldhash::HashSet::default();
    completion.items.retain(|item| {
        let is_word = starts_name(&item.label)
            && item.label.chars().all(is_name_char)
            && !item.label.starts_with(PLACEHOLDER.trim_end_matches('_'));
        is_word && item.label.to_lowercase().starts_with(&typed) && seen.insert(item.label.clone())
    });
    completion.items.sort_by(|a, b| a.label.cmp(&b.label));
    completion
}

/// The tree of the source cut off after the cursor, followed by the statements of `whole` that come later.
fn with_ending<'a>(arena: &'a Bump, source: &str, from: u32, ending: &str, whole: Body<'a>) -> Body<'a> {
    // The ending takes the place of the placeholder's last letters, so that every span also fits `source`.
    let text = arena.alloc_str(&[&source[..from as usize + PLACEHOLDER.len() - ending.len()], ending].concat());
    let later = whole.iter().filter(|node| node.span.start > from);
    arena.alloc_slice_copy(&parse_leniently(arena, text).0.iter().chain(later).copied().collect::<Vec<_>>())
}

fn candidates<'a>(checker: &mut Checker<'a>, sighting: &Sighting<'a>) -> Vec<Description> {
    let plain = |kind| {
        move |label: &str| Description {
            label: label.into(),
            kind,
            signature: String::new(),
            documentation: String::new(),
        }
    };
    let mut found = Vec::new();
    let mut items = Vec::new();
    match sighting.position {
        Position::Name => {
            found.extend(sighting.variables.iter().rev().map(|&(name, ty)| (name, Some(Meaning::Variable(ty)))));
            for name in checker.global_names(sighting.receiver) {
                found.push((name, checker.meaning_of_name(name, sighting.receiver)));
            }
            items.extend(KEYWORDS.iter().copied().chain(["module"]).map(plain("keyword")));
        }
        Position::Member(ty) if ty.is_vague() => {
            let owners = [Kind::Array, Kind::String, Kind::Hash, Kind::Int, Kind::Float].map(Owner::Kind);
            for member in [Owner::Universal].into_iter().chain(owners).flat_map(Owner::members) {
                found.extend(member.names.iter().map(|name| (*name, Some(Meaning::Builtin(member)))));
            }
        }
        Position::Scoped(Ty { detail: Detail::Holder(holder), kinds, .. }) if !kinds.contains(Kind::Namespace) => {
            let space = Space::Own(holder.id);
            let constants = checker.table.names(space).filter(|name| checker.table.value(space, name).is_some());
            found.extend(constants.map(|name| (name, checker.table.get(space, name).map(Meaning::Entry))));
        }
        Position::Member(ty) | Position::Scoped(ty) => {
            for name in checker.member_names(ty) {
                let is_public = |meaning: &Meaning<'_>| {
                    !matches!(
                        meaning,
                        Meaning::Entry(
                            Entry::Function(_, Visibility::Private) | Entry::Accessor(_, Visibility::Private)
                        )
                    )
                };
                found.push((name, checker.meaning_of_member(ty, name).filter(is_public)));
            }
        }
        Position::Field => {
            let space = sighting.receiver.and_then(Ty::holder).map(|class| Space::Instances(class.id));
            for (space, name) in
                space.into_iter().flat_map(|space| checker.table.names(space).map(move |name| (space, name)))
            {
                let entry = checker.table.get(space, name).filter(|entry| !matches!(entry, Entry::Function(..)));
                found.push((name, entry.map(Meaning::Entry)));
            }
        }
        Position::Type => {
            items.extend(BasicType::NAMES.map(|(name, _)| plain("type")(name)));
            let declared =
                checker.table.names(Space::Script).map(|name| (name, checker.table.get(Space::Script, name)));
            found.extend(declared.map(|(name, entry)| {
                (name, entry.filter(|entry| matches!(entry, Entry::Value(..))).map(Meaning::Entry))
            }));
        }
    }
    items.extend(
        found.into_iter().filter_map(|(name, meaning)| Some(describe(checker, name, meaning?, sighting.position))),
    );
    items
}

fn describe<'a>(checker: &Checker<'a>, name: &str, meaning: Meaning<'a>, position: Position<'a>) -> Description {
    let is_member = matches!(position, Position::Member(_) | Position::Scoped(_));
    let callable = if is_member { "method" } else { "function" };
    let (kind, signature, documentation) = match meaning {
        Meaning::Variable(ty) => ("variable", format!("{name}: {ty}"), String::new()),
        Meaning::Builtin(member) => (callable, member.signature(), unindent(member.doc)),
        Meaning::Unknown => (callable, name.into(), String::new()),
        Meaning::New(class) => {
            let (params, documentation) = match checker.table.get(Space::Instances(class.id), "initialize") {
                Some(Entry::Function(initialize, _)) => function_text(checker, initialize),
                _ => Default::default(),
            };
            (callable, format!("{}.new{}", class.name, params.trim_start_matches("initialize")), documentation)
        }
        Meaning::Entry(Entry::Function(function, _)) => {
            let (signature, documentation) = function_text(checker, function);
            (callable, signature, documentation)
        }
        Meaning::Entry(Entry::Accessor(accessor, _)) => {
            let ty = accessor.ty.map_or("any", |ty| ty.span.text(checker.source));
            ("property", format!("{name}: {ty}"), comment_above(checker.source, accessor.name.span))
        }
        Meaning::Entry(Entry::Value(ty, description)) => {
            let (kind, signature) = match () {
                () if ty.is(Kind::Class) => ("class", ty.to_string()),
                () if ty.is(Kind::Enum) => ("enum", ty.to_string()),
                () if ty.is(Kind::Namespace) => ("namespace", name.into()),
                () if name.starts_with(char::is_uppercase) => ("constant", format!("{name}: {ty}")),
                () => (if is_member { "property" } else { "variable" }, format!("{name}: {ty}")),
            };
            (kind, signature, description.into())
        }
    };
    Description { label: name.into(), kind, signature, documentation }
}

/// A function's signature and documentation.
fn function_text(checker: &Checker<'_>, function: &Function<'_>) -> (String, String) {
    let (def, source) = match function.origin {
        Origin::Script(def) => (def, checker.source),
        Origin::File(def, source) => (def, source),
        Origin::Host(host) => {
            let signature = [&host.name, host.annotation.as_deref().unwrap_or("(…)")].concat();
            return (signature, host.description.clone().unwrap_or_default());
        }
    };
    (def.signature.text(source).into(), comment_above(source, def.name.span))
}

/// The `#` lines right above the line on which `span` starts.
fn comment_above(source: &str, span: Span) -> String {
    let above = source[..span.start as usize].trim_start_matches('\u{feff}').rsplit('\n').skip(1);
    let mut lines: Vec<_> = above.map_while(|line| line.trim().strip_prefix('#')).collect();
    lines.reverse();
    unindent(&lines.join("\n"))
}

/// Drops the space that follows a comment's mark.
fn unindent(text: &str) -> String {
    text.lines().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect::<Vec<_>>().join("\n")
}
