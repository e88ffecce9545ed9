//! Gives a provider's model the rules that are stored beside its dump.

use std::path::Path;

use crate::config::Source;
use crate::error::{Error, Result};
use crate::input::{self, SourceFile};
use crate::model::{Family, Model};
use crate::read::learnt::{self, LEARN_AGAIN, Learnt};

/// Reads the file if there is one, and holds it to the source's `rules_checksum`.
pub(super) fn load(source: &Source, dump: &Path, model: &mut Model) -> Result<()> {
    let path = learnt::beside(dump);
    let problem = |message: String| source.error("rules_checksum", message);
    match (&model.family, &source.rules_checksum) {
        (Family::Terraform(_), _) if path.exists() => {}
        (_, None) => return Ok(()),
        (Family::Terraform(_), Some(_)) => {
            let help = format!("{LEARN_AGAIN}; to do without rules, delete this line");
            return Err(problem(format!("{} is missing", path.display())).help(help));
        }
        (_, Some(_)) => {
            return Err(problem("only a provider has a rules file".into()).help("delete this line"));
        }
    }
    let file = SourceFile::load(&path)?;
    // Read first: where a file is damaged says more than that its checksum differs.
    add(&file, model)?;
    if (source.rules_checksum.as_ref()).is_some_and(|pinned| *pinned != checksum(&file)) {
        let message = format!("{} does not match this checksum", path.display());
        return Err(problem(message).help(format!(
            "{LEARN_AGAIN}; to change a rule, write a patch with `drop_rules` or `add_rules`"
        )));
    }
    Ok(())
}

pub(super) fn checksum(file: &SourceFile) -> String {
    input::checksum([&*file.text].into_iter())
}

/// Adds the rules in `file`, if they are those of the model's provider and version.
pub(super) fn add(file: &SourceFile, model: &mut Model) -> Result<()> {
    let learnt = Learnt::parse(file)?;
    let version = match &model.family {
        Family::Terraform(provider) if learnt.is_of(provider) => provider.version.as_ref(),
        // One dump may hold several providers.
        _ => return Ok(()),
    };
    match version.filter(|it| **it != learnt.heading.version) {
        None => learnt.add_to(model),
        Some(version) => {
            let message = format!(
                "these rules are left out, since they are those of version {}, not {version}",
                learnt.heading.version
            );
            let help = "learn them again with `ironform upgrade`, or delete the file";
            (model.warnings).push(Error::at(file.place(), message).help(help));
        }
    }
    Ok(())
}
