//! What a bare name stands for.

use super::calls::{Site, WRONG_ARGUMENTS};
use super::table::{Entry, Holder, Space};
use super::ty::{Detail, Ty};
use super::writes::Operand;
use super::{Checker, Position, UNKNOWN_NAME, Use};
use crate::library::{Member, NAMESPACES, Owner, advice};
use crate::syntax::ast::{Arg, Call, Name, Node, NodeKind, Word};
use crate::syntax::{Excerpt, Quoted, Span};
use crate::value::Kind;

#[derive(Clone, Copy)]
pub enum Meaning<'a> {
    Variable(Ty<'a>),
    Entry(Entry<'a>),
    Builtin(&'static Member),
    New(&'a Holder<'a>),
    Unknown,
}

impl<'a> Checker<'a> {
    pub(super) fn quoted(&self, span: Span) -> Quoted<'a> {
        Quoted(span.text(self.source))
    }

    pub(super) fn name(&mut self, name: &'a Name<'a>, call: Option<&'a Call<'a>>, usage: Use) -> Operand<'a> {
        let word = Word { text: name.text, span: name.span };
        let site = call.map_or(Site { span: name.span, ..Site::default() }, |call| self.site_of(call));
        if let Some(variable) = name.variable.get() {
            let operand = self.read(variable, name.text);
            self.sight(word, Position::Name, Some(Meaning::Variable(operand.ty)));
            let Some(call) = call else { return operand };
            self.not_callable(word, call);
            return Operand::temporary(self.finish_call(&site, Ty::UNKNOWN));
        }
        let meaning = self.meaning_of_name(name.text, self.frame.receiver);
        self.sight(word, Position::Name, meaning);
        self.check_hidden_method(word, meaning);
        let receiver = self.frame.receiver.unwrap_or(Ty::UNKNOWN);
        let ty = match meaning {
            Some(Meaning::Builtin(_) | Meaning::Unknown) if name.text == "require" => self.require(&site),
            Some(meaning) => {
                let is_function = self.frame.receiver.is_none()
                    || self.table.get(Space::Methods, name.text).is_none()
                    || self.global(name.text).is_some();
                self.call(meaning, receiver, &site, is_function, usage)
            }
            None => {
                self.unknown_name(word);
                self.finish_call(&site, Ty::UNKNOWN)
            }
        };
        if let (Some(Meaning::Builtin(_)), "assert", Some([Arg::Positional(claim), ..])) =
            (meaning, name.text, call.map(|call| call.args))
        {
            self.assume(claim, true);
        }
        match meaning {
            Some(Meaning::Entry(Entry::Accessor(..) | Entry::Value(..))) => Operand::copy(ty),
            _ => Operand::temporary(ty),
        }
    }

    fn not_callable(&mut self, word: Word<'a>, call: &'a Call<'a>) {
        // `a and b` reads as a call of `a`, and `and` has been reported already.
        if !matches!(call.args, [Arg::Positional(Node { kind: NodeKind::Call(inner), .. })] if matches!(inner.name.text, "and" | "or"))
        {
            let message = format_args!("{} is a variable, so it takes no arguments or block", Quoted(word.text));
            self.error(WRONG_ARGUMENTS, word.span, message);
        }
    }

    /// A declaration of the script or a builtin. These hide the methods of `self`.
    fn global(&self, name: &'a str) -> Option<Meaning<'a>> {
        let builtin = || match (name, Owner::namespace(name.as_bytes())) {
            ("block_given?", _) => {
                Some(Meaning::Entry(Entry::Value(Ty::BOOL, "Whether this function was given a block.")))
            }
            (_, Some(Owner::Namespace(position))) => {
                Some(Meaning::Entry(Entry::Value(Ty::of(Kind::Namespace).with(Detail::Builtins(position)), "")))
            }
            _ => Owner::Global
                .find(name.as_bytes())
                .map(Meaning::Builtin)
                .or((name == "require").then_some(Meaning::Unknown)),
        };
        // The host's name for an input replaces a builtin's.
        let replaced = |builtin| self.table.get(Space::Added, name).map_or(builtin, Meaning::Entry);
        self.table.get(Space::Script, name).map(Meaning::Entry).or_else(|| builtin().map(replaced))
    }

    pub(super) fn is_global(&self, name: &'a str) -> bool {
        self.global(name).is_some()
    }

    /// What a name that is not a variable stands for where `self` is `receiver`.
    pub fn meaning_of_name(&mut self, name: &'a str, receiver: Option<Ty<'a>>) -> Option<Meaning<'a>> {
        let class = receiver.and_then(Ty::holder).filter(|_| name.starts_with(char::is_uppercase));
        let constant = class.and_then(|class| self.table.value(Space::Own(class.id), name));
        constant
            .map(|ty| Meaning::Entry(Entry::Value(ty, "")))
            .or_else(|| self.global(name))
            .or_else(|| self.meaning_of_member(receiver?, name))
            .or_else(|| self.table.get(Space::Added, name).map(Meaning::Entry))
            .or(self.has_unknown_globals.then_some(Meaning::Unknown))
    }

    fn check_hidden_method(&mut self, word: Word<'a>, meaning: Option<Meaning<'a>>) {
        let (Some(class), Some(receiver)) = (self.class(), self.frame.receiver) else { return };
        let kind = if receiver.is(Kind::Instance) { Kind::Instance } else { Kind::Class };
        let own = self.meaning_in_class(class, kind, word.text);
        // A method that wraps the global of its own name means to reach it.
        let is_wrapper = self.frame.function.is_some_and(|function| function.name == word.text);
        if matches!(own, Some(Meaning::Entry(Entry::Function(..) | Entry::Accessor(..))))
            && meaning.is_some()
            && !is_wrapper
            && self.is_global(word.text)
        {
            let name = Quoted(word.text);
            let message =
                format_args!("this reaches the global {name}, not the method of that name; write `self.` before it");
            if self.warn("hidden-method", word.span, message) {
                self.offer(word.span, &["self.", word.text].concat());
            }
        }
    }

    /// Checks a call of whatever a name or member stands for, block included.
    pub(super) fn call(
        &mut self,
        meaning: Meaning<'a>,
        receiver: Ty<'a>,
        site: &Site<'a>,
        takes_options: bool,
        usage: Use,
    ) -> Ty<'a> {
        let ty = match meaning {
            Meaning::Builtin(member) => return self.call_builtin(member, receiver, site),
            Meaning::Entry(Entry::Function(function, _)) => {
                return self.call_function(function, site, takes_options, usage);
            }
            Meaning::New(class) => {
                if let Some(Entry::Function(initialize, _)) = self.table.get(Space::Instances(class.id), "initialize") {
                    self.check_arguments(initialize, &format!("{}.new", Excerpt(class.name.as_bytes())), site, true);
                }
                Ty::held(Kind::Instance, class)
            }
            Meaning::Entry(Entry::Accessor(accessor, _)) => {
                accessor.ty.map_or(Ty::UNKNOWN, |written| self.annotated(written, true).or(Ty::NIL).doubted())
            }
            Meaning::Entry(Entry::Value(ty, _)) | Meaning::Variable(ty) => ty,
            Meaning::Unknown => Ty::UNKNOWN,
        };
        let is_data = matches!(meaning, Meaning::Entry(Entry::Accessor(..)))
            || (matches!(meaning, Meaning::Entry(_)) && !ty.is_vague());
        if is_data && !site.positional.is_empty() {
            let name = self.quoted(site.span);
            self.error(WRONG_ARGUMENTS, site.span, format_args!("{name} is a value, so it takes no arguments"));
        }
        self.finish_call(site, ty)
    }

    /// The names that are not variables and are in sight where `self` is `receiver`, the nearest first.
    pub fn global_names(&self, receiver: Option<Ty<'a>>) -> Vec<&'a str> {
        let mut names = Vec::new();
        if let Some(class) = receiver.and_then(Ty::holder) {
            names.extend(self.table.names(Space::Instances(class.id)).chain(self.table.names(Space::Own(class.id))));
        }
        names.extend(self.table.names(Space::Script).chain(self.table.names(Space::Added)));
        names.extend(Owner::Global.members().flat_map(|member| member.names));
        names.extend(NAMESPACES.into_iter().chain(["block_given?", "require"]));
        names
    }

    fn unknown_name(&mut self, word: Word<'a>) {
        if !self.is_reporting() {
            return;
        }
        let problem = format_args!("unknown name {}", Quoted(word.text));
        let (hidden, in_sight) = self.visible.split_at(self.frame.first_visible);
        if hidden.iter().any(|(name, _)| *name == word.text) {
            let advice =
                "functions do not see top-level variables; pass it in, or make it a function or a module's constant";
            self.error(UNKNOWN_NAME, word.span, format_args!("{problem}: {advice}"));
            return;
        }
        if let Some(advice) = advice::name_habit(word.text) {
            return self.advise(UNKNOWN_NAME, word, advice, problem);
        }
        let mut names: Vec<_> = in_sight.iter().rev().map(|(name, _)| *name).collect();
        names.extend(self.global_names(self.frame.receiver).into_iter().chain(["true", "false", "nil", "return"]));
        self.misspelt(UNKNOWN_NAME, word, &names, problem);
    }

    /// Whether a type in a value's position names a variable or a function, and so is an expression after all.
    pub(super) fn reads_as_expression(&mut self, otherwise: &'a Node<'a>) -> bool {
        self.spend(1)
            && match otherwise.kind {
                NodeKind::Name(name) => {
                    name.variable.get().is_some() || self.meaning_of_name(name.text, self.frame.receiver).is_some()
                }
                NodeKind::Hash(pairs) => pairs.iter().any(|pair| self.reads_as_expression(&pair.value)),
                NodeKind::TypeValue { otherwise: Some(inner), .. } => self.reads_as_expression(inner),
                _ => false,
            }
    }
}
