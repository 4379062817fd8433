//! "Did you mean …?"

/// Nobody mistypes a longer name, and comparing two takes the product of their lengths.
const LONGEST_NAME: usize = 40;

/// The candidate that `name` is most likely a slip for, if any is close. Ties go to the first in alphabetical order.
pub fn nearest<'n>(name: &str, candidates: impl IntoIterator<Item = &'n str>) -> Option<&'n str> {
    nearest_of(name, &mut candidates.into_iter())
}

fn nearest_of<'n>(name: &str, candidates: &mut dyn Iterator<Item = &'n str>) -> Option<&'n str> {
    if name.len() > LONGEST_NAME {
        return None;
    }
    let tolerance = (name.len() / 3).min(3);
    let wanted = essence(name);
    candidates
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= tolerance + 2)
        .map(|candidate| (strsim::osa_distance(&wanted, &essence(candidate)), candidate))
        .filter(|(distance, _)| *distance <= tolerance)
        .min()
        .map(|(_, candidate)| candidate)
}

/// A name without what spelling conventions add, so that `startWith` is no distance from `start_with?`.
fn essence(name: &str) -> String {
    name.chars().filter(|c| !matches!(c, '_' | '?' | '!')).map(|c| c.to_ascii_lowercase()).collect()
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn suggests_only_close_names() {
        let names = ["length", "start_with?", "x", "total"];
        assert_eq!(nearest("lenght", names), Some("length"));
        assert_eq!(nearest("startsWith", names), Some("start_with?"));
        assert_eq!(nearest("y", names), None);
        assert_eq!(nearest("banana", names), None);
    }
}
