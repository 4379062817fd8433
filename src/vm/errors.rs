//! The errors for names that mean nothing, each with the nearest name that would.

use super::Vm;
use crate::bytecode::Program;
use crate::library::{Described, Owner, advice};
use crate::value::*;
use crate::{error, quota};

/// No more of a script's names than this are compared with a misspelt one.
const MOST_CANDIDATES: usize = 256;

fn advised<'a>(
    name: &Str,
    candidates: impl Iterator<Item = &'a [u8]>,
    word: impl FnOnce(&str, &[&str]) -> String,
) -> Error {
    let short = candidates.take(MOST_CANDIDATES).filter(|candidate| candidate.len() <= 64);
    let (name, candidates) = (name.to_string(), short.filter_map(|name| str::from_utf8(name).ok()).collect::<Vec<_>>());
    match quota::charge(advice::cost(&name, &candidates)) {
        Ok(()) => error!("{}", word(&name, &candidates)),
        Err(halt) => halt.into(),
    }
}

fn names<T>(table: &Table<T>) -> Box<dyn Iterator<Item = &[u8]> + '_> {
    Box::new(table.iter().map(|(name, _)| name.as_bytes()))
}

fn keys(hash: &Hash) -> Box<dyn Iterator<Item = &[u8]> + '_> {
    Box::new(hash.keys().map(Str::as_bytes))
}

/// The names that the script or the host gave to a value's members.
fn own_members(receiver: &Value) -> Box<dyn Iterator<Item = &[u8]> + '_> {
    match receiver.view() {
        View::Instance(instance) => Box::new(names(&instance.class().methods).chain(names(&instance.class().fields))),
        View::Class(class) => names(&class.class_methods),
        View::Hash(hash) | View::Namespace(Namespace { entries: Some(hash), .. }) => keys(hash),
        _ => Box::new(std::iter::empty()),
    }
}

pub(super) fn unknown_member(receiver: &Value, name: &Str) -> Error {
    let (owner, description) = match receiver.view() {
        View::Namespace(namespace) => {
            let builtin = Owner::namespace(&namespace.name).filter(|_| namespace.entries.is_none());
            (builtin.unwrap_or(Owner::Kind(Kind::Namespace)), namespace.name.to_string())
        }
        View::Instance(_) | View::Class(_) | View::Enum(_) => {
            (Owner::Kind(receiver.kind()), Described(receiver).to_string())
        }
        _ => (Owner::Kind(receiver.kind()), receiver.kind().name().to_owned()),
    };
    advised(name, own_members(receiver), |name, more| advice::unknown_member(&description, owner, name, more))
}

pub(super) fn unknown_function(program: &Program, name: &Str) -> Error {
    advised(name, keys(&program.globals), |name, known| match advice::closest(name, &mut known.iter().copied()) {
        Some(near) => format!("the script has no function `{name}`; did you mean `{near}`?"),
        None => format!("the script has no function `{name}`"),
    })
}

pub(super) fn not_a_message(value: &Value) -> Error {
    let advice = if value.kind() == Kind::Error { "; a bare `raise` raises the rescued error again" } else { "" };
    error!(Type: "`raise` expects a string, but found {}{advice}", Described(value))
}

impl Vm {
    pub(super) fn unknown_name(&self, receiver: &Value, name: &Str) -> Error {
        let (file, offset) = self.position().expect("code is running");
        let program = &file.program;
        if program.top_level().variables.split(' ').any(|variable| variable.as_bytes() == name.as_bytes())
            && !std::ptr::eq(program.function_at(offset), program.top_level())
        {
            return error!(
                "unknown name `{name}`; functions cannot see the script's top-level variables, so pass it as an argument"
            );
        }
        let variables = program.function_at(offset).variables.split(' ').map(str::as_bytes);
        let tables = [Some(&program.globals), self.declared.as_ref(), self.row.as_ref(), self.globals.as_ref()];
        let members = own_members(receiver).filter(|_| matches!(receiver.kind(), Kind::Instance | Kind::Class));
        advised(name, variables.chain(members).chain(tables.into_iter().flatten().flat_map(keys)), advice::unknown_name)
    }

    pub(super) fn unknown_constant(&self, receiver: &Value, name: &Str) -> Error {
        let (noun, known) = match receiver.view() {
            View::Enum(owner) => ("member", names(&owner.members)),
            View::Class(class) if class.class_methods.get(name).is_some() => {
                return error!("`{name}` is a function: call it as `{}.{name}`", class.name);
            }
            View::Class(class) => {
                let entries = &self.files.layout(class).entries;
                if entries.get(name).is_some() {
                    return error!("`{}::{name}` is not set yet: the body of {} has not run", class.name, class.name);
                }
                ("constant", names(entries))
            }
            _ => return unknown_member(receiver, name),
        };
        advised(name, known, |name, known| {
            let near =
                advice::closest(name, &mut known.iter().copied()).map(|near| format!("; did you mean `{near}`?"));
            format!("{} has no {noun} `{name}`{}", Described(receiver), near.unwrap_or_default())
        })
    }
}
