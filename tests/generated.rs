//! Writes what TypeScript must know before any WebAssembly is loaded, and fails if that was stale.

use std::fmt::{Debug, Write};
use std::fs;

use vibescript::host::wire::{Command, DEEPEST, Form, LAYOUTS, Notice, Permission, Reply, Tag, Task};
use vibescript::quota::{MAX_RECURSION, PROFILES, UNLIMITED};

fn enumeration(name: &str, variants: &[impl Debug]) -> String {
    let lines: String =
        variants.iter().enumerate().map(|(code, variant)| format!("  {variant:?} = {code},\n")).collect();
    format!("\nexport enum {name} {{\n{lines}}}\n")
}

fn typescript() -> String {
    let limit = |limit: u64| if limit == UNLIMITED { "Infinity".into() } else { limit.to_string() };
    let mut text =
        String::from("// Generated from src/quota/profile.rs and src/host/wire by `cargo test --test generated`.\n\n");
    text += "export const LADDER = {\n";
    for profile in PROFILES {
        let (steps, memory, frames) =
            (limit(profile.quotas.steps), limit(profile.quotas.memory_bytes), profile.quotas.recursion);
        writeln!(
            text,
            "  {}: {{ stepQuota: {steps}, memoryQuotaBytes: {memory}, recursionLimit: {frames} }},",
            profile.name
        )
        .unwrap();
    }
    text += "};\n\n";
    writeln!(text, "export const MAX_RECURSION = {MAX_RECURSION};").unwrap();
    writeln!(text, "export const DEEPEST = {DEEPEST};\nexport const LAYOUTS = {LAYOUTS};").unwrap();
    text + &enumeration("Tag", Tag::ALL)
        + &enumeration("Notice", Notice::ALL)
        + &enumeration("Reply", Reply::ALL)
        + &enumeration("Task", Task::ALL)
        + &enumeration("Form", Form::ALL)
        + &enumeration("Permission", Permission::ALL)
        + &enumeration("Command", Command::ALL)
}

#[test]
fn the_ladder_and_the_wire_codes_are_current() {
    let (path, current) = (concat!(env!("CARGO_MANIFEST_DIR"), "/pkg/src/generated.ts"), typescript());
    if fs::read_to_string(path).ok().as_ref() != Some(&current) {
        fs::write(path, current).unwrap();
        panic!("{path} was stale, and has been written again");
    }
}
