//! A Vibescript interpreter that runs untrusted scripts under step, memory and recursion quotas.
//!
//! `docs/architecture.md` explains how the modules fit together.

pub mod bytecode;
pub mod compile;
pub mod host;
pub mod library;
pub mod quota;
pub mod syntax;
pub mod tools;
pub mod value;
pub mod vm;
#[cfg(target_arch = "wasm32")]
pub mod wasm;
