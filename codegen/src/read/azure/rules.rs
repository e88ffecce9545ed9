//! The rules of one type that stands for several schemas.

use crate::model::{Object, Rule};

/// The rules that hold for a value of any of these objects. A rule about a field needs to be only
/// among the rules of those objects that have the field.
pub(super) fn common(objects: &[(&Object, Vec<Rule>)]) -> Vec<Rule> {
    let mut kept = Vec::new();
    for rule in objects.iter().flat_map(|(_, rules)| rules) {
        let holds_for = |(object, rules): &(&Object, Vec<Rule>)| {
            let mut fields = object.fields.iter();
            let is_reached = rule.at.is_empty()
                || rule.is_within("/*")
                || object.additional.is_some()
                || fields.any(|field| rule.is_within(&Rule::pointer("", &field.name)));
            !is_reached || rules.contains(rule)
        };
        if !kept.contains(rule) && objects.iter().all(holds_for) {
            kept.push(rule.clone());
        }
    }
    kept
}
