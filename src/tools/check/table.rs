//! Everything that has a name and is not a variable or a builtin.

use std::cell::Cell;

use foldhash::HashMap;

use super::Checker;
use super::ty::Ty;
use crate::compile::declarations::{Declarations, DeclaredFunction, FunctionCode, Global};
use crate::syntax::ast::{Accessor, Class, Def, Enum, Param, Type, Visibility};
use crate::syntax::{parse_signature, parse_type};
use crate::tools::Declaration;
use crate::value::Kind;

/// Something with members: a class, a module, an enum, a host's namespace or a required file.
pub struct Holder<'a> {
    pub id: u32,
    pub keyword: &'static str,
    pub name: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Space {
    /// The script's own declarations.
    Script,
    /// What the host and `require` add.
    Added,
    /// Classes and enums, by their names in lower case.
    Types,
    /// Required files, by path.
    Files,
    /// Names that `x.name = v` may have stored in any instance or class.
    Stored,
    /// Names of the instance methods of any class.
    Methods,
    /// The members of a holder itself.
    Own(u32),
    /// The members of a class's instances, or an enum's members by their symbols.
    Instances(u32),
    /// The instance variables of a class that an accessor gives a type.
    TypedFields(u32),
}

#[derive(Clone, Copy)]
pub enum Entry<'a> {
    Function(&'a Function<'a>, Visibility),
    Accessor(&'a Accessor<'a>, Visibility),
    /// With the host's description, if it gave one.
    Value(Ty<'a>, &'a str),
}

