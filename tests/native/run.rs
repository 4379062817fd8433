//! `cargo run --example run -- SOURCE` runs a script natively, for debuggers and profilers.

#[path = "mod.rs"]
mod native;

fn main() {
    let source = std::env::args().nth(1).expect("give the source as an argument");
    let outcome = native::Script::new(source).run(vibescript::quota::PROFILES[3].quotas, true);
    print!("{}", outcome.output);
    eprint!("{}", outcome.stderr);
    println!("{:?}\n{:?}", outcome.result, outcome.usage);
}
