//! Other people's CRDs and JSON Schemas, and a cluster's OpenAPI: their crates compile, and their
//! own samples round-trip.

mod keywords;
mod mutate;
mod mutations;
mod verdicts;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context as _, bail, ensure};
use serde_json::{Value, json};

use super::Check;
use crate::harness::{Context, Result, Run, at_least, files};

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
        "schemas-crd-keywords",
        "a chart and the server agree on each keyword, format and CEL function of a CRD",
        keywords::check,
    ),
    Check::new(
        "schemas-crd-mutations",
        "a chart refuses the mistakes in published custom resources that the server does",
        mutations::check,
    )
    .needs_corpus(),
    Check::new(
        "schemas-crd-list",
        "`kubectl get crd -o yaml` gives the same code as the files that were installed",
        crd_list,
    )
    .needs_corpus(),
    Check::new(
        "schemas-cluster",
        "a live cluster's OpenAPI v3 and Swagger 2.0 give crates whose objects it accepts",
        cluster_openapi,
    ),
    Check::new(
        "schemas-json",
        "every JSON Schema compiles with no warnings, and its instances round-trip",
        json_schemas,
    )
    .needs_corpus(),
];

const CRD_PROGRAM: &str = include_str!("../../../programs/crds.rs");
const CLUSTER_PROGRAM: &str = include_str!("../../../programs/cluster_openapi.rs");
const JSON_PROGRAM: &str = include_str!("../../../programs/json_schemas.rs");

fn crd_examples(context: &Context) -> Result {
    let program = crd_program(context)?;
    let mut count = 0;
    for project in crd_projects(context)? {
        for example in samples(&project.join("examples"))? {
            let mut command = Command::new(&program);
            command.args(["read", &crate_name(&project)]).arg(&example);
            let written = as_kubectl_reads(context, &command.run()?)?;
            let original = as_kubectl_reads(context, &files::read(&example)?)?;
            ensure_same(&example, &original, &written)?;
            count += 1;
        }
    }
    at_least("examples", count, 28)
}

