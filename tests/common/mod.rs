//! Reading the files of cases.

use serde_json::Value;

pub fn cases(path: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(path).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn conformance_cases() -> Vec<Value> {
    let files = std::fs::read_dir("tests/conformance").unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| path.extension().unwrap() == "jsonl").flat_map(|path| cases(path.to_str().unwrap())).collect()
}

/// The hostile cases that are within the limit on a source's size, each with its source.
pub fn hostile_sources() -> impl Iterator<Item = (Value, String)> {
    cases("tests/hostile.jsonl").into_iter().filter(|case| case["expect"][0] != "source").map(|case| {
        let repeated = |part: &Value| part[0].as_str().unwrap().repeat(part[1].as_u64().unwrap() as usize);
        let parts = case["parts"].as_array().map(|parts| parts.iter().map(repeated).collect());
        let source = parts.unwrap_or_else(|| case["source"].as_str().unwrap().to_owned());
        (case, source)
    })
}
