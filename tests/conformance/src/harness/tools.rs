//! Programs from conda-forge.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::ensure;

use super::{Result, Run, files, pins};

/// The providers in `schemas/` have the versions of their pins.
const PINNED: &[&str] = &[
    "actionlint",
    "bicep=0.29.47",
    "etcd",
    "kubernetes-client=1.34.3",
    "kubernetes-helm=4.2.0",
    "kubernetes-server=1.34.3",
    "opentofu=1.11.5",
    "terraform=1.14.9",
    "terraform-provider-google=PINNED-google",
    "terraform-provider-helm=3.1.2",
    "terraform-provider-kubernetes=PINNED-kubernetes",
    "terraform-provider-local=2.9.0",
    "terraform-provider-random=3.9.0",
    "terraform-provider-tls=4.3.0",
];

const GET_MICROMAMBA: &str = "the tools are installed with `micromamba`, which is not on PATH. \
    Get it as https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html \
    describes, or set IRONFORM_TOOLS to a conda prefix that has";

/// A conda prefix.
#[derive(Clone)]
pub struct Prefix {
    path: PathBuf,
    /// Stands in for the user's home, so that no tool sees their clusters or credentials.
    home: PathBuf,
}

impl Prefix {
    pub(super) fn pinned(home: &Path) -> Result<Self> {
        let Some(path) = std::env::var_os("IRONFORM_TOOLS") else {
            let packages = pins::fill_in(&PINNED.join(" "))?;
            return Self::create(home, "pinned", &Vec::from_iter(packages.split(' ')));
        };
        let path = std::path::absolute(path)?;
        ensure!(
            path.join("bin").is_dir(),
            "IRONFORM_TOOLS is {}, which is not a conda prefix",
            path.display()
        );
        Self::at(path, home)
    }

    pub(super) fn install(home: &Path, packages: &[&str]) -> Result<Self> {
        Self::create(home, &packages.join("+").replace('=', "-"), packages)
    }

    fn create(home: &Path, name: &str, packages: &[&str]) -> Result<Self> {
        let path = home.join("tools").join(name);
        let (stamp, wanted) = (path.join("installed.txt"), packages.join(" "));
        if !files::read(&stamp).is_ok_and(|installed| installed == wanted) {
            let found = Command::new("micromamba").arg("--version").run().is_ok();
            ensure!(found, "{GET_MICROMAMBA}: {wanted}");
            println!("        installing {wanted}");
            std::fs::remove_dir(files::fresh_folder(path.clone())?)?;
            Command::new("micromamba")
                .args(["create", "--yes", "--quiet", "--override-channels"])
                .args(["--channel", "conda-forge", "--prefix"])
                .arg(&path)
                .args(packages)
                .run()?;
            files::write(stamp, wanted)?;
        }
        Self::at(path, home)
    }

    fn at(path: PathBuf, home: &Path) -> Result<Self> {
        let home = home.join("home");
        std::fs::create_dir_all(&home)?;
        Ok(Self { path, home })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A program of this prefix, with an environment that holds nothing of the user's but `PATH`.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.path.join("bin").join(program));
        (command.env_clear())
            .env("HOME", &self.home)
            .env("PATH", self.search_path());
        command
    }

    /// `PATH`, with this prefix first.
    pub fn search_path(&self) -> std::ffi::OsString {
        let mut path = self.path.join("bin").into_os_string();
        path.push(":");
        path.push(std::env::var_os("PATH").unwrap_or_default());
        path
    }
}
