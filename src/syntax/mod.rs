//! From source text to a syntax tree.

pub mod ast;
mod error;
mod lexer;
mod lines;
mod nearest;
mod parser;
mod span;
mod token;

pub use error::{Fix, SyntaxError};
pub use lines::{LineIndex, Position, code_frame, locate};
pub use nearest::nearest;
pub use parser::{MAX_NESTING, parse, parse_leniently, parse_signature, parse_type, parse_with_locals};
pub use span::Span;
pub use token::KEYWORDS;
