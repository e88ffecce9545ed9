//! Telling a slip of the keyboard from another word.

/// Whether two different words are so alike that one is probably a mistake for the other.
///
/// Words that differ only in their numbers, as `v1` and `v2` do, are meant to differ.
pub(super) fn is_slip(given: &str, meant: &str) -> bool {
    let allowed = match given.len().max(meant.len()) {
        0..=3 => 0,
        4..=8 => 1,
        _ => 2,
    };
    if given == meant || given.len().abs_diff(meant.len()) > allowed {
        return false;
    }
    let letters = |word: &'_ str| word.replace(|c: char| c.is_ascii_digit(), "");
    letters(given) != letters(meant)
        && strsim::osa_distance(&given.to_lowercase(), &meant.to_lowercase()) <= allowed
}
