//! What a sandbox allows: its limits, its capabilities and the modules that may be required.

use super::glob;
use super::journal::digest;
use super::signature::Signature;
use super::wire::{Malformed, Permission, Reader};
use crate::library::{Owner, time};
use crate::quota::{MAX_RECURSION, Quotas};
use crate::value::*;

/// A misuse of the API, in words for the host's developer.
pub struct Mistake(pub String);

impl From<String> for Mistake {
    fn from(message: String) -> Self {
        Self(message)
    }
}

impl From<Malformed> for Mistake {
    fn from(_: Malformed) -> Self {
        Self("malformed message".into())
    }
}

impl From<Error> for Mistake {
    fn from(_: Error) -> Self {
        Self("out of memory".into())
    }
}

pub struct Capability {
    /// Such as `notify` or `db.find`.
    pub name: String,
    /// Made from the name, so that it means the same under any policy: a session outlives one.
    pub id: u32,
    pub signature: Option<Signature>,
    pub permission: Permission,
    pub cost: f64,
}

/// It holds values that runs share, so it is made unmetered, and outlives those runs.
pub struct Policy {
    pub quotas: Quotas,
    pub source_bytes: usize,
    pub output_bytes: u64,
    pub host_calls: u64,
    pub cost: f64,
    pub cache_bytes: usize,
    pub cache_entries: usize,
    pub time_zone: Option<String>,
    pub capabilities: Vec<Capability>,
    /// The capabilities as scripts see them.
    pub globals: Option<Hash>,
    /// A module must match a pattern of each.
    allow_lists: Vec<Vec<String>>,
    /// In lower case: on some file systems, another case is the same file.
    deny_list: Vec<String>,
}

impl Policy {
    pub fn read(mut message: Reader) -> Result<Self, Mistake> {
        let mut limits = [0.0; 9];
        for limit in &mut limits {
            *limit = message.number()?;
        }
        // Casts saturate, so an infinite limit is the largest.
        let [steps, memory, recursion, source, output, host_calls, cost, cache_bytes, cache_entries] = limits;
        let recursion = (recursion as u32).min(MAX_RECURSION);
        let mut policy = Self {
            quotas: Quotas { steps: steps as u64, memory_bytes: memory as u64, recursion },
            source_bytes: source as usize,
            output_bytes: output as u64,
            host_calls: host_calls as u64,
            cost,
            cache_bytes: cache_bytes as usize,
            cache_entries: cache_entries as usize,
            time_zone: message.optional_text()?.map(String::from),
            capabilities: Vec::new(),
            globals: None,
            allow_lists: Vec::new(),
            deny_list: read_patterns(&mut message)?,
        };
        policy.deny_list.iter_mut().for_each(|pattern| pattern.make_ascii_lowercase());
        if let Some(zone) = policy.time_zone.as_ref().filter(|zone| !time::is_known_zone(zone)) {
            Err(format!(
                "timeZone {zone:?} is unknown: give a name such as \"Europe/Paris\", or an offset such as \"+02:00\""
            ))?;
        }
        for _ in 0..message.count()? {
            policy.allow_lists.push(read_patterns(&mut message)?);
        }
        for _ in 0..message.count()? {
            let name = message.text()?;
            if is_builtin(name.as_bytes()) {
                Err(format!("capabilities.{name} collides with the builtin `{name}`"))?;
            }
            let global = policy.read_global(name, &mut message)?;
            let mut globals = policy.globals.take().map_or_else(Hash::new, Ok)?;
            globals.insert(Str::new(name)?, global)?;
            policy.globals = Some(globals);
        }
        Ok(policy)
    }

    /// Reads one function, or a namespace of them.
    fn read_global(&mut self, name: &str, message: &mut Reader) -> Result<Value, Mistake> {
        if !message.flag()? {
            return self.read_capability(name.into(), message);
        }
        let mut entries = Hash::new()?;
        for _ in 0..message.count()? {
            let member = message.text()?;
            entries.insert(Str::new(member)?, self.read_capability(format!("{name}.{member}"), message)?)?;
        }
        Ok(Value::new(Namespace { name: Str::new(name)?, entries: Some(entries) })?)
    }

    fn read_capability(&mut self, name: String, message: &mut Reader) -> Result<Value, Mistake> {
        let signature = message.optional_text()?.map(Signature::parse).transpose();
        let signature =
            signature.map_err(|reason| format!("the signature of capabilities.{name} is wrong: {reason}"))?;
        let (permission, cost) = (Permission::read(message)?, message.number()?);
        let id = digest(0, name.as_bytes()) as u32;
        if let Some(position) = self.position_of(id) {
            Err(format!("capabilities.{name} clashes with {}: rename one", self.capabilities[position].name))?;
        }
        self.capabilities.push(Capability { name, id, signature, permission, cost });
        Ok(Value::new(Function::Host(id))?)
    }

    pub fn position_of(&self, id: u32) -> Option<usize> {
        self.capabilities.iter().position(|capability| capability.id == id)
    }

    pub fn may_ask(&self) -> bool {
        self.capabilities.iter().any(|capability| capability.permission == Permission::Ask)
    }

    pub fn has_module_lists(&self) -> bool {
        !self.allow_lists.is_empty() || !self.deny_list.is_empty()
    }

    pub fn allows_module(&self, path: &str) -> bool {
        let any_matches = |patterns: &[String], path: &str| patterns.iter().any(|pattern| glob::matches(pattern, path));
        !any_matches(&self.deny_list, &path.to_ascii_lowercase())
            && self.allow_lists.iter().all(|patterns| any_matches(patterns, path))
    }
}

fn read_patterns(message: &mut Reader) -> Result<Vec<String>, Malformed> {
    let mut patterns = Vec::new();
    for _ in 0..message.count()? {
        patterns.push(message.text()?.into());
    }
    Ok(patterns)
}

/// Whether a bare name would reach a builtin, and so never the host's global of that name.
pub fn is_builtin(name: &[u8]) -> bool {
    matches!(name, b"require" | b"block_given?")
        || Owner::namespace(name).or(Owner::Global.find(name).map(|_| Owner::Global)).is_some()
}
