//! Script values: a tagged word, and the reference-counted objects that it may point to.
//!
//! Strings, arrays and hashes are values in the language. Here they are shared until written: every method that
//! takes `&mut self` first copies an object that has other owners. Everything allocates through the current meter, so
//! whatever can grow returns a `Result`.

#![allow(unsafe_code)]

#[cfg(target_arch = "wasm32")]
mod allocator;
mod array;
mod class;
mod cycles;
mod error;
mod hash;
mod heap;
mod instance;
mod keys;
mod kind;
mod memory;
mod object;
mod objects;
mod small;
mod string;
mod text;
mod types;
mod word;

pub use array::Array;
pub use class::*;
pub use error::*;
pub use hash::Hash;
pub use heap::Heap;
pub use instance::Instance;
pub use kind::{Kind, Kinds};
pub use memory::{Buffer, Reservation, Unmetered};
pub use object::{Object, Payload};
pub use objects::*;
pub use string::{Str, Symbol};
pub use text::{TextBuf, char_width};
pub use types::*;
pub use word::{Typed, Value, View};
