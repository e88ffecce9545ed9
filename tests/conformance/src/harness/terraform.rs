//! OpenTofu and Terraform, with providers from conda prefixes and never from a registry.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context as _, ensure};
use serde_json::{Value, json};
use walkdir::WalkDir;

use super::tools::Prefix;
use super::{Context, Result, Run, files, pins};

#[derive(Clone)]
pub struct Terraform {
    program: &'static str,
    tools: Prefix,
    mirrors: Vec<PathBuf>,
    home: PathBuf,
}

impl Terraform {
    pub(super) fn new(program: &'static str, tools: &Prefix, home: &Path) -> Result<Self> {
        let bare = Self {
            program,
            tools: tools.clone(),
            mirrors: Vec::new(),
            home: home.join("mirrors"),
        };
        bare.with_providers(tools)
    }

    /// Offers the providers of `prefix` too.
    pub fn with_providers(mut self, prefix: &Prefix) -> Result<Self> {
        let name = prefix.path().file_name().context("a prefix has a name")?;
        let mirror = files::fresh_folder(self.home.join(name))?;
        let plugins = prefix.path().join("plugins/registry.terraform.io");
        // Each program looks a short source up under its own registry, and follows no folder links.
        for file in files::below(&plugins)? {
            for host in ["registry.terraform.io", "registry.opentofu.org"] {
                let link = mirror.join(host).join(file.strip_prefix(&plugins)?);
                std::fs::create_dir_all(link.parent().context("a file has a folder")?)?;
                std::fs::hard_link(&file, &link)
                    .or_else(|_| std::os::unix::fs::symlink(&file, &link))?;
            }
        }
        self.mirrors.push(mirror);
        let blocks: String = (self.mirrors.iter())
            .map(|path| format!("  filesystem_mirror {{\n    path = {}\n  }}\n", json!(path)))
            .collect();
        let settings = format!("provider_installation {{\n{blocks}}}\n");
        files::write(self.settings(), settings)?;
        Ok(self)
    }

    /// Offers this version of a provider in `schemas/`, wherever its pin is.
    pub fn with_provider(self, context: &Context, name: &str, version: &str) -> Result<Self> {
        if pins::version(name)? == version {
            return Ok(self);
        }
        self.with_providers(&context.install(&[&format!("terraform-provider-{name}={version}")])?)
    }

    fn settings(&self) -> PathBuf {
        let names = self.mirrors.iter().filter_map(|mirror| mirror.file_name());
        let names: Vec<_> = names.map(|name| name.to_string_lossy()).collect();
        self.home.join(format!("{}.tfrc", names.join("+")))
    }

    /// Lets `command` run this program itself, with the same providers.
    pub fn configure<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        (command.env("PATH", self.tools.search_path()))
            .env("TF_CLI_CONFIG_FILE", self.settings())
            .env("CHECKPOINT_DISABLE", "1")
            .env("TF_IN_AUTOMATION", "1")
            .env("TF_INPUT", "0")
    }

    /// The program, to be run in `folder`.
    pub fn command(&self, folder: &Path) -> Command {
        let mut command = self.tools.command(self.program);
        self.configure(&mut command).current_dir(folder);
        command
    }

    /// Runs `subcommand` without colour, and returns its standard output.
    pub fn run(&self, folder: &Path, subcommand: &str, options: &[&str]) -> Result<String> {
        (self.command(folder).args([subcommand, "-no-color"]))
            .args(options)
            .run()
    }

    /// Installs providers and modules, but does not reach for a backend. The other steps need it.
    pub fn init(&self, folder: &Path) -> Result {
        self.run(folder, "init", &["-backend=false"]).map(drop)
    }

    pub fn validate(&self, folder: &Path) -> Result {
        ensure_has_file(folder, &[".tf", ".tf.json"], 1)?;
        self.run(folder, "validate", &[]).map(drop)
    }

    pub fn fmt_check(&self, folder: &Path) -> Result {
        ensure_has_file(folder, &[".tf"], usize::MAX)?;
        let options = ["-check", "-diff", "-recursive"];
        self.run(folder, "fmt", &options).map(drop)
    }

    /// The plan with `providers` mocked, which is the only way to plan for a cloud.
    ///
    /// Each is a local name, or `name.alias`. Mocked values repeat from run to run.
    pub fn mocked_plan(&self, folder: &Path, providers: &[&str]) -> Result<Value> {
        self.mocked_plan_with(folder, providers, "")
    }

    /// The same, with `mocks`, which are `mock_data` and `mock_resource` blocks, in each provider.
    pub fn mocked_plan_with(
        &self,
        folder: &Path,
        providers: &[&str],
        mocks: &str,
    ) -> Result<Value> {
        let mut test = String::new();
        for provider in providers {
            let (name, alias) = match provider.split_once('.') {
                Some((name, alias)) => (name, format!("  alias = \"{alias}\"\n")),
                None => (*provider, String::new()),
            };
            test += &format!("mock_provider \"{name}\" {{\n{alias}{mocks}}}\n\n");
        }
        test += "run \"plan\" {\n  command = plan\n}\n";
        files::write(folder.join("mocked.tftest.hcl"), test)?;
        let options = ["-verbose", "-json", "-filter=mocked.tftest.hcl"];
        let events = self.run(folder, "test", &options)?;
        (events.lines().filter_map(|line| line.parse::<Value>().ok()))
            .find_map(|mut event| event.get_mut("test_plan").map(Value::take))
            .with_context(|| format!("there is no plan among these events:\n{events}"))
    }

    /// The real plan, as `show -json` gives it. Only for providers that stay on this machine.
    pub fn plan(&self, folder: &Path) -> Result<Value> {
        self.run(folder, "plan", &["-out=plan.bin"])?;
        Ok(self.run(folder, "show", &["-json", "plan.bin"])?.parse()?)
    }

    /// Applies, and returns the outputs' values by name. Only for providers that stay on this machine.
    pub fn apply(&self, folder: &Path) -> Result<Value> {
        self.run(folder, "apply", &["-auto-approve"])?;
        let outputs: Value = self.run(folder, "output", &["-json"])?.parse()?;
        Ok((outputs.as_object().into_iter().flatten())
            .map(|(name, output)| (name.clone(), output["value"].clone()))
            .collect())
    }

    /// Dumps the schema of `hashicorp/NAME` and returns the file, which is in `folder`.
    pub fn dump_schema(&self, folder: &Path, name: &str, version: &str) -> Result<PathBuf> {
        let requirement = json!({"source": format!("hashicorp/{name}"), "version": version});
        let configuration = json!({"terraform": {"required_providers": {name: requirement}}});
        let module = files::fresh_folder(folder.join(format!("{name}-{version}")))?;
        files::write(module.join("main.tf.json"), configuration.to_string())?;
        self.init(&module)?;
        let dump = (self.command(&module).args(["providers", "schema", "-json"])).run()?;
        let file = folder.join(format!("{name}-{version}.json"));
        files::write(&file, dump)?;
        Ok(file)
    }
}

/// `validate` and `fmt` accept a folder that has no configuration, so a pass would prove nothing.
fn ensure_has_file(folder: &Path, endings: &[&str], depth: usize) -> Result {
    let mut entries = WalkDir::new(folder).max_depth(depth).into_iter().flatten();
    let is_configuration = |name: &str| endings.iter().any(|ending| name.ends_with(ending));
    ensure!(
        entries.any(|entry| is_configuration(&entry.file_name().to_string_lossy())),
        "{} has no configuration",
        folder.display()
    );
    Ok(())
}
