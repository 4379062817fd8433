//! From the name given to `require` to the path of a file.

/// The normalized path of the file `name`, required by the file at `from` or else by the main script.
/// `None` if it would be outside the module roots.
pub fn module_path(name: &str, from: Option<&str>) -> Option<String> {
    let mut parts = Vec::new();
    if name.starts_with("./") || name.starts_with("../") {
        parts.extend(from?.split('/'));
        parts.pop();
    } else if name.starts_with('/') || name.contains(':') {
        return None;
    }
    for part in name.split('/') {
        match part {
            _ if part.contains(['\\', '\0']) => return None,
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    let extension = if parts.last()?.contains('.') { "" } else { ".vibe" };
    Some(parts.join("/") + extension)
}

#[cfg(test)]
mod tests {
    use super::module_path;

    #[test]
    fn paths_stay_inside_the_root() {
        assert_eq!(module_path("a//b/../c", None).unwrap(), "a/c.vibe");
        assert_eq!(module_path("../util.vibe", Some("shop/cart.vibe")).unwrap(), "util.vibe");
        for name in ["", "/a", "./a", "a/../../b", "a\\..\\b", "c:/a"] {
            assert_eq!(module_path(name, None), None, "{name}");
        }
    }
}
