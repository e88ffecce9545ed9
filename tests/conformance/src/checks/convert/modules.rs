//! The corpus's large modules: one of five files with its provider's schema and without, and two that
//! are newer than the pin.

use std::path::Path;
use std::process::Command;

use anyhow::ensure;

use super::shape::MOST_FILES;
use super::{Counts, adopt, build_all, comparison, convert, ironform};
use crate::harness::{Context, Result, Run, at_least, files};

pub fn check(context: &Context) -> Result {
    let (scratch, corpus) = (
        context.scratch("convert-modules")?,
        context.corpus("corpus/modules")?,
    );
    let aws = context.install(&["terraform-provider-aws=6.46.0"])?;
    let tofu = context.tofu()?.with_providers(&aws)?;
    let (vpc, storage) = (corpus.join("aws-vpc"), corpus.join("cloud-storage"));
    let (dumped, schema) = (scratch.join("dumped"), scratch.join("aws.json"));
    files::copy_folder(&vpc, &dumped)?;
    tofu.init(&dumped)?;
    let mut dump = tofu.command(&dumped);
    files::write(&schema, dump.args(["providers", "schema", "-json"]).run()?)?;

    let bucket = storage.join("modules/simple_bucket");
    let cases: [(&str, &[&Path]); 4] = [
        ("aws-vpc", &[&vpc, Path::new("--schema"), &schema]),
        ("aws-vpc-untyped", &[&vpc]),
        ("cloud-storage", &[&storage]),
        ("simple-bucket", &[&bucket]),
    ];
    let (mut workspace, mut counts) = (context.workspace("convert-modules")?, Counts::default());
    for (name, arguments) in cases {
        let (runtime, project) = (context.root().join("runtime"), scratch.join(name));
        let own = convert(context.ironform()?, arguments, &runtime, &project)?;
        println!("        {name}:");
        own.report();
        counts += own;
        adopt(&mut workspace, &project)?;
    }
    let programs = build_all(&workspace)?;
    for (name, arguments) in cases {
        let written = scratch.join("written").join(name);
        Command::new(programs.join(name)).arg(&written).run()?;
        comparison(&ironform(context)?, &tofu, arguments, &written).run()?;
    }
    let written = scratch.join("written/aws-vpc");
    tofu.init(&written)?;
    tofu.validate(&written)?;
    ensure!(counts.shape.casts <= 256, "more than 256 casts");
    ensure!(counts.shape.most_files <= MOST_FILES, "too many files");
    at_least("typed resources", counts.resources[0], 95)?;
    at_least(
        "lines of comments that are kept",
        counts.shape.comments,
        284,
    )
}
