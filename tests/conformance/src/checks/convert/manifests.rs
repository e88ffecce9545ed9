//! Other people's manifests, and the examples of their CRDs.

use std::path::PathBuf;
use std::process::Command;

use anyhow::ensure;

use super::shape::MOST_FILES;
use super::{adopt, build_all, comparison, convert, ironform};
use crate::checks::kubernetes::read_with_kubectl;
use crate::harness::{Context, Result, Run, at_least, files};

pub fn corpus(context: &Context) -> Result {
    let scratch = context.scratch("convert-manifests")?;
    let crds = context.corpus("corpus/crds")?;
    let mut examples = Vec::new();
    for project in std::fs::read_dir(&crds)? {
        examples.push(project?.path().join("examples"));
    }
    examples.sort();
    let manifests = context.corpus("corpus/manifests")?;
    let own = context
        .root()
        .join("tests/conformance/programs/convert/manifests");
    // Each is a name, the inputs, the folder that they are in, options, and the least numbers of objects and
    // of lines of comments.
    let cases = [
        ("odd", vec![own.clone()], &own, vec![], [6, 1]),
        (
            "built-in",
            vec![manifests.clone()],
            &manifests,
            vec![],
            [308, 314],
        ),
        (
            "custom",
            examples,
            &crds,
            vec![PathBuf::from("--schema"), crds.clone()],
            [37, 138],
        ),
    ];
    let mut workspace = context.workspace("convert-manifests")?;
    for (name, inputs, _, options, [_, floor]) in &cases {
        let (runtime, project) = (context.root().join("runtime"), scratch.join(name));
        let arguments = [&inputs[..], options].concat();
        println!("        {name}:");
        let counts = convert(context.ironform()?, &arguments, &runtime, &project)?;
        counts.report();
        // A crate has a file for each type, and the kinds of five projects have very many.
        let most = if *name == "custom" { 632 } else { MOST_FILES };
        ensure!(counts.shape.most_files <= most, "too many files");
        at_least(
            "lines of comments that are kept",
            counts.shape.comments,
            *floor,
        )?;
        adopt(&mut workspace, &project)?;
    }
    let programs = build_all(&workspace)?;
    for (name, inputs, root, options, [floor, _]) in &cases {
        let out = scratch.join("written").join(name);
        Command::new(programs.join(name)).arg(&out).run()?;
        let arguments = [&inputs[..], options].concat();
        comparison(&ironform(context)?, &context.tofu()?, &arguments, &out).run()?;
        let (mut originals, mut written) = (Vec::new(), Vec::new());
        for input in inputs {
            for file in files::below(input)? {
                let mut copy = out.join(file.strip_prefix(root)?);
                if copy
                    .extension()
                    .is_some_and(|extension| extension == "json")
                {
                    copy.set_extension("yaml");
                }
                written.push(files::read(copy)?);
                originals.push(files::read(file)?);
            }
        }
        // A chart puts its objects in an order of its own.
        let [expected, found] = [&originals, &written].map(|texts| {
            let objects = read_with_kubectl(context, texts)?;
            let mut objects: Vec<_> = objects.iter().map(ToString::to_string).collect();
            objects.sort();
            Result::Ok(objects)
        });
        let (expected, found) = (expected?, found?);
        for (expected, found) in expected.iter().zip(&found) {
            ensure!(expected == found, "{expected}\nbecame\n{found}");
        }
        ensure!(expected.len() == found.len(), "objects were lost");
        at_least(
            &format!("{name} objects that are the same"),
            found.len(),
            *floor,
        )?;
    }
    Ok(())
}
