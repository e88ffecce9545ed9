//! `cargo xtask bench`: Ironform and its peers side by side. A missed target fails the run.

mod commands;
mod compile;
pub mod measure;
mod peers;
mod release;
mod write;

use crate::checks::Check;

pub const ALL: &[Check] = &[
    Check::new(
        "generate",
        "generating the google provider, against cdktf",
        commands::generate,
    ),
    Check::new(
        "generate-again",
        "`generate` with nothing to do, against generating the google provider",
        commands::generate_again,
    ),
    Check::new(
        "start",
        "from an empty folder to 20 aws resources, against cdktf",
        commands::start,
    ),
    Check::new(
        "estate",
        "`check` of the example estate after an edit, against `init` and `validate`",
        commands::check_estate,
    ),
    Check::new(
        "check-kubernetes",
        "cargo check of the kubernetes provider, against terrars",
        compile::kubernetes_provider,
    ),
    Check::new(
        "check-google",
        "cargo check of the google provider, against terrars",
        compile::google_provider,
    ),
    Check::new(
        "check-k8s",
        "cargo check of the Kubernetes API, against k8s-openapi",
        compile::k8s,
    ),
    Check::new(
        "edit",
        "editing the gke example and running it, against cdktf",
        compile::edit_and_run,
    ),
    Check::new(
        "write-terraform",
        "writing 10,000 deployments, against cdktf",
        write::terraform,
    ),
    Check::new(
        "write-yaml",
        "writing 10,000 Deployments, against cdk8s",
        write::yaml,
    ),
    Check::new(
        "write-growth",
        "writing 100,000 resources, against 10,000",
        write::growth,
    ),
    Check::new(
        "release-check",
        "cargo check of the google provider, against the release",
        release::check_google,
    ),
    Check::new(
        "release-write",
        "writing 10,000 resources, against the release",
        release::write,
    ),
    Check::new(
        "release-build",
        "the first build of a 600-line program, against the release",
        release::first_build,
    ),
    Check::new(
        "release-edit",
        "editing that program and running it, against the release",
        release::edit_and_run,
    ),
];
