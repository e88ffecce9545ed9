//! The estate's project, and a way to run `ironform` in it that looks for secrets in all it prints.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use anyhow::{Context as _, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use crate::harness::cluster::Cluster;
use crate::harness::{Context, Result, files};

const PROGRAM: &str = include_str!("../../../programs/estate.rs");

pub struct Project<'a> {
    context: &'a Context,
    pub cluster: &'a Cluster,
    pub tool: &'static str,
    pub folder: PathBuf,
    target: PathBuf,
    /// Providers make their sockets here, whose paths must be short.
    temporary: tempfile::TempDir,
    pub secrets: RefCell<Vec<String>>,
    /// How many commands' output has been searched.
    pub searched: Cell<usize>,
}

pub struct Said {
    pub stdout: String,
    all: String,
}

impl<'a> Project<'a> {
    pub fn new(context: &'a Context, tool: &'static str) -> Result<Self> {
        let (tofu, dumps) = (context.tofu()?, context.scratch("estate")?);
        let mut workspace = context.workspace("estate")?;
        for (name, version) in [("random", "3.9.0"), ("tls", "4.3.0"), ("local", "2.9.0")] {
            let dump = tofu.dump_schema(&dumps, name, version)?;
            workspace.generate(&format!("provider-{name}"), [dump])?;
        }
        let dump = context.root().join("schemas/provider-kubernetes.json");
        let kinds = [
            "--include=kubernetes_namespace_v1",
            "--include=kubernetes_config_map_v1",
        ];
        workspace.generate(
            "provider-kubernetes",
            [&*dump.to_string_lossy()].iter().chain(&kinds),
        )?;
        let providers = [
            "provider-random",
            "provider-tls",
            "provider-local",
            "provider-kubernetes",
        ];
        let package = workspace.program(
            "estate",
            &[&providers[..], &["ironform-k8s"]].concat(),
            PROGRAM,
        )?;
        workspace.build_without_warnings("estate")?;

        let folder = files::fresh_folder(package.join(tool))?;
        let settings = format!(
            "format = 1\n[run]\npackage = \"estate\"\nargs = [{tool:?}]\nterraform = {tool:?}\n"
        );
        files::write(folder.join("ironform.toml"), settings)?;
        let target = package.join("target");
        // Otherwise `check` would remember the last run.
        files::fresh_folder(target.join("ironform"))?;
        let encoded = ["planted-two", "planted-three"].map(|it| BASE64_STANDARD.encode(it));
        let cluster = context.cluster()?;
        // A namespace is only deleted once the controllers have emptied it.
        cluster.start_controllers()?;
        Ok(Self {
            context,
            cluster,
            tool,
            folder,
            target,
            temporary: tempfile::tempdir()?,
            secrets: RefCell::new(encoded.into_iter().chain(["planted".to_owned()]).collect()),
            searched: Cell::new(0),
        })
    }

    /// Makes these the program's edits, in place of the last ones.
    pub fn edit(&self, edits: &str) -> Result {
        files::write(self.folder.join("edits"), edits)
    }

    pub fn command(&self, arguments: &str) -> Result<Command> {
        let mut command = self.context.ironform()?;
        (self.context.tofu()?.configure(&mut command))
            .args(arguments.split(' '))
            .current_dir(&self.folder)
            .stdin(Stdio::null())
            .env("CARGO_TARGET_DIR", &self.target)
            .env("TMPDIR", self.temporary.path())
            .env("KUBECACHEDIR", self.folder.join("kube-cache"))
            .env("KUBECONFIG", self.cluster.kubeconfig())
            .env("KUBE_CONFIG_PATH", self.cluster.kubeconfig());
        Ok(command)
    }

    pub fn run(&self, code: i32, arguments: &str) -> Result<Said> {
        self.judge(code, arguments, &self.command(arguments)?.output()?)
    }

    /// Requires the exit code, no secret in the output, and no plan file left behind.
    pub fn judge(&self, code: i32, arguments: &str, output: &Output) -> Result<Said> {
        let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
        let printed = String::from_utf8_lossy(&output.stderr).into_owned() + &stdout;
        let all = format!("$ ironform {arguments}\n{printed}");
        let log = self.folder.join("commands.log");
        files::write(&log, files::read(&log).unwrap_or_default() + &all + "\n")?;
        ensure!(
            output.status.code() == Some(code),
            "{}:\n{all}",
            output.status
        );
        if let Ok(state) = self.state("base") {
            let password = state["outputs"]["password"]["value"].as_str();
            self.secrets
                .borrow_mut()
                .extend(password.map(str::to_owned));
        }
        for secret in self.secrets.borrow().iter() {
            ensure!(
                !printed.contains(secret),
                "the secret {secret:?} is shown:\n{all}"
            );
        }
        self.searched.set(self.searched.get() + 1);
        for entry in std::fs::read_dir(self.temporary.path())? {
            let name = entry?.file_name();
            ensure!(
                !name.to_string_lossy().starts_with("ironform"),
                "{name:?} was left:\n{all}"
            );
        }
        Ok(Said { stdout, all })
    }

    pub fn state(&self, part: &str) -> Result<Value> {
        let file = self.folder.join("out").join(part).join("terraform.tfstate");
        Ok(files::read(file)?.parse()?)
    }

    /// The names of the resources that the stack's state manages.
    pub fn managed(&self, part: &str) -> Result<Vec<String>> {
        let state = self.state(part)?;
        let resources = state["resources"].as_array().into_iter().flatten();
        (resources.filter(|it| it["mode"] == "managed"))
            .map(|it| Ok(it["name"].as_str().context("no name")?.to_owned()))
            .collect()
    }

    /// Whether the cluster has `object`, such as `configmap/extra`, and is not deleting it.
    pub fn cluster_has(&self, namespace: &str, object: &str) -> Result<bool> {
        let found = crate::harness::Run::run(
            (self
                .cluster
                .kubectl()
                .args(["get", object, "--ignore-not-found", "--output=json"]))
            .arg(format!("--namespace={}-{namespace}", self.tool)),
        )?;
        Ok(!found.is_empty() && !found.contains("deletionTimestamp"))
    }
}

/// The number of the program's line that ends with the comment `mark`.
pub fn line_of(mark: &str) -> Result<usize> {
    let index = PROGRAM
        .lines()
        .position(|line| line.ends_with(&format!("// {mark}")));
    Ok(index.with_context(|| format!("no line is marked {mark:?}"))? + 1)
}

impl Said {
    /// Runs of spaces count as one, since tables are padded.
    pub fn has(self, parts: &[&str]) -> Result<Self> {
        let words: Vec<_> = self.all.split(' ').filter(|it| !it.is_empty()).collect();
        for part in parts {
            ensure!(
                words.join(" ").contains(part),
                "{part:?} is not in:\n{}",
                self.all
            );
        }
        Ok(self)
    }

    pub fn lacks(self, part: &str) -> Result<Self> {
        ensure!(!self.all.contains(part), "{part:?} is in:\n{}", self.all);
        Ok(self)
    }
}
