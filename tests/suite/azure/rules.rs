//! The limits and patterns that Azure's schemas state.

use golden_arc_storage_class::kubernetes_runtime::v2024_03_01::storage_classes::StorageClass;
use ironform::arm::Template;
use ironform::prelude::*;

use super::GROUP;
use super::templates::{written, written_with_warnings};

fn class(name: impl IntoValue<String>) -> StorageClass {
    let cluster = format!("{GROUP}/providers/Microsoft.Kubernetes/connectedClusters/c");
    StorageClass::builder()
        .name(name)
        .parent_id(cluster)
        .build()
}

#[test]
fn a_name_that_breaks_its_pattern_is_a_warning_until_it_is_waived() {
    let mut template = Template::new();
    let later = template.variable("later", "_");
    template.add("good", class("fast"));
    template.add("later", class(later));
    template.add("bad", class("not_so"));
    let warning = "broken-rule resources.bad: name: `not_so` must match";
    written_with_warnings(&template, &[warning]);
    template.waive("pattern /name", "resources.bad");
    written(&template);
}

#[test]
fn a_stack_warns_of_it_too() {
    let mut stack = Stack::new();
    stack.add("bad", class("not_so"));
    let warnings = stack.warnings();
    let found = Vec::from_iter(warnings.iter().map(|it| (it.name(), it.path())));
    assert_eq!(found, [("broken-rule", "name")]);
    stack.waive("pattern /name", "azapi_resource.bad");
    assert_eq!(stack.warnings(), []);
}
