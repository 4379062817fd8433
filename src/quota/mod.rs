//! What a run may spend, and the meter that counts it.

mod meter;
mod profile;

pub use meter::*;
pub use profile::*;

/// Why a run must end now. No `rescue`, `ensure` or `retry` runs after one of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Steps,
    Memory,
    Time,
    Source,
    Output,
    Result,
    HostCalls,
    Cost,
    Aborted,
    /// The host ended the run for a reason that it knows, such as a denied call.
    Host,
}
