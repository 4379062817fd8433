//! The operands that are too large for an instruction.

use std::cell::Cell;
use std::ptr::NonNull;
use std::rc::Rc;

use super::*;
use crate::library::Member;
use crate::value::{Array, EnumMember, Hash, Instance, Kind, Kinds, ProgramId, Str, Type, Typed, Value};

/// A call whose callee or binding is decided when it runs.
pub struct Site {
    pub name: Str,
    pub callee: Callee,
    pub shape: Shape,
    /// Where the receiver was read from, if the member may write to it.
    pub place: Option<Place>,
    pub cache: Cell<Cached>,
}

impl Site {
    pub fn new(name: Str, callee: Callee, shape: Shape, place: Option<Place>) -> Self {
        let site = Self { name, callee, shape, place, cache: Cell::default() };
        if let Callee::Builtin(member) = callee
            && site.calls_plainly(member)
        {
            site.cache.set(Cached::PlainBuiltin { kinds: Kinds::ANY, member, is_fetch: false });
        }
        site
    }

    pub fn calls_plainly(&self, member: &Member) -> bool {
        self.shape.is_plain() && self.place.is_none() && member.arity.admits(self.shape.count.into(), false)
    }
}

#[derive(Clone, Copy)]
pub enum Callee {
    /// `receiver.name`.
    Member,
    /// `receiver::name`.
    Scoped,
    /// `receiver.name = value`.
    Assign,
    /// A bare name. The receiver is `self`, or nil where there is none.
    Name,
    /// A function of this program. The receiver is `self` for an instance method.
    Function(u32),
    Builtin(&'static Member),
}

/// How a call's arguments lie in registers.
#[derive(Clone, Copy, Default)]
pub struct Shape {
    /// How many registers hold positional arguments.
    pub count: u16,
    /// The positional arguments are the items of one array.
    pub splat: bool,
    /// A hash of keywords follows them.
    pub keywords: bool,
    /// The next instruction is the block.
    pub block: bool,
    pub parenthesized: bool,
}

impl Shape {
    pub fn registers(self, first: Reg) -> Regs {
        Regs { first, count: self.count + u16::from(self.keywords) }
    }

    pub fn is_plain(self) -> bool {
        !(self.splat || self.keywords || self.block)
    }
}

/// What a site found the last time. It only ever saves time: a run is charged the same without it.
#[derive(Clone, Copy, Default)]
pub enum Cached {
    #[default]
    Nothing,
    /// A method that takes exactly the site's arguments. While the class has an instance, its code is alive.
    Method {
        class_id: u32,
        entry: NonNull<Op>,
    },
    /// As `Method`, for a call with a block or with defaults to fill in. The id is 0 where there is no instance.
    Padded {
        class_id: u32,
        entry: NonNull<Op>,
        block: Option<Reg>,
    },
    Getter {
        class_id: u32,
        field: Field,
        certain: Kinds,
    },
    Setter {
        class_id: u32,
        field: Field,
        certain: Kinds,
    },
    Builtin {
        kind: Kind,
        member: &'static Member,
    },
    /// A builtin that takes the site's arguments as they are, with no place to write to.
    PlainBuiltin {
        kinds: Kinds,
        member: &'static Member,
        /// It is `fetch`, which stands in for default values, and so is as common as indexing.
        is_fetch: bool,
    },
    /// The name is not a member of hashes, so on one it reads an entry, which was last in this slot.
    Entry {
        hint: u16,
    },
}

/// A variable, or a path into one, that a write can reach.
#[derive(Clone)]
pub struct Place {
    pub root: Root,
    pub path: Vec<Step>,
    /// A temporary that holds the last container on the path, and has to let go before that can be written in place.
    pub holder: Option<Reg>,
    /// The array type of a field. It may grow in place only when the sum is sure to pass.
    pub check: Option<Rc<TypeCheck>>,
    /// No other write can reach the root while the path is in use.
    pub is_undisturbed: bool,
}

impl Place {
    pub fn at(root: Root) -> Self {
        Self { root, path: Vec::new(), holder: None, check: None, is_undisturbed: false }
    }

    pub fn indices(&self) -> impl Iterator<Item = Reg> {
        self.path.iter().filter_map(|step| if let Step::Index(register) = step { Some(*register) } else { None })
    }
}

#[derive(Clone, Copy)]
pub enum Root {
    Register(Reg),
    Field(Field),
    Static(ProgramId, Static),
}

#[derive(Clone)]
pub enum Step {
    Index(Reg),
    /// `[:key]`, or `.key` where that is not a member of hashes.
    Key(Str),
}

pub enum Literal {
    Regex { source: Str, ignore_case: bool, dot_all: bool },
    BigInt { digits: Str, radix: u32, negative: bool },
}

/// The text around the parts of an interpolation: one piece more than there are parts.
pub struct Template {
    pub texts: Vec<Str>,
    pub is_symbol: bool,
}

pub struct TypeCheck {
    pub ty: Type,
    /// What is being checked, for the message: "argument `n` of `double`".
    pub subject: String,
    /// Whether a mismatch is reported where the function was called.
    pub blames_caller: bool,
    /// The class or enum that the type names, if its own file declares that; otherwise nil.
    pub declared: Value,
}

impl TypeCheck {
    /// Whether an object passes at a glance, and for free.
    #[inline(always)]
    pub fn is_plainly_met_by(&self, value: &Value) -> bool {
        if let Some(instance) = value.cast::<Instance>() {
            instance.class().as_value().is(&self.declared)
        } else if let Some(member) = value.get::<EnumMember>() {
            member.owner.as_value().is(&self.declared)
        } else if let Some(array) = value.cast::<Array>() {
            !array.is_empty() && array.known_to_pass(self.ty.id) == array.len()
        } else {
            value.cast::<Hash>().is_some_and(|hash| hash.is_known_to_pass(self.ty.id))
        }
    }
}
