//! Generates several crates that share a runtime, into one [`Output`].

use std::path::Path;

use super::pipeline::{self, Prepared};
use super::rule_support;
use crate::config::{Library, Runtime, Source};
use crate::emit::package;
use crate::emit::rule_features::RuleFeatures;
use crate::error::{Error, Place, Result};
use crate::input::locate;
use crate::model::Family;
use crate::paths;
use crate::write::{Output, Summary, is_generated};

/// What a long step is doing.
#[cfg_attr(
    not(feature = "cli"),
    expect(dead_code, reason = "only the command shows it")
)]
pub(crate) enum Progress<'a> {
    Started(&'a str),
    Generated(&'a Summary),
}

pub(crate) fn generate(
    sources: &[Source],
    mut batch: Batch,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Output> {
    pipeline::run(|| {
        for source in sources {
            progress(Progress::Started(&source.name));
            let (_, model) = pipeline::load(source)?;
            let prepared = pipeline::prepare(source, model)?;
            progress(Progress::Generated(&batch.add(source, &prepared)?));
        }
        batch.finish()
    })
}

/// Where the runtime is copied to when `home`, a project or a lone crate, names no other.
pub(crate) fn bundled_runtime(home: &Path) -> Runtime {
    Runtime::relative(&paths::join(home, Path::new("ironform/runtime")))
}

/// Gathers crates that share a runtime into one [`Output`].
pub(crate) struct Batch {
    pub runtime: Runtime,
    /// The runtime is a copy that the generator writes, and not a checkout.
    pub is_bundled: bool,
    /// Those that the project asks for, whether or not a generated crate needs them.
    pub libraries: Vec<Library>,
    output: Output,
    /// One warning stands for all the crates whose rules the runtime cannot check.
    unchecked_rules: Option<Error>,
}

impl Batch {
    pub fn new(runtime: Option<&Runtime>, home: &Path) -> Result<Self> {
        match runtime {
            Some(runtime) => check_runtime(runtime)?,
            None if cfg!(feature = "bundle") => {}
            None => {
                return Err(Error::new("it is not said where the `ironform` crate is")
                    .help("set `runtime`, or turn on the `bundle` feature of ironform-codegen"));
            }
        }
        let is_bundled = match runtime {
            None => true,
            // Projects in one Cargo workspace share a copy, and each keeps it in step.
            Some(Runtime::Path { folder, .. }) => {
                cfg!(feature = "bundle") && is_generated(&folder.join("Cargo.toml"))
            }
            Some(Runtime::Git(_)) => false,
        };
        Ok(Self {
            runtime: runtime.cloned().unwrap_or_else(|| bundled_runtime(home)),
            is_bundled,
            libraries: Vec::new(),
            unchecked_rules: None,
            output: Output {
                home: Some(home.to_owned()),
                ..Output::default()
            },
        })
    }

    pub fn add(&mut self, source: &Source, prepared: &Prepared) -> Result<Summary> {
        let offered = match self.is_bundled {
            true => RuleFeatures::ALL,
            false => rule_support::offered_by(&self.runtime),
        };
        let shortfall = || rule_support::shortfall(source, &prepared.model, &self.runtime, offered);
        self.unchecked_rules = self.unchecked_rules.take().or_else(shortfall);
        let built = pipeline::build(source, prepared, &self.runtime, offered)?;
        if built.uses_k8s && source.crate_name == package::K8S_CRATE {
            let message = format!("this crate depends on `{}`", package::K8S_CRATE);
            return Err(source.error("crate", message).help("give it another name"));
        }
        let output = &mut self.output;
        output.plan.add_folder(&source.out, built.files)?;
        output.summaries.push(built.summary.clone());
        output.warnings.extend(built.warnings);
        if matches!(prepared.model.family, Family::Terraform(_)) {
            (output.providers).insert(source.name.clone(), prepared.used.clone());
        }
        output.uses_k8s |= built.uses_k8s;
        output.cel_feature = built.cel_feature;
        Ok(built.summary)
    }

    pub fn finish(mut self) -> Result<Output> {
        if let Runtime::Path { folder, .. } = &self.runtime {
            let is_there = |it: &Library| it.folder(folder).join("Cargo.toml").exists();
            let output = &mut self.output;
            self.libraries
                .extend(output.uses_k8s.then_some(Library::K8s));
            if self.is_bundled {
                output.runtime_copy = Some(folder.clone());
                // A copy that the user's own code may depend on keeps step with the runtime.
                let copies = [Library::K8s, Library::Constructs].into_iter();
                self.libraries.extend(copies.filter(is_there));
                #[cfg(feature = "bundle")]
                super::bundle::add(&mut output.plan, folder, &self.libraries)?;
            } else if let Some(missing) = self.libraries.iter().find(|it| !is_there(it)) {
                let message = format!(
                    "the project needs `{}`, which is not here",
                    missing.crate_name()
                );
                let help = "run `cargo xtask regenerate` in that checkout";
                let place = Place::file(missing.folder(folder));
                output.warnings.push(Error::at(place, message).help(help));
            }
        }
        (self.output.warnings).extend(self.unchecked_rules.map(locate::located));
        self.output.plan.strays.sort();
        for file in &self.output.plan.strays {
            let message = "Ironform did not write this file, and the crate does not use it";
            let help = "move it out of the generated crate, or delete it";
            (self.output.warnings).push(Error::at(Place::file(file), message).help(help));
        }
        Ok(self.output)
    }
}

/// Refuses a wrong path now, rather than leaving it to Cargo.
fn check_runtime(runtime: &Runtime) -> Result<()> {
    let Runtime::Path { folder, .. } = runtime else {
        return Ok(());
    };
    let manifest = std::fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
    let manifest = toml_edit::Document::parse(manifest).ok();
    let name = (manifest.as_ref()).and_then(|file| file.get("package")?.get("name")?.as_str());
    if name == Some("ironform") {
        return Ok(());
    }
    let message = "the `ironform` crate is not in this folder";
    Err(Error::at(Place::file(folder), message)
        .help("name the `runtime` folder of a checkout of Ironform"))
}
