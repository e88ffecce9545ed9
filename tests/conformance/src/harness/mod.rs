//! What checks share: the tools, an API server, scratch folders and a Cargo workspace.

pub mod bicep;
pub mod cluster;
pub mod files;
pub mod git;
pub mod pins;
mod process;
pub mod terraform;
pub mod tools;
pub mod workspace;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Context as _;

pub use process::Run;

use bicep::Bicep;
use cluster::Cluster;
use terraform::Terraform;
use tools::Prefix;
use workspace::Workspace;

pub type Result<T = ()> = anyhow::Result<T>;

/// Prints a count, and fails if it is below `floor`.
///
/// A loop over nothing finds no fault. So a check that loops over inputs, or leaves some out, says
/// how many it must have judged.
pub fn at_least(what: &str, count: usize, floor: usize) -> Result {
    println!("        {what}: {count}");
    anyhow::ensure!(
        count >= floor,
        "{what}: {count}, but there must be at least {floor}"
    );
    Ok(())
}

/// For checks that make random mistakes. `IRONFORM_SEED` gives other ones.
pub fn seed() -> Result<u64> {
    let seed = std::env::var("IRONFORM_SEED").map_or(Ok(1), |seed| seed.parse());
    seed.context("IRONFORM_SEED must be a whole number")
}

/// What a check is given. Everything in it is installed, built or started on first use.
pub struct Context {
    root: PathBuf,
    shared: Option<PathBuf>,
    tools: OnceCell<Prefix>,
    cluster: OnceCell<Cluster>,
    ironform: OnceCell<PathBuf>,
}

impl Context {
    pub fn new(shared: Option<PathBuf>) -> Self {
        let mut root = PathBuf::from(env!("CARGO_MANIFEST_DIR"));
        root.pop();
        root.pop();
        Self {
            root,
            shared,
            tools: OnceCell::new(),
            cluster: OnceCell::new(),
            ironform: OnceCell::new(),
        }
    }

    /// The repository.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A path below the `--corpus` folder, such as `corpus/crds` or `parity`.
    pub fn corpus(&self, path: &str) -> Result<PathBuf> {
        let shared = self.shared.as_ref().context("this needs --corpus")?;
        let path = shared.join(path);
        anyhow::ensure!(path.exists(), "{} does not exist", path.display());
        Ok(path)
    }

    fn home(&self) -> PathBuf {
        self.root.join("target/conformance")
    }

    /// An empty folder, which is kept afterwards so that a failure can be looked into.
    pub fn scratch(&self, name: &str) -> Result<PathBuf> {
        files::fresh_folder(self.home().join("scratch").join(name))
    }

    /// The pinned tools and providers.
    pub fn tools(&self) -> Result<&Prefix> {
        once(&self.tools, || Prefix::pinned(&self.home()))
    }

    /// Other conda-forge packages, such as `terraform-provider-kubernetes=3.0.1`.
    pub fn install(&self, packages: &[&str]) -> Result<Prefix> {
        Prefix::install(&self.home(), packages)
    }

    /// The program of a crate that conda-forge does not have. Cargo builds it the first time.
    pub fn install_crate(&self, name: &str, version: &str) -> Result<PathBuf> {
        let root = self.home().join(format!("tools/{name}-{version}"));
        let program = root.join("bin").join(name);
        if !program.exists() {
            println!("        building {name} {version}");
            (self.cargo().env("CARGO_PROFILE_DEV_DEBUG", "false"))
                .args([
                    "install",
                    "--locked",
                    "--debug",
                    name,
                    "--version",
                    version,
                    "--root",
                ])
                .arg(root)
                .run()?;
        }
        Ok(program)
    }

    pub fn tofu(&self) -> Result<Terraform> {
        Terraform::new("tofu", self.tools()?, &self.home())
    }

    pub fn terraform(&self) -> Result<Terraform> {
        Terraform::new("terraform", self.tools()?, &self.home())
    }

    pub fn bicep(&self) -> Result<Bicep> {
        Ok(Bicep::new(self.tools()?.clone()))
    }

    /// One API server for the whole run: use a namespace or names of your own.
    pub fn cluster(&self) -> Result<&Cluster> {
        once(&self.cluster, || self.own_cluster("cluster", self.tools()?))
    }

    /// A further API server, the one in `server`. It stops when it is dropped.
    pub fn own_cluster(&self, name: &str, server: &Prefix) -> Result<Cluster> {
        Cluster::start(self.tools()?, server, self.scratch(name)?)
    }

    /// Cargo, in the repository.
    pub fn cargo(&self) -> Command {
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.current_dir(&self.root);
        cargo
    }

    /// Cargo, in a package outside the repository's workspace.
    pub fn cargo_in(&self, package: &Path) -> Command {
        let mut cargo = self.cargo();
        self.share_builds(cargo.current_dir(package));
        cargo
    }

    /// Gives `command` the target folder and the profile that all scratch crates have.
    pub fn share_builds<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        (command.env("CARGO_TARGET_DIR", self.target()))
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .env("CARGO_INCREMENTAL", "0")
    }

    /// The target folder that all scratch crates share.
    pub fn target(&self) -> PathBuf {
        self.home().join("target")
    }

    /// The `ironform` command.
    pub fn ironform(&self) -> Result<Command> {
        let build = || self.executable(&["--bin", "ironform"]);
        Ok(Command::new(once(&self.ironform, build)?))
    }

    /// A program of `tests/examples`.
    pub fn example(&self, name: &str) -> Result<Command> {
        let program = self.executable(&["--example", name])?;
        Ok(Command::new(program))
    }

    fn executable(&self, target: &[&str]) -> Result<PathBuf> {
        workspace::build(self.cargo().arg("build").args(target))
    }

    /// Scratch crates. `name` keeps them apart from those of other checks.
    pub fn workspace(&self, name: &str) -> Result<Workspace<'_>> {
        Workspace::new(self, name)
    }
}

fn once<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(value) = cell.get() {
        return Ok(value);
    }
    let value = make()?;
    Ok(cell.get_or_init(|| value))
}
