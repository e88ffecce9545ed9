use ironform::arm::{Parameter, Template};
use ironform::prelude::*;
use ironform_azure::key_vault::v2023_07_01::vaults::secrets::Secret;
use ironform_azure::kubernetes_runtime::v2024_03_01::models::{
    NfsStorageClassTypeProperties, StorageClassProperties,
};
use ironform_k8s::core::v1::ConfigMap;

pub fn fields() {
    let _ = StorageClassProperties::builder().provisioning_state("Failed"); // error: no method named
    NfsStorageClassTypeProperties::builder().server("a").build(); // error: share` is not set
    let _ = NfsStorageClassTypeProperties::builder().r#type("SMB"); // error: no method named
    Secret::builder().name("a").properties(Empty).build(); // error: parent_id` is not set
}

pub fn templates(template: &mut Template) {
    template.add("a", ConfigMap::builder().build()); // error: is not an Azure resource
    let flag = template.parameter("flag", Parameter::<bool>::new());
    let _ = StorageClassProperties::builder().priority(flag); // error: a field of type `i64` cannot take
    let _ = Parameter::<String>::new().min_value(1); // error: no method named
}
