//! How quickly the `ironform` command does the day's work.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::ensure;
use serde_json::json;

use super::measure::{Targets, Usage, best_of, measure, show};
use super::peers;
use crate::harness::terraform::Terraform;
use crate::harness::{Context, Result, Run, at_least, files, pins};

/// What `cdktf get` does.
const GET: &str = include_str!("programs/generate.js");

/// The command as `cargo install` builds it.
fn optimised(context: &Context) -> Result<PathBuf> {
    (context.cargo())
        .args(["build", "--release", "--package", "ironform-codegen"])
        .run()?;
    Ok(context.root().join("target/release/ironform"))
}

pub fn generate(context: &Context) -> Result {
    let mut node = peers::node(context, GET)?;
    node.arg(pins::fill_in("hashicorp/google@PINNED-google")?)
        .arg(context.scratch("bench-generate")?)
        .arg(context.scratch("bench-schema-cache")?);
    // The first run fills the cache of schemas.
    node.run()?;
    let theirs = best_of(3, || {
        context
            .scratch("bench-generate")
            .and_then(|_| measure(&mut node))
    })?;

    let ironform = optimised(context)?;
    let ours = best_of(3, || {
        let mut generate = Command::new(&ironform);
        generate.current_dir(context.root()).args([
            "generate",
            "schemas/provider-google.json",
            "--name",
            "google",
        ]);
        generate
            .args(["--runtime", "runtime", "--out"])
            .arg(context.scratch("bench-generate")?);
        measure(generate.stderr(Stdio::null()))
    })?;
    let mut targets = Targets::default();
    targets.at_least(
        "times faster",
        show("cdktf", theirs).wall / show("ironform", ours).wall,
        3.5,
    );
    targets.at_most("MiB", ours.mib, 500.0);
    targets.finish()
}

/// A new folder outside the checkout, in which commands run as they would for a user.
struct Project {
    ironform: PathBuf,
    tofu: Terraform,
    folder: PathBuf,
    home: tempfile::TempDir,
}

impl Project {
    fn new(context: &Context, tofu: Terraform) -> Result<Self> {
        let home = tempfile::Builder::new().prefix("user").tempdir()?;
        Ok(Self {
            ironform: optimised(context)?,
            tofu,
            folder: files::fresh_folder(home.path().join("project"))?,
            home,
        })
    }

    fn command(&self, program: impl AsRef<Path>, arguments: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        (self.tofu.configure(&mut command).current_dir(&self.folder))
            .args(arguments.split(' '))
            .env_remove("CARGO_INCREMENTAL")
            .env_remove("CARGO_TARGET_DIR")
            .env("XDG_CACHE_HOME", self.home.path().join("cache"))
            .env("KUBECONFIG", self.home.path().join("kubeconfig"))
            .stderr(Stdio::null());
        command
    }

    fn ironform(&self, arguments: &str) -> Result<Usage> {
        measure(&mut self.command(&self.ironform, arguments))
    }

    fn cargo_run(&self) -> Result<Usage> {
        measure(&mut self.command("cargo", "run --quiet"))
    }
}

pub fn generate_again(context: &Context) -> Result {
    let project = Project::new(context, context.tofu()?)?;
    let config = format!(
        "format = 1\n[[source]]\nname = \"google\"\nfiles = [{}]\nout = \"google\"\ncrate = \"google\"\n",
        json!(context.root().join("schemas/provider-google.json"))
    );
    files::write(project.folder.join("ironform.toml"), config)?;
    let full = best_of(3, || {
        files::fresh_folder(project.folder.join("google"))?;
        project.ironform("generate")
    })?;
    let again = best_of(3, || project.ironform("generate"))?;
    let mut targets = Targets::default();
    let ratio = show("nothing to do", again).wall / show("all of it", full).wall;
    targets.at_most("of the time", ratio, 0.25);
    targets.finish()
}

const AWS: &str = "6.46.0";

/// Each resource, with its required fields.
const RESOURCES: [(&str, &[(&str, &str)]); 20] = [
    ("cloudwatch_log_group", &[]),
    ("db_instance", &[("instance_class", "db.t4g.small")]),
    ("dynamodb_table", &[("name", "orders")]),
    ("ecr_repository", &[("name", "shop")]),
    ("ecs_cluster", &[("name", "shop")]),
    ("ecs_service", &[("name", "web")]),
    ("eip", &[]),
    ("iam_policy", &[("policy", "{}")]),
    ("iam_role", &[("assume_role_policy", "{}")]),
    ("instance", &[]),
    ("internet_gateway", &[]),
    ("kms_key", &[]),
    ("lb", &[]),
    ("route53_zone", &[("name", "example.com")]),
    ("s3_bucket", &[]),
    ("security_group", &[]),
    ("sns_topic", &[]),
    ("sqs_queue", &[]),
    ("subnet", &[("vpc_id", "vpc-1")]),
    ("vpc", &[]),
];

fn pascal(name: &str) -> String {
    let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
    name.split('_').map(capitalised).collect()
}

