//! What JavaScript calls. Messages travel through two buffers, so only numbers cross as arguments.

#[cfg(not(feature = "tools"))]
pub mod sandbox;
#[cfg(feature = "tools")]
pub mod tools;
