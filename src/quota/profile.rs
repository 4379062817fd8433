//! The ladder of named quotas.

/// Lifts the step or memory quota.
pub const UNLIMITED: u64 = u64::MAX;

/// Recursion is never uncapped: this is the most frames that a run may be allowed.
pub const MAX_RECURSION: u32 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quotas {
    pub steps: u64,
    pub memory_bytes: u64,
    /// Frames of functions and methods, counting the script itself but not blocks.
    pub recursion: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Profile {
    pub name: &'static str,
    pub quotas: Quotas,
}

const MIB: u64 = 1 << 20;

/// In ascending order; the first is the default.
pub const PROFILES: [Profile; 4] = [
    Profile { name: "low", quotas: Quotas { steps: 1_000_000, memory_bytes: 16 * MIB, recursion: 256 } },
    Profile { name: "medium", quotas: Quotas { steps: 20_000_000, memory_bytes: 128 * MIB, recursion: 1_000 } },
    Profile { name: "high", quotas: Quotas { steps: 200_000_000, memory_bytes: 512 * MIB, recursion: 4_000 } },
    Profile { name: "xhigh", quotas: Quotas { steps: UNLIMITED, memory_bytes: UNLIMITED, recursion: 10_000 } },
];

impl Default for Quotas {
    fn default() -> Self {
        PROFILES[0].quotas
    }
}
