//! A disk that Terraform makes, mounted by a Deployment: one stack, with constructs.

use ironform::prelude::*;
use ironform_constructs::{AccessMode::ReadWriteOnce, *};
use ironform_provider_google::{self as google, compute_disk::ComputeDisk};
use ironform_provider_kubernetes as kubernetes;

fn main() -> ironform::Result<()> {
    let out = std::path::PathBuf::from(std::env::args().nth(1).unwrap_or_else(|| "out".into()));
    let mut stack = Stack::new();
    let project = stack.variable("project", Variable::<String>::new().default("demo"));
    stack.provider(google::Provider::builder().project(project));
    stack.provider(kubernetes::Provider::builder());

    let disk = stack.add(
        "pages",
        ComputeDisk::builder()
            .name("wiki-pages")
            .zone("europe-west1-b")
            .size(10),
    );
    let pages = PersistentVolume::new(
        "pages",
        GceDisk::builder().pd_name(disk.name()),
        template!("{}Gi", disk.size()),
        [ReadWriteOnce],
    );

    // Mounting the volume reserves it: the stack gets the volume and its claim too.
    let container = Container::new("wiki", "example.com/wiki:3.2")
        .port(8080)
        .user(1000)
        .mount("/var/lib/wiki", pages);
    let wiki = Deployment::new("wiki", container)
        .namespace("default")
        .replicas(1)
        .fs_group(1000);
    stack.add_all("wiki", bundle![wiki.expose(80, 8080), wiki]);

    stack.write_hcl(out.join("hcl"))?;
    stack.write_json(out.join("json"))
}