pub struct Function<'a> {
    pub name: &'a str,
    /// `None` for a capability without a signature.
    pub params: Option<&'a [Param<'a>]>,
    pub returns: Option<&'a Type<'a>>,
    pub origin: Origin<'a>,
    /// The result, as far as the body shows it.
    pub inferred: Cell<Ty<'a>>,
    pub never_returns: Cell<bool>,
    /// It yields under a `rescue`, so its block may be meant to fail.
    pub guards_block: Cell<bool>,
    /// Whether any call uses the result; `None` while no call has been seen.
    pub is_result_used: Cell<Option<bool>>,
}

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "only hover text needs the sources"))]
pub enum Origin<'a> {
    Script(&'a Def<'a>),
    /// With the source of the required file.
    File(&'a Def<'a>, &'a str),
    Host(&'a Declaration),
}

#[derive(Default)]
pub struct Table<'a> {
    entries: HashMap<(Space, &'a str), Entry<'a>>,
    holders: u32,
}

impl<'a> Table<'a> {
    pub fn get(&self, space: Space, name: &'a str) -> Option<Entry<'a>> {
        self.entries.get(&(space, name)).copied()
    }

    pub fn value(&self, space: Space, name: &'a str) -> Option<Ty<'a>> {
        if let Some(Entry::Value(ty, _)) = self.get(space, name) { Some(ty) } else { None }
    }

    pub fn set(&mut self, space: Space, name: &'a str, entry: Entry<'a>) {
        self.entries.insert((space, name), entry);
    }

    pub fn add_if_free(&mut self, space: Space, name: &'a str, entry: Entry<'a>) {
        if self.get(space, name).is_none() {
            self.set(space, name, entry);
        }
    }

    /// Notes that a name exists, whatever it holds.
    pub fn note(&mut self, space: Space, name: &'a str) {
        self.add_if_free(space, name, Entry::Value(Ty::UNKNOWN, ""));
    }

    pub fn names(&self, space: Space) -> impl Iterator<Item = &'a str> {
        self.entries.keys().filter(move |(own, _)| *own == space).map(|(_, name)| *name)
    }
}

impl<'a> Checker<'a> {
    pub(super) fn holder(&mut self, keyword: &'static str, name: &'a str) -> &'a Holder<'a> {
        self.table.holders += 1;
        self.arena.alloc(Holder { id: self.table.holders, keyword, name })
    }

    fn function(&self, name: &'a str, origin: Origin<'a>) -> &'a Function<'a> {
        let signature = match origin {
            Origin::Script(def) | Origin::File(def, _) => Some((def.params, def.returns)),
            Origin::Host(host) => host.annotation.as_ref().and_then(|text| parse_signature(self.arena, text).ok()),
        };
        self.arena.alloc(Function {
            name,
            params: signature.map(|(params, _)| params),
            returns: signature.and_then(|(_, returns)| returns),
            origin,
            inferred: Cell::new(Ty::UNKNOWN),
            never_returns: Cell::new(false),
            guards_block: Cell::new(false),
            is_result_used: Cell::new(None),
        })
    }

    pub(super) fn declare_host(&mut self, declaration: &'a Declaration) {
        let mut path = declaration.name.split('.');
        let name = path.next_back().unwrap_or_default();
        let mut space = Space::Added;
        for part in path {
            let known = self.table.value(space, part).and_then(Ty::holder);
            let holder = known.unwrap_or_else(|| self.holder("namespace", part));
            self.table.set(space, part, Entry::Value(Ty::held(Kind::Namespace, holder), ""));
            space = Space::Own(holder.id);
        }
        let entry = if declaration.is_function {
            Entry::Function(self.function(&declaration.name, Origin::Host(declaration)), Visibility::Public)
        } else {
            let written = declaration.annotation.as_ref().and_then(|text| parse_type(self.arena, text).ok());
            let ty = written.map_or(Ty::UNKNOWN, |written| self.annotated(written, true));
            Entry::Value(ty, declaration.description.as_deref().unwrap_or_default())
        };
        self.table.set(space, name, entry);
    }

    /// Enters the declarations of the script, or with `file` those that a required file exports.
    pub(super) fn declare_all(
        &mut self,
        declarations: &Declarations<'a>,
        space: Space,
        file: Option<&'a str>,
    ) -> Vec<&'a Holder<'a>> {
        let entry = |declared: &DeclaredFunction<'a>| match declared.code {
            FunctionCode::Def(def) => {
                let origin = file.map_or(Origin::Script(def), |source| Origin::File(def, source));
                Entry::Function(self.function(def.name.text, origin), def.visibility)
            }
            FunctionCode::Getter(accessor) | FunctionCode::Setter(accessor) => {
                Entry::Accessor(accessor, accessor.visibility)
            }
        };
        let functions: Vec<_> = declarations.functions.iter().map(entry).collect();
        let keyword = |class: &Class<'_>| if class.is_module { "module" } else { "class" };
        let classes: Vec<_> = declarations
            .classes
            .iter()
            .map(|class| self.holder(keyword(class.syntax), class.syntax.name.text))
            .collect();
        for &(name, global) in &declarations.globals {
            let entry = match global {
                Global::Function(index) => functions[index],
                Global::Enum(index) => Entry::Value(self.declare_enum(declarations.enums[index]), ""),
                Global::Class(index) if file.is_none() => Entry::Value(Ty::held(Kind::Class, classes[index]), ""),
                Global::Class(_) => continue,
            };
            self.table.set(space, name, entry);
        }
        for (index, (class, holder)) in declarations.classes.iter().zip(&classes).enumerate() {
            self.declare_type(holder.name, Ty::held(Kind::Instance, holder));
            for nested in class.nested.iter().map(|nested| classes[*nested]) {
                self.table.set(Space::Own(holder.id), nested.name, Entry::Value(Ty::held(Kind::Class, nested), ""));
            }
            for (methods, space) in
                [(&class.methods, Space::Instances(holder.id)), (&class.class_methods, Space::Own(holder.id))]
            {
                for (name, method) in methods {
                    let (name, mut entry) = (&*self.arena.alloc_str(name), functions[method.function]);
                    if let Entry::Function(_, visibility) | Entry::Accessor(_, visibility) = &mut entry {
                        *visibility = method.visibility;
                    }
                    if let Entry::Accessor(accessor, _) = entry {
                        self.table.note(space, accessor.name.text);
                        if declarations.field_type(index, accessor.name.text).is_some() {
                            self.table.set(Space::TypedFields(holder.id), accessor.name.text, entry);
                        }
                    }
                    self.table.set(space, name, entry);
                    self.table.note(Space::Methods, name);
                }
            }
        }
        classes
    }

    fn declare_type(&mut self, name: &str, ty: Ty<'a>) {
        let key = self.arena.alloc_str(&name.to_ascii_lowercase());
        let is_ambiguous = self.table.get(Space::Types, key).is_some();
        self.table.set(Space::Types, key, Entry::Value(if is_ambiguous { Ty::UNKNOWN } else { ty }, ""));
    }

    fn declare_enum(&mut self, declaration: &'a Enum<'a>) -> Ty<'a> {
        let holder = self.holder("enum", declaration.name.text);
        let member_type = Ty::held(Kind::EnumMember, holder);
        self.declare_type(holder.name, member_type);
        for member in declaration.members {
            self.table.set(Space::Own(holder.id), member.name.text, Entry::Value(member_type, ""));
            self.table.note(Space::Instances(holder.id), member.symbol);
        }
        Ty::held(Kind::Enum, holder)
    }

    pub(super) fn setter_name(&self, name: &str) -> &'a str {
        self.arena.alloc_str(&[name, "="].concat())
    }
}
