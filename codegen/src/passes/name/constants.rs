//! The names of a struct's allowed values: `ROUTING_MODE_GLOBAL`.

use std::collections::HashSet;

use super::distinct::{Namespace, distinct, unused};

/// For each field, given as its Rust name and its values, a name for each value.
///
/// Every name has a `_` in it, so none hides a constant of the runtime's traits for a provider's
/// structs, such as `TYPE`.
pub(crate) fn constant_names(fields: &[(&str, Vec<&str>)]) -> Vec<Vec<String>> {
    let mut taken = HashSet::new();
    let mut names_of = |(field, values): &(&str, Vec<&str>)| {
        let field = field.trim_end_matches('_').to_ascii_uppercase();
        let mut free = |value: String| {
            // `B_C` of the field `a` would otherwise be `C` of the field `a_b`.
            let name = format!("{field}_{}", value.to_ascii_uppercase());
            let name = unused(name, |name| taken.contains(name));
            taken.insert(name.clone());
            name
        };
        let values = distinct(Namespace::Values, values);
        values.into_iter().map(&mut free).collect()
    };
    fields.iter().map(&mut names_of).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_strings_get_distinct_names() {
        let names = constant_names(&[
            ("a", vec!["b_c", "", "1.2", "12", "*", "é", "NoSchedule"]),
            ("a_b", vec!["c", "self"]),
            ("self_", vec!["tcp", "TCP", "pd-ssd", "PD_SSD"]),
        ]);
        let names: Vec<String> = names.iter().map(|names| names.join(" ")).collect();
        assert_eq!(
            names,
            [
                "A_B_C A_EMPTY A_1_2 A_12 A_STAR A_U00E9 A_NO_SCHEDULE",
                "A_B_C_ A_B_SELF",
                "SELF_TCP_LOWER SELF_TCP SELF_PD_SSD_KEBAB SELF_PD_SSD",
            ]
        );
    }
}
