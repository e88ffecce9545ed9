//! Uses the crate that `ironform add crds` generated for the pinned project.

use ironform::kubernetes::from_yaml;
use ironform::prelude::*;
use ironform_crds::{Object, example_com::v1::Backup};
use ironform_k8s::meta::v1::ObjectMeta;

fn main() -> ironform::Result<()> {
    let mut chart = Chart::new().namespace("data");
    chart.add(
        Backup::builder()
            .metadata(ObjectMeta::builder().name("built"))
            .spec_with(|s| s.port("http").bucket("copies").size("2Gi").keep(Null)),
    );
    let yaml = "{apiVersion: example.com/v1, kind: Backup, metadata: {name: read}, spec: {port: 80, volume: a}}";
    for object in from_yaml::<Object>(yaml)? {
        chart.add(object);
    }
    print!("{}", chart.to_yaml()?);
    Ok(())
}
