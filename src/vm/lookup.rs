//! What a name means: on a receiver, on its own, or in a type.

use super::arguments::Arguments;
use super::{Vm, errors};
use crate::bytecode::{self, RegionKind};
use crate::compile::walk::is_constant_name;
use crate::library::typing::TypeNames;
use crate::library::{self, Described, Member, Owner, record};
use crate::syntax::ast::Visibility;
use crate::value::*;
use crate::{fail, quota};

/// What a call turns out to reach.
pub enum Target {
    Script(Code),
    Builtin(&'static Member),
    /// A member of hashes, for a value that reads as this one.
    OnFields(&'static Member, Hash),
    New(Object<Class>),
    Host(u32),
    Require,
    /// Data, which takes no arguments.
    Value(Value),
}

/// A function of one of the run's programs.
#[derive(Clone, Copy)]
pub struct Code {
    pub program: &'static bytecode::Program,
    pub function: &'static bytecode::Function,
}

impl Code {
    pub fn entry(self) -> &'static bytecode::Op {
        &self.program.code[self.function.entry as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// With a receiver written out: protected methods depend on the caller, and private ones are out of reach.
    Explicit,
    /// With no receiver, or through `send`.
    Any,
    Public,
}

impl Vm {
    pub(super) fn code(&self, program: ProgramId, function: u32) -> Code {
        let program = self.files.with_id(program).held();
        Code { program, function: &program.functions[function as usize] }
    }

    pub(super) fn global(&self, name: &Str) -> Option<&Value> {
        self.row.iter().chain(&self.globals).find_map(|globals| globals.get(name))
    }

    /// What naming a global or an entry of a namespace does.
    pub(super) fn named(&self, value: &Value) -> Target {
        match value.get() {
            Some(&Function::Script { program, index }) => Target::Script(self.code(program, index)),
            Some(&Function::Host(id)) => Target::Host(id),
            Some(Function::Builtin) | None => Target::Value(value.clone()),
        }
    }

    /// A bare name that the compiler could not place. `receiver` is `self`, if it is an instance or a class.
    pub(super) fn bare_name(&mut self, receiver: &Value, name: &Str) -> Result<Target> {
        let class = receiver.cast::<Instance>().map(Instance::class).or(receiver.cast());
        if let Some(class) = class.filter(|_| name.as_str().is_some_and(is_constant_name))
            && let Some(constant) = self.files.entry(class, name)
        {
            return Ok(Target::Value(constant));
        }
        if let Some(declared) = self.declared.as_ref().and_then(|declared| declared.get(name)) {
            return Ok(self.named(declared));
        }
        // A global has a builtin's name only if the host declared it as an input, which then wins.
        let global = self.global(name).cloned();
        if global.is_none()
            && let Some(builtin) = builtin_named(name)?
        {
            return Ok(builtin);
        }
        if class.is_some()
            && let Some(member) = self.find_member(receiver, name, Access::Any)?
        {
            return Ok(member);
        }
        global.map(|global| self.named(&global)).ok_or_else(|| self.unknown_name(receiver, name))
    }

    pub(super) fn member_of(
        &mut self,
        receiver: &Value,
        name: &Str,
        access: Access,
        args: &Arguments,
    ) -> Result<Target> {
        let is_hash = receiver.kind() == Kind::Hash;
        match self.find_member(receiver, name, access)? {
            Some(Target::Value(_)) if is_hash && !args.is_absent() => {
                fail!("`{name}` is an entry of the hash, so it cannot be called")
            }
            Some(target) => Ok(target),
            None => Err(errors::unknown_member(receiver, name)),
        }
    }

    pub(super) fn find_member(&mut self, receiver: &Value, name: &Str, access: Access) -> Result<Option<Target>> {
        quota::charge_bytes(name.len())?;
        let builtin = || library::find_member(receiver.kind(), name).map(Target::Builtin);
        Ok(match receiver.view() {
            View::Instance(instance) if **name == *b"class" => Some(Target::Value(instance.class().clone().into())),
            View::Instance(instance) => match instance.class().methods.get(name) {
                Some(method) => Some(self.method(instance.class(), true, name, method, access)?),
                None => instance.variable(name).map(Target::Value).or_else(builtin),
            },
            View::Class(class) if **name == *b"new" && !class.is_module => receiver.cast().cloned().map(Target::New),
            View::Class(class) => match class.class_methods.get(name) {
                Some(method) => Some(self.method(class, false, name, method, access)?),
                None => self.files.entry(class, name).map(Target::Value).or_else(builtin),
            },
            View::Hash(hash) => {
                let entry = || hash.get(name).cloned().map(Target::Value);
                if library::yields_to_entry(name) { entry().or_else(builtin) } else { builtin().or_else(entry) }
            }
            View::Namespace(namespace) => match self.in_namespace(namespace, name).or_else(builtin) {
                None => on_fields(receiver, name)?,
                found => found,
            },
            View::Match(_) | View::Error(_) => match builtin() {
                None => on_fields(receiver, name)?,
                found => found,
            },
            _ => builtin(),
        })
    }

    fn in_namespace(&self, namespace: &Namespace, name: &Str) -> Option<Target> {
        match &namespace.entries {
            Some(entries) => entries.get(name).map(|entry| self.named(entry)),
            None => Owner::namespace(&namespace.name)?.find(name).map(Target::Builtin),
        }
    }

    pub(super) fn method(
        &self,
        class: &Class,
        is_instance: bool,
        name: &Str,
        method: &Method,
        access: Access,
    ) -> Result<Target> {
        match (method.visibility, access) {
            (Visibility::Public, _) | (_, Access::Any) => {}
            (Visibility::Protected, Access::Explicit) if self.is_running_as(class, is_instance) => {}
            (Visibility::Protected, _) => fail!("`{name}` is protected: only {} itself can call it", class.name),
            (Visibility::Private, _) => {
                fail!("`{name}` is private: only {} itself can call it, without a receiver", class.name)
            }
        }
        Ok(Target::Script(self.code(class.program, method.function)))
    }

    /// Whether `self` is this class, or an instance of it.
    fn is_running_as(&self, class: &Class, is_instance: bool) -> bool {
        let Some((file, offset)) = self.position() else { return false };
        let in_body = file.program.regions_at(offset).find_map(|region| match region.kind {
            RegionKind::ClassBody { class } => Some(bytecode::Owner { class, is_instance: false }),
            _ => None,
        });
        let owner = in_body.or(file.program.function_at(offset).owner);
        file.program.id == class.program && owner == Some(bytecode::Owner { class: class.index, is_instance })
    }

    /// `receiver::name`.
    pub(super) fn scoped(&mut self, receiver: &Value, name: &Str) -> Result<Target> {
        let found = match receiver.view() {
            View::Class(class) => self.files.entry(class, name).map(Target::Value),
            View::Namespace(namespace) => self.in_namespace(namespace, name),
            View::Enum(owner) => match owner.members.position(name).zip(receiver.cast().cloned()) {
                Some((index, owner)) => Some(Target::Value(Value::new(EnumMember { owner, index: index as u32 })?)),
                None => None,
            },
            _ => fail!(
                "`::` expects a class, module or enum, but found {}; members are reached with `.`",
                Described(receiver)
            ),
        };
        found.ok_or_else(|| self.unknown_constant(receiver, name))
    }

    pub(super) fn type_names(&self) -> impl TypeNames {
        self
    }
}

impl TypeNames for &Vm {
    fn find(&self, namespace: Option<&Str>, name: &Str) -> Option<Value> {
        let is_type = |value: &&Value| matches!(value.kind(), Kind::Class | Kind::Enum);
        let tables = match namespace {
            Some(namespace) => [self.global(namespace)?.get::<Namespace>()?.entries.as_ref(), None, None],
            None => {
                [self.position().map(|(file, _)| &file.program.globals), self.declared.as_ref(), self.globals.as_ref()]
            }
        };
        let exactly = tables.iter().flatten().find_map(|table| table.get(name).filter(is_type));
        let in_any_case = || {
            let mut entries = tables.iter().flatten().flat_map(|table| table.iter()).inspect(|_| _ = quota::burn(1));
            entries.find_map(|(known, value)| Some(value).filter(is_type).filter(|_| known.eq_ignore_ascii_case(name)))
        };
        exactly.or_else(in_any_case).cloned()
    }
}

pub(super) fn builtin_named(name: &Str) -> Result<Option<Target>> {
    Ok(match Owner::Global.find(name) {
        _ if **name == *b"require" => Some(Target::Require),
        Some(member) => Some(Target::Builtin(member)),
        None if Owner::namespace(name).is_some() => {
            Some(Target::Value(Value::new(Namespace { name: name.clone(), entries: None })?))
        }
        None => None,
    })
}

fn on_fields(receiver: &Value, name: &Str) -> Result<Option<Target>> {
    let Some(member) = Owner::Kind(Kind::Hash).find(name).filter(|member| !member.mutates) else { return Ok(None) };
    Ok(record::fields(receiver)?.map(|fields| Target::OnFields(member, fields)))
}
