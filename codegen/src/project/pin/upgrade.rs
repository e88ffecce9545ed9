//! `ironform upgrade`.

use std::path::{Path, PathBuf};

use super::obtain::{Request, Supplier, obtain};
use super::{OnLearning, store};
use crate::config::Source;
use crate::diff::Diff;
use crate::error::{Error, Result};
use crate::model::{Family, Model};
use crate::project::{Access, Pending, pipeline};
use crate::read::Kind;
use crate::write::OnWait;

pub(crate) struct Upgrade {
    pub name: String,
    pub request: Request,
    /// Empty when the schema is to be fetched.
    pub from: Vec<PathBuf>,
    /// The program that dumps a provider, if not `tofu` or `terraform`.
    pub program: Option<PathBuf>,
}

/// Moves a source to another version.
pub(crate) fn upgrade(
    config: &Path,
    upgrade: &Upgrade,
    access: Access,
    on_wait: OnWait<'_>,
    on_learning: OnLearning<'_>,
) -> Result<(Pending, Diff)> {
    pipeline::run(|| {
        let (project, lock) = access.open(config, on_wait)?;
        let at_first = project.source(&upgrade.name)?;
        let (mut old_schemas, mut old_model) = pipeline::load_without_rules(at_first)?;
        drop(lock);
        let supplier = supplier(upgrade, old_schemas.kind, &old_model)?;
        let obtained = obtain(
            &supplier,
            &upgrade.request,
            &with_provider(at_first, &old_model),
            on_learning,
        )?;

        let (project, lock) = access.open(config, on_wait)?;
        let old_source = project.source(&upgrade.name)?;
        if old_source != at_first {
            (old_schemas, old_model) = pipeline::load_without_rules(old_source)?;
        }
        let mut source = with_provider(old_source, &old_model);
        upgrade.request.record(&obtained, &mut source);
        let (snapshot, new) =
            store::take_snapshot(&project, &mut source, obtained, Some(&old_schemas))?;

        // The patches and globs may have been corrected for the new version already.
        let old = pipeline::prepare_leniently(old_source, old_model, &mut Vec::new())?;
        let diff = Diff::between((old_source, &old.model), (&source, &new.model))?;
        let output = store::plan(&project, &source, Some(snapshot), &new)?;
        Ok((Pending::new(output, [lock]), diff))
    })
}

fn supplier(upgrade: &Upgrade, kind: Kind, model: &Model) -> Result<Supplier> {
    match &model.family {
        _ if !upgrade.from.is_empty() => Ok(Supplier::Files(upgrade.from.clone())),
        Family::Terraform(provider) => Ok(Supplier::Provider {
            source: provider.source.clone(),
            program: upgrade.program.clone(),
        }),
        _ if kind == Kind::Kubernetes => Ok(Supplier::Cluster),
        _ => {
            let message = format!("`{}` is {kind}, which cannot be fetched", upgrade.name);
            Err(Error::new(message).help("name the new files with `--from PATH`"))
        }
    }
}

/// `source`, naming the provider that it has now, since the new dump may hold several.
fn with_provider(source: &Source, model: &Model) -> Source {
    let mut source = source.clone();
    if let Family::Terraform(provider) = &model.family {
        source.provider.get_or_insert(provider.source.clone());
    }
    source
}
