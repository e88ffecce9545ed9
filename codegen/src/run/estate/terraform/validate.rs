//! `init` without a backend and `validate`, away from the stack's own folder and only where needed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;

use super::super::diagnostic::{Attempt, Diagnostic};
use super::super::parts::Part;
use super::super::process::Process;
use super::Terraform;
use super::messages::Message;
use super::shadow::{Contents, LOCK_FILE};
use crate::error::{Error, Result};
use crate::input::checksum;
use crate::write::Lock;

/// The files that hold the fingerprint of what was last installed, and last found faultless.
const INSTALLED: &str = "installed";
const VALID: &str = "valid";

pub(in super::super) struct Validator<'a> {
    terraform: &'a Terraform<'a>,
    folder: PathBuf,
    /// The tool, and the variables that steer it.
    surroundings: String,
    _lock: Lock,
}

/// A stack that is ready for `validate`.
pub(in super::super) struct Prepared {
    data: PathBuf,
    shadow: PathBuf,
    requirements: Option<String>,
    everything: Option<String>,
    /// `init` was left out, since nothing seemed to call for it.
    pub skipped_init: bool,
}

impl<'a> Validator<'a> {
    pub fn new(terraform: &'a Terraform<'a>) -> Result<Self> {
        let session = terraform.session;
        let folder = session.workspace.folders.target().join("ironform");
        let said = std::sync::Once::new();
        let lock = Lock::to_write(&folder, &|_| {
            said.call_once(|| session.progress("Waiting", "for another `ironform check`"));
            session.stop_if_interrupted()
        })?;
        let mut variables: Vec<_> = (std::env::vars_os())
            .filter(|(name, _)| name.as_encoded_bytes().starts_with(b"TF_"))
            .collect();
        variables.sort();
        Ok(Self {
            terraform,
            folder,
            surroundings: format!("{} {variables:?}", terraform.banner),
            _lock: lock,
        })
    }

    /// Call it for one stack at a time, and while none is validated: they share their providers.
    pub fn prepare(&self, part: &Part) -> Attempt<Prepared> {
        let contents = Contents::of(&part.entry.path);
        let banner = &self.terraform.banner;
        let key = format!(
            "{banner} {} {}",
            contents.reach(),
            part.entry.path.display()
        );
        let digest = checksum([&*key].into_iter());
        let data = self
            .folder
            .join("stacks")
            .join(&digest[digest.len() - 16..]);
        let everything = (contents.everything.as_deref())
            .map(|it| checksum([it, &self.surroundings].into_iter()));
        let mut prepared = Prepared {
            shadow: contents.mirror(&part.entry.path, &data.join("files"))?,
            skipped_init: has(&data.join(INSTALLED), contents.requirements.as_deref()),
            requirements: contents.requirements,
            everything,
            data,
        };
        if !prepared.skipped_init {
            self.install(part, &mut prepared)?;
        }
        Ok(prepared)
    }

    pub fn install(&self, part: &Part, prepared: &mut Prepared) -> Attempt {
        let session = self.terraform.session;
        session.announce("Preparing", part);
        prepared.skipped_init = false;
        let lock_file = prepared.shadow.join(LOCK_FILE);
        for stale in [
            prepared.data.join(INSTALLED),
            prepared.data.join(VALID),
            lock_file.clone(),
        ] {
            // Any of them may be missing.
            let _ = fs::remove_file(stale);
        }
        if let Ok(locked) = fs::read(part.entry.path.join(LOCK_FILE)) {
            fs::write(&lock_file, locked).map_err(|it| Error::io("write", &lock_file, it))?;
        }
        let mut command = self.command(prepared, "init -backend=false -input=false -no-color");
        if std::env::var_os("TF_PLUGIN_CACHE_DIR").is_none() {
            let cache = self.folder.join("providers");
            fs::create_dir_all(&cache).map_err(|it| Error::io("create", &cache, it))?;
            command.env("TF_PLUGIN_CACHE_DIR", cache);
        }
        // Without this, a stack with no lock file downloads what the cache has. The lock file that
        // it could spoil is a copy.
        command.env("TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE", "true");
        let finished = session.run(Process::new(command).may_prompt())?;
        self.terraform.succeeded(part, "init", finished)?;
        Ok(note(
            &prepared.data.join(INSTALLED),
            prepared.requirements.as_deref(),
        )?)
    }

    pub fn validate(&self, part: &Part, prepared: &Prepared) -> Attempt<Vec<Diagnostic>> {
        #[derive(Default, Deserialize)]
        struct Report {
            diagnostics: Vec<Message>,
        }
        let stamp = prepared.data.join(VALID);
        if has(&stamp, prepared.everything.as_deref()) {
            return Ok(Vec::new());
        }
        let session = self.terraform.session;
        session.announce("Validating", part);
        let finished = session.run(Process::new(self.command(prepared, "validate -json")))?;
        let report: Report = serde_json::from_str(&finished.stdout).unwrap_or_default();
        let found: Vec<_> = (report
            .diagnostics
            .into_iter()
            .map(|it| it.seen_from(&prepared.shadow).placed(part)))
        .collect();
        if !finished.status.success() {
            return Err(self.terraform.failure(part, "validate", &finished, found));
        }
        // Messages are not kept, since they can quote a secret.
        if found.is_empty() {
            note(&stamp, prepared.everything.as_deref())?;
        }
        Ok(found)
    }

    fn command(&self, prepared: &Prepared, subcommand: &str) -> Command {
        let mut command = self.terraform.command_in(&prepared.shadow, subcommand);
        command.env_remove("TF_WORKSPACE");
        command
    }
}

fn has(stamp: &Path, fingerprint: Option<&str>) -> bool {
    fingerprint.is_some() && fs::read_to_string(stamp).ok().as_deref() == fingerprint
}

fn note(stamp: &Path, fingerprint: Option<&str>) -> Result<()> {
    (fingerprint.map_or(Ok(()), |it| fs::write(stamp, it)))
        .map_err(|it| Error::io("write", stamp, it))
}
