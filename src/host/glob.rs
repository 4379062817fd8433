//! The patterns of module allow and deny lists: `?` is a character and `*` any text within one folder, while `**`
//! reaches across folders.

/// Whether `pattern` matches a normalized path, with or without its `.vibe`.
pub fn matches(pattern: &str, path: &str) -> bool {
    let path = path.as_bytes();
    // Whether the pattern so far can end just before each byte of the path.
    let mut reached = vec![false; path.len() + 1];
    reached[0] = true;
    let mut rest = pattern.trim_start_matches("./").as_bytes();
    while let [symbol, tail @ ..] = rest {
        rest = tail;
        if *symbol == b'*' {
            let crosses_folders = rest.starts_with(b"*");
            let whole_folders = rest.starts_with(b"*/");
            rest = &rest[usize::from(crosses_folders) + usize::from(whole_folders)..];
            let mut has_begun = false;
            for (at, byte) in path.iter().enumerate() {
                has_begun = (has_begun || reached[at]) && (crosses_folders || *byte != b'/');
                reached[at + 1] |= has_begun && (!whole_folders || *byte == b'/');
            }
            continue;
        }
        for (at, byte) in path.iter().enumerate().rev() {
            let is_match = if *symbol == b'?' { *byte != b'/' } else { byte == symbol };
            let width = if *symbol == b'?' { crate::value::char_width(&path[at..]) } else { 1 };
            reached[at + 1] = false;
            reached[at + width] |= reached[at] && is_match;
        }
        reached[0] = false;
    }
    reached[path.len()] || path.strip_suffix(b".vibe").is_some_and(|stem| reached[stem.len()])
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn stars_stay_in_a_folder_unless_doubled() {
        for pattern in
            ["billing/fees", "./billing/fees.vibe", "billing/*", "*/f??s", "**", "**/fees", "**/billing/*.vibe"]
        {
            assert!(matches(pattern, "billing/fees.vibe"), "{pattern}");
        }
        for pattern in ["", "*", "billing", "fees", "billing?fees", "**/ees", "billing/*/*", "billing/fee"] {
            assert!(!matches(pattern, "billing/fees.vibe"), "{pattern}");
        }
        assert!(matches("caf?", "café.vibe") && !matches("caf??", "café.vibe"));
    }
}
