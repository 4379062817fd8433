//! What the host says that a script will find around it.

#[derive(Clone, Copy, Default)]
pub struct Environment<'e> {
    /// Globals, inputs and capabilities. A later declaration of a name replaces an earlier one.
    pub declarations: &'e [Declaration],
    /// The type of the script's result.
    pub returns: Option<&'e str>,
    /// Finds a file by its normalized path. Without it, every file is `Module::Unknown`.
    pub modules: Option<&'e dyn Fn(&str) -> Module>,
    /// Whether the source is a required file, whose functions see its top-level variables.
    pub is_module: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Declaration {
    /// `rate`, or `db.find` for a function in a namespace.
    pub name: String,
    pub is_function: bool,
    /// A type, or a function's signature.
    pub annotation: Option<String>,
    pub description: Option<String>,
}

pub enum Module {
    Source(String),
    Missing,
    /// It cannot be read now, so it may define anything.
    Unknown,
}
