//! Three applied roots with local modules, and a kustomization, as one app in an ordinary project.

use std::path::Path;

use anyhow::ensure;

use super::Shape;
use crate::harness::{Context, Result, Run, at_least, files};

/// Each follows those whose state it reads.
const ROOTS: [&str; 3] = ["live/network", "live/dns", "live/app"];

/// What the program must have, and in which file.
const CODE: [(&str, &str); 7] = [
    ("main.rs", "live_app::stack(&live_network, &live_dns)"),
    (
        "main.rs",
        r#"app.add("cluster/prod", cluster_prod::chart())"#,
    ),
    (
        "live_app/mod.rs",
        r#"stack.remote_state("network", &live_network.stack)"#,
    ),
    ("live_app/mod.rs", "Label::builder()"),
    ("live_network/mod.rs", "Label::builder()"),
    ("live_network/mod.rs", "Pet::builder()"),
    ("cluster_prod.rs", r#".name("prod-web")"#),
];

/// Each is a file, its right text, a wrong one, and what `--compare` then says.
const FAULTS: [[&str; 4]; 3] = [
    [
        "written/live/app/main.tf",
        "../network/",
        "../dns/",
        "leads to another state",
    ],
    [
        "project/modules/shared/prefix.txt",
        "acme",
        "other",
        "copy differs",
    ],
    [
        "written/live/dns/main.tf",
        "outputs.range",
        "outputs.name",
        "a reference became another",
    ],
];

pub fn check(context: &Context) -> Result {
    let (scratch, tofu) = (context.scratch("convert-estate")?, context.tofu()?);
    let [original, project, written] =
        ["original", "project", "written"].map(|it| scratch.join(it));
    files::copy_folder(
        context
            .root()
            .join("tests/conformance/programs/estate-to-convert"),
        &original,
    )?;
    let mut outputs = Vec::new();
    for root in ROOTS.map(|it| original.join(it)) {
        tofu.run(&root, "init", &[])?;
        outputs.push(tofu.apply(&root)?);
    }
    let ironform = |folder: &Path| {
        let mut command = context.ironform()?;
        (context.share_builds(tofu.configure(&mut command)))
            .env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver")
            .current_dir(folder);
        Result::Ok(command)
    };
    let arguments = [
        "convert",
        "original",
        "--out",
        "project",
        "--fetch",
        "--verify",
        "--runtime",
    ];
    let said = (ironform(&scratch)?.args(arguments))
        .arg(context.root().join("runtime"))
        .run_for_log()?;
    ensure!(
        said.contains("3 objects and 3 stacks") && !said.contains("the program says"),
        "{said}"
    );
    let inputs = [&ROOTS[..], &["cluster"]].concat();
    let inputs: Vec<_> = inputs.iter().map(|it| original.join(it)).collect();
    let shape = Shape::of(&project, &Vec::from_iter(inputs.iter().map(AsRef::as_ref)))?;
    at_least("lines of comments that are kept", shape.comments, 9)?;
    // Terraform converts a conditional's objects to the type of a module's variable.
    ensure!(shape.casts == 1, "{shape}");
    for (file, code) in CODE {
        let text = files::read(project.join("src").join(file))?;
        ensure!(text.contains(code), "{file} lacks {code}:\n{text}");
    }
    let settings = files::read(project.join("ironform.toml"))?;
    ensure!(
        settings
            .matches("crate = \"ironform-module-label\"")
            .count()
            == 1
            && settings.contains("version = \"3.9.0\"")
            && settings.contains("include = [\"random_pet\"]"),
        "{settings}"
    );
    ironform(&project)?.args(["generate", "--check"]).run()?;
    let upgrade = ["upgrade", "random", "3.9.0", "--no-rules", "--no-run"];
    ironform(&project)?.args(upgrade).run()?;
    ironform(&project)?.args(["check", "live/*"]).run()?;

    let mut cargo = context.cargo();
    (context.share_builds(&mut cargo).current_dir(&project))
        .env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver")
        .args(["run", "--", "../written"])
        .run()?;
    for [file, right, wrong, expected] in FAULTS {
        let (path, text) = (scratch.join(file), files::read(scratch.join(file))?);
        files::write(&path, text.replacen(right, wrong, 1))?;
        let compare = ["convert", "original", "--compare", "written"];
        let said = String::from_utf8(ironform(&scratch)?.args(compare).output()?.stderr)?;
        ensure!(said.contains(expected), "expected {expected:?}: {said}");
        files::write(&path, text)?;
    }

    // Nothing may go on working only because the original is still there.
    for root in ROOTS {
        let state = Path::new(root).join("terraform.tfstate");
        std::fs::rename(original.join(&state), written.join(&state))?;
    }
    std::fs::remove_dir_all(&original)?;
    for (root, outputs) in ROOTS.map(|it| written.join(it)).iter().zip(outputs) {
        tofu.run(root, "init", &[])?;
        tofu.run(root, "plan", &["-detailed-exitcode"])?;
        ensure!(tofu.apply(root)? == outputs, "the outputs changed");
    }
    Ok(())
}
