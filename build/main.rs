//! Repacks data from other crates, so that it adds little to the download.

mod unicode;
mod zones;

use std::path::Path;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=build");
    unicode::write_tables();
    zones::write_database();
}

fn write(name: &str, bytes: &[u8]) {
    let folder = env::var("OUT_DIR").expect("Cargo names the output folder");
    fs::write(Path::new(&folder).join(name), bytes).expect("it is writable");
}

/// Numbers in base 128, with the lowest digit first.
fn pack(numbers: impl IntoIterator<Item = usize>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for mut number in numbers {
        while number >= 0x80 {
            bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        bytes.push(number as u8);
    }
    bytes
}
