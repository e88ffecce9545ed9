//! Names that constructs refer to or make up.

use crate::link::Identity;

const LONGEST_LABEL: usize = 63;

/// Why no object can have the name that was given to `existing`, if none can.
///
/// A chart checks the names of the objects that it writes, and an Ingress's Services.
pub(crate) fn impossible_name(object: &Identity) -> Option<String> {
    let name = object.name.get()?;
    let (is_valid, rule) = match object.kind {
        "Service" => return None,
        "ClusterRole" | "Role" => (
            !matches!(&**name, "" | "." | "..") && !name.contains(['/', '%']),
            "it cannot be empty, `.` or `..`, or contain `/` or `%`",
        ),
        _ => (
            name.len() <= 253 && name.split('.').all(is_part_of_subdomain),
            "use at most 253 lower-case letters, digits and `-`, in parts between dots that start \
             and end with a letter or a digit",
        ),
    };
    (!is_valid).then(|| format!("{object} cannot exist, since that is not a valid name; {rule}"))
}

fn is_part_of_subdomain(part: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    !part.is_empty() && part.chars().all(is_allowed) && part.trim_matches('-') == part
}

/// Makes a DNS label, as a volume's name must be, of a text that may have dots or be too long.
pub(crate) fn as_label(text: &str) -> String {
    shortened(text, LONGEST_LABEL)
}

/// A label that starts like `label` and ends in a hash of `origin`.
pub(crate) fn with_hash(label: &str, origin: &str) -> String {
    // This is FNV-1a. The standard library's hash may change, which would rename live volumes.
    let step = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    let ending = format!("-{:08x}", origin.bytes().fold(0x811c_9dc5, step));
    shortened(label, LONGEST_LABEL - ending.len()) + &ending
}

fn shortened(text: &str, length: usize) -> String {
    let plain = |c: char| match c.is_ascii_alphanumeric() {
        true => c.to_ascii_lowercase(),
        false => '-',
    };
    let label: String = text.chars().map(plain).take(length).collect();
    label.trim_end_matches('-').to_owned()
}
