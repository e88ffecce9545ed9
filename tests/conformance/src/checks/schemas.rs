//! Other people's CRDs and JSON Schemas: their crates compile, and their own samples round-trip.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context as _, ensure};
use serde_json::{Value, json};

use super::Check;
use crate::harness::{Context, Result, Run, files};

pub const CHECKS: &[Check] = &[
    Check::new(
        "schemas-crd-examples",
        "every CRD project compiles with no warnings, and its examples round-trip",
        crd_examples,
    )
    .needs_corpus(),
    Check::new(
        "schemas-crd-server",
        "an API server with those CRDs accepts a typed object of each project",
        crd_server,
    )
    .needs_corpus(),
    Check::new(
        "schemas-json",
        "every JSON Schema compiles with no warnings, and its instances round-trip",
        json_schemas,
    )
    .needs_corpus(),
];

const CRD_PROGRAM: &str = include_str!("../../programs/crds.rs");
const JSON_PROGRAM: &str = include_str!("../../programs/json_schemas.rs");

fn crd_examples(context: &Context) -> Result {
    let program = crd_program(context)?;
    for project in folders(&context.corpus("corpus/crds")?)? {
        for example in samples(&project.join("examples"))? {
            let mut command = Command::new(&program);
            command.args(["read", &crate_name(&project)]).arg(&example);
            let written = as_kubectl_reads(context, &command.run()?)?;
            let original = as_kubectl_reads(context, &files::read(&example)?)?;
            ensure_same(&example, &original, &written)?;
        }
    }
    Ok(())
}

fn crd_server(context: &Context) -> Result {
    let program = crd_program(context)?;
    let cluster = context.cluster()?;
    for project in folders(&context.corpus("corpus/crds")?)? {
        let apply = ["apply", "--server-side", "--force-conflicts", "--filename"];
        cluster.kubectl().args(apply).arg(&project).run()?;
        let wait = ["wait", "--for=condition=Established", "--timeout=120s"];
        (cluster.kubectl().args(wait).arg("--filename").arg(&project)).run()?;

        let name = crate_name(&project);
        let yaml = Command::new(&program).args(["build", &name]).run()?;
        let accepted = cluster.dry_run(&yaml)?;
        let sent = as_kubectl_reads(context, &yaml)?;
        ensure!(accepted.len() == sent.len(), "{name}: objects went missing");
        // Shows that validation is strict, so that acceptance means something.
        let mut misspelt = sent[0].clone();
        misspelt["spec"]["notInTheSchema"] = json!(true);
        let refusal = cluster.dry_run(&misspelt.to_string()).err();
        ensure!(
            refusal.is_some_and(|error| error.to_string().contains("notInTheSchema")),
            "{name}: the server did not refuse an unknown field"
        );
    }
    Ok(())
}

fn json_schemas(context: &Context) -> Result {
    let projects = folders(&context.corpus("corpus/jsonschema")?)?;
    let storage_class = context.corpus("corpus/jkcfg-v1.8.14/storageclass.json")?;
    let mut schemas = vec![("jkcfg".to_owned(), storage_class)];
    schemas.extend((projects.iter()).map(|it| (crate_name(it), it.join("schema.json"))));
    let program = build(context, "json-schemas", &schemas, JSON_PROGRAM)?;
    let round_trip = |name: &str, origin: &Path, instance: Value| {
        let written = (Command::new(&program).arg(name))
            .run_with(&instance.to_string())
            .with_context(|| origin.display().to_string())?;
        ensure_same(origin, &[instance], &[written.parse()?])
    };
    for project in &projects {
        for path in samples(&project.join("instances"))? {
            let options = serde_saphyr::options! { strict_booleans: true, null_as_string: true };
            let instance = serde_saphyr::from_str_with_options(&files::read(&path)?, options)?;
            round_trip(&crate_name(project), &path, instance)?;
        }
    }
    let manifest = json!({
        "apiVersion": "storage.k8s.io/v1beta1",
        "kind": "StorageClass",
        "metadata": {"name": "fast"},
        "provisioner": "kubernetes.io/gce-pd",
        "parameters": {"type": "pd-ssd"},
    });
    let origin = Path::new("a StorageClass");
    let built = Command::new(&program).arg("build").run()?.parse()?;
    ensure_same(origin, std::slice::from_ref(&manifest), &[built])?;
    round_trip("jkcfg", origin, manifest)
}

fn crd_program(context: &Context) -> Result<PathBuf> {
    let projects = folders(&context.corpus("corpus/crds")?)?;
    let schemas: Vec<_> = (projects.into_iter().map(|it| (crate_name(&it), it))).collect();
    build(context, "crds", &schemas, CRD_PROGRAM)
}

/// Generates a crate from each schema, and builds one program that uses them all.
fn build(
    context: &Context,
    name: &str,
    schemas: &[(String, PathBuf)],
    main: &str,
) -> Result<PathBuf> {
    let mut workspace = context.workspace("schemas")?;
    for (name, schema) in schemas {
        workspace.generate(name, [schema])?;
    }
    let crates: Vec<&str> = schemas.iter().map(|(name, _)| name.as_str()).collect();
    workspace.program(name, &crates, main)?;
    Ok(workspace.build_without_warnings(name)?.get_program().into())
}

/// The objects of a YAML stream, by a reader that is not ours.
fn as_kubectl_reads(context: &Context, yaml: &str) -> Result<Vec<Value>> {
    let printed = (context.tools()?.command("kubectl"))
        .args(["patch", "--local", "--type=merge", "--patch={}"])
        .args(["--output=json", "--filename=-"])
        .run_with(yaml)?;
    let objects = serde_json::Deserializer::from_str(&printed).into_iter();
    Ok(objects.collect::<serde_json::Result<_>>()?)
}

fn ensure_same(origin: &Path, original: &[Value], written: &[Value]) -> Result {
    ensure!(
        !original.is_empty() && original == written,
        "{} changed from\n{}\nto\n{}",
        origin.display(),
        json!(original),
        json!(written)
    );
    Ok(())
}

fn samples(folder: &Path) -> Result<Vec<PathBuf>> {
    let samples = files::below(folder)?;
    ensure!(!samples.is_empty(), "{} is empty", folder.display());
    Ok(samples)
}

fn folders(parent: &Path) -> Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    for entry in std::fs::read_dir(parent)? {
        folders.push(entry?.path());
    }
    folders.retain(|path| path.is_dir());
    folders.sort();
    ensure!(!folders.is_empty(), "{} is empty", parent.display());
    Ok(folders)
}

fn crate_name(project: &Path) -> String {
    let name = project.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}