fn crd_server(context: &Context) -> Result {
    let program = crd_program(context)?;
    let cluster = context.cluster()?;
    for project in crd_projects(context)? {
        install(context, &project)?;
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

fn install(context: &Context, crds: &Path) -> Result {
    let cluster = context.cluster()?;
    let apply = ["apply", "--server-side", "--force-conflicts", "--filename"];
    cluster.kubectl().args(apply).arg(crds).run()?;
    let wait = ["wait", "--for=condition=Established", "--timeout=120s"];
    let files = ["--recursive=false", "--filename"];
    let wait = || cluster.kubectl().args(wait).args(files).arg(crds).run();
    // kubectl fails, instead of waiting, on a CRD that has no conditions at all yet.
    for _ in 0..60 {
        match wait() {
            Err(error) if error.to_string().contains("accessor error") => {
                std::thread::sleep(std::time::Duration::from_millis(500));
            }
            outcome => return outcome.map(drop),
        }
    }
    wait().map(drop)
}

fn crd_list(context: &Context) -> Result {
    let scratch = context.scratch("schemas-crd-list")?;
    let code = |schema: &Path, out: &str| -> Result<Vec<String>> {
        let mut generate = context.ironform()?;
        (generate.arg("generate").arg(schema))
            .args(["--name", "crds", "--out"])
            .arg(scratch.join(out))
            .run()?;
        let mut sources = files::below(scratch.join(out).join("src"))?;
        // `lib.rs` names the files that the crate was made from, which differ.
        sources.retain(|path| !path.ends_with("src/lib.rs"));
        sources.iter().map(files::read).collect()
    };
    // The others are several times the size, and slow to read with a debug build.
    for name in ["argo-cd", "flux-source-controller"] {
        let project = context.corpus(&format!("corpus/crds/{name}"))?;
        install(context, &project)?;
        let list = scratch.join(format!("{name}.yaml"));
        let get = ["get", "--output=yaml", "--filename"];
        files::write(
            &list,
            (context.cluster()?.kubectl().args(get).arg(&project)).run()?,
        )?;
        let from_files = code(&project, &format!("{name}-files"))?;
        ensure!(
            !from_files.is_empty() && from_files == code(&list, &format!("{name}-list"))?,
            "the two crates of {name} in {} differ",
            scratch.display()
        );
    }
    Ok(())
}

fn cluster_openapi(context: &Context) -> Result {
    let cluster = context.cluster()?;
    install(
        context,
        &context.root().join("tests/goldens/schemas/crds.yaml"),
    )?;
    let scratch = context.scratch("schemas-cluster")?;
    // The server publishes a CRD's schema a moment after it is established.
    let save = |path: &str, file: &str, awaited: &str| -> Result {
        for _ in 0..120 {
            match cluster.kubectl().args(["get", "--raw", path]).run() {
                Ok(text) if text.contains(awaited) => {
                    return files::write(scratch.join(file), text);
                }
                _ => std::thread::sleep(Duration::from_millis(500)),
            }
        }
        bail!("{path} never had {awaited}")
    };
    let (backup, deployment) = ("com.example.v1.Backup", "io.k8s.api.apps.v1.Deployment");
    save("/openapi/v3/apis/example.com/v1", "v3/example.json", backup)?;
    save("/openapi/v3/apis/apps/v1", "v3/apps.json", deployment)?;
    save("/openapi/v2", "v2/swagger.json", backup)?;

    let mut workspace = context.workspace("schemas")?;
    for version in ["v2", "v3"] {
        let schemas = scratch.join(version);
        let include = ["--include", backup, "--include", deployment].map(OsStr::new);
        let arguments = [schemas.as_os_str()].into_iter().chain(include);
        workspace.generate(&format!("cluster-{version}"), arguments)?;
    }
    workspace.program("cluster", &["cluster-v2", "cluster-v3"], CLUSTER_PROGRAM)?;
    let program = workspace.build_without_warnings("cluster")?;
    let write = |version| Command::new(program.get_program()).arg(version).run();
    let (from_swagger, yaml) = (write("v2")?, write("v3")?);
    ensure!(from_swagger == yaml, "{from_swagger}\ndiffers from\n{yaml}");
    ensure!(cluster.dry_run(&yaml)?.len() == 2, "objects went missing");
    Ok(())
}

fn json_schemas(context: &Context) -> Result {
    let projects = folders(&context.corpus("corpus/jsonschema")?, 4)?;
    let storage_class = context.corpus("corpus/jkcfg-v1.8.14/storageclass.json")?;
    let mut schemas = vec![("jkcfg".to_owned(), storage_class)];
    schemas.extend((projects.iter()).map(|it| (crate_name(it), it.join("schema.json"))));
    let program = build(context, "json-schemas", &schemas, "", JSON_PROGRAM)?;
    let parse = |text: &str| -> Result<Value> {
        let options = serde_saphyr::options! { strict_booleans: true, null_as_string: true };
        Ok(serde_saphyr::from_str_with_options(text, options)?)
    };
    let (mut count, mut with_unlisted_keys) = (0, 0);
    for project in &projects {
        for path in samples(&project.join("instances"))? {
            let instance = parse(&files::read(&path)?)?;
            let round_trip = |way: &str| {
                let written = (Command::new(&program).args([way, &crate_name(project)]))
                    .run_with(&instance.to_string())
                    .with_context(|| path.display().to_string())?;
                ensure_same(&path, std::slice::from_ref(&instance), &[parse(&written)?])
            };
            round_trip("serde")?;
            let warnings = (Command::new(&program).args(["warnings", &crate_name(project)]))
                .run_with(&instance.to_string())?;
            ensure!(warnings.is_empty(), "{}: {warnings}", path.display());
            // Serde keeps what it cannot type, so only the strict way shows that the types fit.
            // It may refuse keys that a schema allows without listing them, but nothing else.
            if let Err(error) = round_trip("strict") {
                let said = format!("{error:#}");
                let unlisted = said.matches(": unknown field `").count();
                ensure!(
                    unlisted > 0 && unlisted == said.matches("--> line").count(),
                    error
                );
                with_unlisted_keys += 1;
            }
            count += 1;
        }
    }
    at_least("instances", count, 62)?;
    at_least("of which read strictly", count - with_unlisted_keys, 46)?;

    let manifest = "apiVersion: storage.k8s.io/v1beta1\nkind: StorageClass\nmetadata:\n  name: fast\n\
        parameters:\n  type: pd-ssd\nprovisioner: kubernetes.io/gce-pd\n";
    let expected = as_kubectl_reads(context, manifest)?;
    let built = Command::new(&program).args(["build", "jkcfg"]).run()?;
    let read = (Command::new(&program).args(["strict", "jkcfg"])).run_with(manifest)?;
    for written in [built, read] {
        let written = as_kubectl_reads(context, &written)?;
        ensure_same(Path::new("a StorageClass"), &expected, &written)?;
    }
    Ok(())
}

fn crd_projects(context: &Context) -> Result<Vec<PathBuf>> {
    folders(&context.corpus("corpus/crds")?, 5)
}

fn crd_program(context: &Context) -> Result<PathBuf> {
    build(context, "crds", &crd_schemas(context)?, "cel", CRD_PROGRAM)
}

fn crd_schemas(context: &Context) -> Result<Vec<(String, PathBuf)>> {
    let projects = crd_projects(context)?.into_iter();
    Ok(projects.map(|it| (crate_name(&it), it)).collect())
}

/// Generates a crate from each schema, and builds one program that uses them all, with `features`.
fn build(
    context: &Context,
    name: &str,
    schemas: &[(String, PathBuf)],
    features: &str,
    main: &str,
) -> Result<PathBuf> {
    let mut workspace = context.workspace("schemas")?;
    for (name, schema) in schemas {
        workspace.generate(name, [schema])?;
    }
    let crates = Vec::from_iter(schemas.iter().map(|(name, _)| format!("{name}:{features}")));
    let crates = Vec::from_iter(crates.iter().map(String::as_str));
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

/// The folders in `parent`, of which there must be at least `floor`.
fn folders(parent: &Path, floor: usize) -> Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    for entry in std::fs::read_dir(parent)? {
        folders.push(entry?.path());
    }
    folders.retain(|path| path.is_dir());
    folders.sort();
    ensure!(
        folders.len() >= floor,
        "{} should have {floor} folders",
        parent.display()
    );
    Ok(folders)
}

fn crate_name(project: &Path) -> String {
    let name = project.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}
