//! What changes between two versions of a schema, and what that breaks.

mod change;
mod definitions;
mod fields;
#[cfg(feature = "cli")]
mod impact;
mod lineage;
mod members;
mod module;
#[cfg(feature = "cli")]
pub(crate) mod program;
mod report;
mod rules;
mod types;
#[cfg(feature = "cli")]
mod uses;
mod walk;

use crate::config::Source;
use crate::error::{Error, Result};
use crate::model::{Family, Model};
use crate::passes::features;
use crate::passes::name::NamedModel;

use change::{Breaks, Change, Class, Impact, Location};
use members::Comparison;

/// The changes between two versions of a schema. [`Bindings::diff`](crate::Bindings::diff) makes one.
///
/// ```no_run
/// use ironform_codegen::Bindings;
///
/// let diff = Bindings::new(["old.json"]).diff(&Bindings::new(["new.json"]))?;
/// if diff.is_breaking() {
///     print!("{}", diff.to_markdown()?);
/// }
/// # Ok::<(), ironform_codegen::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Diff {
    /// The source's name; empty for schemas outside a project.
    name: String,
    old: String,
    new: String,
    is_provider: bool,
    is_chart: bool,
    is_module: bool,
    /// Breaking ones first.
    changes: Vec<Change>,
    changed_descriptions: usize,
    /// `None` unless the program was tried.
    impact: Option<Impact>,
    /// About files of either schema that were passed over, whose types then seem to come or go.
    #[cfg(feature = "cli")]
    pub(crate) warnings: Vec<Error>,
}

/// The part of the generated crate's version that has to go up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
enum Bump {
    None,
    Patch,
    Minor,
    Major,
}

impl Diff {
    pub(crate) fn between(old: (&Source, &Model), new: (&Source, &Model)) -> Result<Self> {
        let ((old_source, old_model), (new_source, new_model)) = (old, new);
        let (old_kind, new_kind) = (kind(old_model), kind(new_model));
        if old_kind != new_kind {
            let message = format!("the old schema is {old_kind}, but the new one is {new_kind}");
            return Err(Error::new(message).help("compare two versions of one schema"));
        }

        let (old, new) = (NamedModel::new(old_model), NamedModel::new(new_model));
        let mut comparison = Comparison::new(&old, &new);
        definitions::compare(&mut comparison);
        let (mut changes, changed_descriptions) = comparison.finish();

        let whole = || Location {
            schema_path: "*".to_owned(),
            rust_path: "crate".to_owned(),
        };
        if let (Family::Terraform(a), Family::Terraform(b)) = (&old_model.family, &new_model.family)
            && a.source != b.source
        {
            let detail = format!("{} → {}", a.source, b.source);
            let class = Class::ProviderChanged;
            changes.push(Change::new(class, whole(), detail, Breaks::CONFIGURATIONS));
        }
        if let Some((class, count)) = rules::first_or_last(old_model, new_model) {
            changes.push(Change::new(class, whole(), count, Breaks::NOTHING));
        }
        if let (Family::Module(a), Family::Module(b)) = (&old_model.family, &new_model.family) {
            let found = module::changes(a, b).into_iter();
            changes.extend(
                found.map(|(class, detail, breaks)| Change::new(class, whole(), detail, breaks)),
            );
        }
        let has_features = features::has_features(new_source, new_model);
        if has_features != features::has_features(old_source, old_model) {
            let detail = if has_features {
                "off → on"
            } else {
                "on → off"
            };
            let class = Class::FeaturesChanged;
            changes.push(Change::new(class, whole(), detail, Breaks::RUST));
        }
        changes.sort_by_cached_key(|change| {
            let path = change.at.schema_path.clone();
            (!change.breaks.anything(), change.class, path)
        });

        Ok(Self {
            name: new_source.name.clone(),
            old: label(old_source),
            new: label(new_source),
            is_provider: matches!(new_model.family, Family::Terraform(_)),
            is_chart: matches!(new_model.family, Family::Chart(_)),
            is_module: matches!(new_model.family, Family::Module(_)),
            changes,
            changed_descriptions,
            impact: None,
            #[cfg(feature = "cli")]
            warnings: [&*old_model.warnings, &new_model.warnings].concat(),
        })
    }

    /// Whether any change breaks existing configurations or Rust callers.
    pub fn is_breaking(&self) -> bool {
        self.changes.iter().any(|change| change.breaks.anything())
    }

    /// Whether the two differ in nothing but descriptions.
    #[cfg(feature = "cli")]
    pub(crate) fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    /// `None` if there is no record to tell.
    pub(crate) fn is_affected(&self) -> Option<bool> {
        let impact = self.impact.as_ref()?;
        let is_affected = self.changes.iter().any(Change::is_used)
            || !impact.writes
            || !impact.written_differently.is_empty();
        (is_affected || impact.is_traced || self.changes.is_empty()).then_some(is_affected)
    }

    fn bump(&self) -> Bump {
        if self.is_breaking() {
            Bump::Major
        } else if !self.changes.is_empty() {
            Bump::Minor
        } else if self.changed_descriptions > 0 {
            Bump::Patch
        } else {
            Bump::None
        }
    }
}

fn kind(model: &Model) -> &'static str {
    match model.family {
        Family::Terraform(_) => "a Terraform provider's",
        Family::Kubernetes => "a Kubernetes one",
        Family::JsonSchema => "a JSON Schema",
        Family::Azure => "an Azure one",
        Family::Chart(_) => "a Helm chart's",
        Family::Module(_) => "a Terraform module's",
    }
}

fn label(source: &Source) -> String {
    source.version.clone().unwrap_or_else(|| {
        let files = source.files.iter().map(|file| file.to_string_lossy());
        files.collect::<Vec<_>>().join(", ")
    })
}