/// The same stack in Rust and in TypeScript.
fn aws_programs() -> [String; 2] {
    let mut rust =
        "fn main() -> ironform::Result<()> {\nlet mut stack = ironform::Stack::new();\n".to_owned();
    let mut script = "import { App, TerraformStack } from 'cdktf';\n\
        import { AwsProvider } from './gen/providers/aws/provider';\n\
        const app = new App({ outdir: 'out' });\nconst stack = new TerraformStack(app, 'shop');\n\
        new AwsProvider(stack, 'aws');\n"
        .to_owned();
    for (name, fields) in RESOURCES {
        let (ty, folder) = (pascal(name), name.replace('_', "-"));
        let (mut setters, mut entries) = (String::new(), String::new());
        for (field, value) in fields {
            setters += &format!(".{field}({value:?})");
            entries += &format!("{}{}: {value:?},", &field[..1], &pascal(field)[1..]);
        }
        rust += &format!(
            "stack.add({name:?}, ironform_provider_aws::{name}::{ty}::builder(){setters});\n"
        );
        script += &format!(
            "import {{ {ty} }} from './gen/providers/aws/{folder}';\nnew {ty}(stack, {name:?}, {{ {entries} }});\n"
        );
    }
    [
        rust + "stack.write_hcl(\"out\")\n}\n",
        script + "app.synth();\n",
    ]
}

pub fn start(context: &Context) -> Result {
    let provider = context.install(&[&format!("terraform-provider-aws={AWS}")])?;
    let [rust, script] = aws_programs();

    let mut get = peers::node(context, GET)?;
    get.arg(format!("hashicorp/aws@{AWS}"));
    let home = get
        .get_current_dir()
        .map(Path::to_owned)
        .unwrap_or_default();
    let folder = files::fresh_folder(home.join("start"))?;
    (context.terraform()?.with_providers(&provider)?).configure(get.arg(folder.join("gen")));
    files::write(folder.join("main.ts"), script)?;
    let node = |arguments: &str| -> Result<Usage> {
        let mut node = peers::bare_node(context)?;
        measure(node.current_dir(&folder).args(arguments.split(' ')))
    };
    let compile =
        "../node_modules/typescript/bin/tsc --skipLibCheck --target es2022 --module node16 main.ts";
    let theirs = [
        show("cdktf get", measure(&mut get)?),
        show("tsc", node(compile)?),
        show("synth", node("main.js")?),
    ];

    let project = Project::new(context, context.tofu()?.with_providers(&provider)?)?;
    let init = project.ironform("init")?;
    let add = project.ironform(&format!("add provider hashicorp/aws {AWS} --by-use"))?;
    files::write(project.folder.join("src/main.rs"), rust)?;
    let ours = [
        show("init", init),
        show("add", add),
        show("generate", project.ironform("generate")?),
        show("cargo run", project.cargo_run()?),
    ];
    let written = files::read(project.folder.join("out/main.tf"))?;
    at_least(
        "resources",
        written.matches("resource \"aws_").count(),
        RESOURCES.len(),
    )?;
    let total = |steps: &[Usage]| steps.iter().map(|it| it.wall).sum::<f64>();
    let mut targets = Targets::default();
    targets.at_least("times faster", total(&theirs) / total(&ours), 2.0);
    targets.finish()
}

pub fn check_estate(context: &Context) -> Result {
    let project = Project::new(context, context.tofu()?)?;
    project.ironform("init")?;
    files::copy_folder(
        context.root().join("examples/estate/src"),
        project.folder.join("src"),
    )?;
    for arguments in [
        "add provider hashicorp/google PINNED-google --by-use",
        "add provider hashicorp/kubernetes PINNED-kubernetes --by-use",
        "add constructs",
        "add k8s",
        "check",
    ] {
        project.ironform(&pins::fill_in(arguments)?)?;
    }
    let file = project.folder.join("src/gke.rs");
    let (original, mut size) = (files::read(&file)?, 50);
    let mut edit = || {
        size += 1;
        let edited = original.replace("disk_size_gb(50)", &format!("disk_size_gb({size})"));
        ensure!(
            edited != original,
            "the example has no `disk_size_gb(50)` to edit"
        );
        files::write(&file, edited)
    };
    let ours = best_of(3, || edit().and_then(|()| project.ironform("check")))?;

    let written = files::below(project.folder.join("out"))?;
    let stacks = written.iter().filter(|it| it.ends_with("main.tf"));
    let stacks: Vec<&Path> = stacks.filter_map(|it| it.parent()).collect();
    at_least("stacks", stacks.len(), 8)?;
    let lines = stacks
        .iter()
        .map(|it| format!("cd {it:?}; tofu init -backend=false; tofu validate\n"));
    let script = format!("cargo run --quiet\n{}", String::from_iter(lines));
    files::write(project.folder.join("validate.sh"), script)?;
    let by_hand = || measure(&mut project.command("sh", "-e validate.sh"));
    by_hand()?;
    let theirs = best_of(3, || edit().and_then(|()| by_hand()))?;
    let mut targets = Targets::default();
    let ratio = show("stack by stack", theirs).wall / show("ironform check", ours).wall;
    targets.at_least("times faster", ratio, 2.0);
    targets.finish()
}
