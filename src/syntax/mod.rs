//! From source text to a syntax tree.

pub mod ast;
mod error;
mod lines;
mod nearest;
mod span;

pub use error::{Fix, SyntaxError};
pub use lines::{LineIndex, Position, code_frame, locate};
pub use nearest::nearest;
pub use span::Span;
