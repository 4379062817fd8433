//! Classes, modules and enums. They are fixed when a script is compiled, and are among its constants.

use std::cell::Cell;

use super::*;
use crate::syntax::ast::Visibility;

/// Tells one compiled script from every other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProgramId(pub u32);

/// A number that was never given out before, and is not 0. Caches hold these, so that they cannot dangle.
pub fn fresh_id() -> u32 {
    thread_local! {
        static LAST: Cell<u32> = const { Cell::new(0) };
    }
    LAST.set(LAST.get().checked_add(1).expect("ids are not reused"));
    LAST.get()
}

pub struct Class {
    pub id: u32,
    pub name: Str,
    pub is_module: bool,
    /// Whether it has its own `==` or `!=`.
    pub defines_equality: bool,
    /// Whether it has its own `nil?`.
    pub defines_nil_test: bool,
    pub program: ProgramId,
    /// The position among its program's classes.
    pub index: u32,
    /// The slot of each instance variable that the class mentions, in slot order.
    pub fields: Table<u32>,
    pub methods: Table<Method>,
    pub class_methods: Table<Method>,
}

#[derive(Clone, Copy, Debug)]
pub struct Method {
    /// The position among its program's functions.
    pub function: u32,
    pub visibility: Visibility,
    /// Whether it can be called without arguments.
    pub needs_no_arguments: bool,
}

pub struct Enum {
    pub name: Str,
    /// The symbol of each member, by its name, in order.
    pub members: Table<Str>,
    /// The position of each member, by its symbol.
    pub symbols: Table<u32>,
}

pub struct EnumMember {
    pub owner: Object<Enum>,
    pub index: u32,
}

impl EnumMember {
    pub fn name(&self) -> &Str {
        self.owner.members.at(self.index as usize).0
    }

    pub fn symbol(&self) -> &Str {
        self.owner.members.at(self.index as usize).1
    }

    pub fn same_as(&self, other: &Self) -> bool {
        self.index == other.index && self.owner.as_value().is(other.owner.as_value())
    }
}

/// Named things in the order of their first definition.
pub struct Table<T> {
    names: Hash,
    items: Vec<T>,
}

impl<T> Table<T> {
    pub fn new() -> Result<Self> {
        Ok(Self { names: Hash::new()?, items: Vec::new() })
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn position(&self, name: &Str) -> Option<usize> {
        self.names.slot_of(name)
    }

    pub fn get(&self, name: &Str) -> Option<&T> {
        self.position(name).map(|position| &self.items[position])
    }

    pub fn get_mut(&mut self, name: &Str) -> Option<&mut T> {
        self.position(name).map(|position| &mut self.items[position])
    }

    pub fn at(&self, position: usize) -> (&Str, &T) {
        (self.names.entry_from(position).expect("a table has no gaps").1, &self.items[position])
    }

    /// Adds `item`, or replaces the one of that name.
    pub fn insert(&mut self, name: Str, item: T) -> Result<()> {
        match self.get_mut(&name) {
            Some(known) => *known = item,
            None => {
                self.names.insert(name, Value::NIL)?;
                self.items.push(item);
            }
        }
        Ok(())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Str, &T)> {
        self.names.keys().zip(&self.items)
    }
}
