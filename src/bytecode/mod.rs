//! What the compiler makes and the VM runs.

mod op;
mod operands;
mod program;
mod site;
mod verify;

pub use op::Op;
pub use operands::*;
pub use program::*;
pub use site::*;
