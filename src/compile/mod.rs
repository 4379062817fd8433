//! From a syntax tree to verified bytecode.

pub mod declarations;
pub mod resolve;
pub mod walk;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum UnitKind {
    #[default]
    Script,
    /// A required file, whose functions see its top-level variables.
    Module,
    /// One input of a session, whose variables and declarations outlast it.
    Session,
}

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub kind: UnitKind,
    /// Names that the host declares, which win over builtins.
    pub inputs: &'a [&'a str],
    /// The variables that a session already has.
    pub variables: &'a [&'a str],
    /// Off, every operation takes its general form. Tests compare the two.
    pub optimize: bool,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self { kind: UnitKind::Script, inputs: &[], variables: &[], optimize: true }
    }
}
