//! The five kinds of storage class of an Arc-connected cluster, as an ARM template and for azapi.

use ironform::arm::{Parameter, Template};
use ironform::prelude::*;
use ironform_azure::kubernetes_runtime::v2024_03_01::models::{
    BlobStorageClassTypeProperties, NativeStorageClassTypeProperties,
    NfsStorageClassTypeProperties, RwxStorageClassTypeProperties, SmbStorageClassTypeProperties,
    StorageClassTypeProperties,
};
use ironform_azure::kubernetes_runtime::v2024_03_01::storage_classes::StorageClass;

pub(crate) const CLUSTER: &str = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/edge\
                       /providers/Microsoft.Kubernetes/connectedClusters/store-1";

fn class(name: &str, kind: impl IntoValue<StorageClassTypeProperties>) -> (&str, StorageClass) {
    let class = StorageClass::builder()
        .name(name)
        .parent_id(CLUSTER)
        .properties_with(|p| {
            p.access_modes(["ReadWriteOnce", "ReadWriteMany"])
                .allow_volume_expansion("Allow")
                .data_resilience("DataResilient")
                .failover_speed("Fast")
                .limitations(["[beta] no snapshots", "cannot mount ${HOME}"])
                .mount_options(["[noatime]"])
                .performance("Premium")
                .priority(-1)
                .provisioner("csi.example.com")
                .volume_binding_mode("WaitForFirstConsumer")
                .type_properties(kind)
        });
    (name, class.build())
}

fn classes(secret: &Expr<String>) -> [(&'static str, StorageClass); 5] {
    let blob = BlobStorageClassTypeProperties::builder()
        .azure_storage_account_name("edgeblobs")
        .azure_storage_account_key(secret);
    let nfs = NfsStorageClassTypeProperties::builder()
        .server("10.0.0.4")
        .share("/exports")
        .sub_dir("store-1")
        .mount_permissions("0770")
        .on_delete("Retain");
    let rwx = RwxStorageClassTypeProperties::builder().backing_storage_class_name("native");
    let smb = SmbStorageClassTypeProperties::builder()
        .source(r"\\files\edge")
        .sub_dir("store-1")
        .domain("EDGE")
        .username("o'neill")
        .password(secret);
    [
        class("blob", blob),
        class("native", NativeStorageClassTypeProperties::builder()),
        class("nfs", nfs),
        class("rwx", rwx),
        class("smb", smb),
    ]
}

pub(crate) fn template() -> Template {
    let mut template = Template::new();
    let secret = template.parameter("secret", Parameter::new().secure());
    for (name, class) in classes(&secret) {
        let class = template.add(name, class);
        template.output(name, class.properties().provisioning_state());
    }
    template
}

pub(crate) fn stack() -> Stack {
    let mut stack = Stack::new();
    let secret = stack.variable("secret", Variable::new().sensitive());
    for (name, class) in classes(&secret) {
        let class = stack.add(name, class);
        stack.output(name, class.properties().provisioning_state());
    }
    stack
}

fn main() -> ironform::Result<()> {
    let out = std::path::PathBuf::from(std::env::args().nth(1).unwrap_or_else(|| "out".into()));
    template().write(out.join("azuredeploy.json"))?;
    let stack = stack();
    stack.write_hcl(out.join("hcl"))?;
    stack.write_json(out.join("json"))
}
