//! A compiled file. It never changes, caches aside, and any number of runs may share it.

use std::cell::OnceCell;
use std::rc::Rc;

use super::*;
use crate::syntax::ast::ParamKind;
use crate::syntax::{LineIndex, Span};
use crate::value::{Class, Hash, Kinds, Object, ProgramId, Str, Table, Unmetered};

pub struct Program {
    parts: Unmetered<Parts>,
    lines: OnceCell<LineIndex>,
}

pub struct Parts {
    pub id: ProgramId,
    pub source: Box<str>,
    pub code: Vec<Op>,
    /// For each instruction.
    pub origins: Vec<Origin>,
    pub regions: Vec<Region>,
    /// The last is the top level. Its one argument says to run class bodies and nothing else.
    pub functions: Vec<Function>,
    pub classes: Vec<ClassLayout>,
    /// The functions, classes and enums that the top level declares.
    pub globals: Hash,
    /// Those of them that `require` hands out.
    pub exports: Hash,
    pub static_count: u32,
    /// The top-level variables of a session's input; `None` for anything else.
    pub session_variables: Option<Vec<(Str, Static)>>,
    pub has_statements: bool,
    pub has_class_bodies: bool,
}

#[derive(Clone, Copy)]
pub struct Origin {
    /// What an error in the instruction points at.
    pub span: Span,
    /// The innermost region that holds it.
    pub region: u32,
}

/// A stretch of code that matters to whatever leaves it abruptly. Regions nest, up to their function.
#[derive(Clone, Copy)]
pub struct Region {
    pub kind: RegionKind,
    pub parent: u32,
    pub function: u32,
}

#[derive(Clone, Copy)]
pub enum RegionKind {
    Function,
    ClassBody {
        class: u32,
    },
    Loop,
    /// `cursor` holds an int while the block runs in line, with no frame to return to.
    Block {
        locals: Regs,
        first_temporary: Reg,
        cursor: Option<Reg>,
    },
    /// A matching error is put in `error`, the registers above are cleared, and the code at `handler` runs.
    Rescue {
        rescues: Rescues,
        error: Reg,
        handler: u32,
    },
    /// A `rescue` clause.
    Handling {
        error: Reg,
    },
    /// Likewise, with what was interrupted kept in the `PENDING_SIZE` registers from `pending` on.
    Ensure {
        pending: Reg,
        handler: u32,
    },
}

pub const PENDING_SIZE: u16 = 3;

pub struct Function {
    /// As traces show it.
    pub name: String,
    /// Where its `Enter` is.
    pub entry: u32,
    pub params: Vec<Parameter>,
    pub owner: Option<Owner>,
    /// Where it keeps its block, if it uses one.
    pub block: Option<Reg>,
    pub returns: Option<Rc<TypeCheck>>,
    pub accessor: Option<Accessor>,
    pub signature: Span,
    /// The names of its first few variables with spaces between them, for suggestions.
    pub variables: String,
}

impl Function {
    pub fn has_self(&self) -> bool {
        self.owner.is_some_and(|owner| owner.is_instance)
    }

    pub fn needs_arguments(&self) -> bool {
        self.params.iter().any(|param| !param.is_optional)
    }

    /// Whether `count` positional arguments leave only parameters that have defaults.
    pub fn takes_with_defaults(&self, count: usize) -> bool {
        let fits = |(position, param): (usize, &Parameter)| match param.kind {
            ParamKind::Positional => position < count || param.is_optional,
            kind => kind == ParamKind::Keyword && position >= count && param.is_optional,
        };
        count <= self.params.len() && self.params.iter().enumerate().all(fits)
    }

    /// Whether `count` positional arguments go straight into its parameters.
    pub fn takes_exactly(&self, count: usize) -> bool {
        self.params.len() == count && self.params.last().is_none_or(|last| last.kind == ParamKind::Positional)
    }
}

/// What `self` is: a class (in its body and its `def self.` methods), or one of its instances.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Owner {
    pub class: u32,
    pub is_instance: bool,
}

pub struct Parameter {
    pub name: Str,
    pub kind: ParamKind,
    pub is_optional: bool,
    pub check: Option<Rc<TypeCheck>>,
}

/// A generated getter or setter. For a value of a `certain` kind, calling it is just the read or the write.
#[derive(Clone, Copy)]
pub struct Accessor {
    pub field: Field,
    pub writes: bool,
    pub certain: Kinds,
}

pub struct ClassLayout {
    pub class: Object<Class>,
    /// Its constants, class variables and nested modules.
    pub entries: Table<Static>,
    /// Holds a hash of the entries that were assigned from outside and that the class never mentions.
    pub extras: Static,
}

impl Program {
    /// Verifies the code, since the VM runs it unchecked.
    pub fn new(parts: Unmetered<Parts>) -> Self {
        verify::verify(&parts);
        Self { parts, lines: OnceCell::new() }
    }

    pub fn id(&self) -> ProgramId {
        self.parts.id
    }

    pub fn source(&self) -> &str {
        &self.parts.source
    }

    pub fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(self.source()))
    }

    /// Whether the top level holds anything but declarations.
    pub fn has_statements(&self) -> bool {
        self.parts.has_statements
    }

    pub fn top_level(&self) -> &Function {
        self.functions.last().expect("the top level is a function")
    }

    pub fn signature(&self, function: &Function) -> &str {
        &self.source()[function.signature.start as usize..function.signature.end as usize]
    }

    /// The name and signature of each top-level function.
    pub fn signatures(&self) -> impl Iterator<Item = (String, &str)> {
        self.globals.iter().filter_map(|(name, global)| match global.get()? {
            crate::value::Function::Script { index, .. } => {
                Some((name.to_string(), self.signature(&self.functions[*index as usize])))
            }
            _ => None,
        })
    }

    /// The regions that hold the instruction at `offset`, from the inside out.
    pub fn regions_at(&self, offset: u32) -> impl Iterator<Item = &Region> {
        let innermost = &self.regions[self.origins[offset as usize].region as usize];
        std::iter::successors(Some(innermost), |region| {
            (!matches!(region.kind, RegionKind::Function)).then(|| &self.regions[region.parent as usize])
        })
    }

    pub fn function_at(&self, offset: u32) -> &Function {
        &self.functions[self.regions[self.origins[offset as usize].region as usize].function as usize]
    }

    /// About how much memory the program holds.
    pub fn size_in_bytes(&self) -> usize {
        // Sites and constants are allowed for as a share of the code and a second copy of the source.
        const PER_INSTRUCTION: usize = size_of::<Op>() + size_of::<Origin>() + 16;
        size_of::<Parts>() + 2 * self.source.len() + PER_INSTRUCTION * self.code.len() + 128 * self.functions.len()
    }
}

impl std::ops::Deref for Program {
    type Target = Parts;

    #[inline(always)]
    fn deref(&self) -> &Parts {
        &self.parts
    }
}
