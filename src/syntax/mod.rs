//! From source text to a syntax tree.

pub mod ast;
mod error;
mod excerpt;
mod layout;
mod lexer;
mod lines;
mod module_path;
mod nearest;
mod number;
mod parser;
mod span;
mod token;

pub use error::{Fix, SyntaxError};
pub use excerpt::{Excerpt, Quoted};
pub use layout::Layout;
pub use lexer::{is_name_char, starts_name};
pub use lines::{LineIndex, Position, code_frame, locate};
pub use module_path::module_path;
pub use nearest::nearest;
pub use number::parse_float;
pub use parser::{MAX_NESTING, parse, parse_layout, parse_leniently, parse_signature, parse_type, parse_with_locals};
pub use span::Span;
pub use token::KEYWORDS;
