//! A set of objects that is written as plain YAML.

mod custom;
mod finish;
mod overlays;
mod release;
mod write;

use std::collections::BTreeMap;
use std::fmt;
use std::panic::Location;
use std::path::Path;

use super::autoscaling::has_replicas;
use super::bundle::Reported;
use super::entry::{Entry, Identity, text_at};
use super::overlay::kustomize;
use super::read::{Source, read_text};
use super::{Bundle, Object, ObjectType, Patch, Scope, Target, folder};
use crate::check::{WarningPolicy, warning_methods};
use crate::output::Author;
use crate::policy::{Policies, policy_methods};
use crate::tree::{Cause, Error, Origin, Place, Problem, Result};
use crate::typed::{IntoLiteral, Mode};

/// Kubernetes objects, written as YAML in an order in which each finds what it needs.
///
/// Adding never fails. Writing checks everything and returns all the problems at once, each with
/// its object, its field and the line that added it.
///
/// ```
/// use ironform::kubernetes::{Chart, Patch, Target};
///
/// let mut chart = Chart::new().namespace("shop").labels([("team", "web")]);
/// chart.include_yaml("{apiVersion: v1, kind: ConfigMap, metadata: {name: flags}, data: {}}")?;
/// chart.patch(Target::kind("ConfigMap"), Patch::add("/data/beta", "no"));
///
/// let expected = "\
/// apiVersion: v1
/// kind: ConfigMap
/// metadata:
///   name: flags
///   namespace: shop
///   labels:
///     team: web
/// data:
///   beta: \"no\"
/// ";
/// assert_eq!(chart.to_yaml()?, expected);
/// # Ok::<(), ironform::Error>(())
/// ```
#[derive(Default)]
pub struct Chart {
    origin: Origin,
    namespace: Option<String>,
    context: Option<String>,
    labels: BTreeMap<String, String>,
    /// By group and kind.
    scopes: BTreeMap<(String, String), Scope>,
    /// Types that the program has named, whether or not it adds an object of them.
    types: Vec<&'static [ObjectType]>,
    entries: Vec<Entry>,
    patches: Vec<(Target, Patch, &'static Location<'static>)>,
    overlays: overlays::Overlays,
    problems: Vec<Reported>,
    pub(crate) policies: Policies,
    links: super::Links,
    policy: WarningPolicy,
    author: Author,
}

impl Chart {
    /// An empty chart.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the namespace of every object that has none, unless its kind is cluster-scoped.
    #[must_use]
    pub fn namespace(mut self, namespace: impl Into<String>) -> Self {
        self.namespace = Some(namespace.into());
        self
    }

    /// Names the context of your kubeconfig to which the `ironform` command sends this chart. It
    /// changes nothing of what is written.
    #[must_use]
    pub fn context(mut self, context: impl Into<String>) -> Self {
        self.context = Some(context.into());
        self
    }

    /// Adds labels to every object. An object's own label wins. Selectors and pod templates are
    /// left alone, so changing these restarts nothing.
    #[must_use]
    pub fn labels<K: Into<String>, V: Into<String>>(
        mut self,
        labels: impl IntoIterator<Item = (K, V)>,
    ) -> Self {
        let labels = labels
            .into_iter()
            .map(|(key, value)| (key.into(), value.into()));
        self.labels.extend(labels);
        self
    }

    /// Says whether a custom kind takes the chart's namespace.
    ///
    /// This is needed only for an object without a namespace that was included or has its type from
    /// a JSON Schema, and only if the chart holds neither the kind's CRD nor a type made from it.
    #[must_use]
    pub fn scope(
        mut self,
        group: impl Into<String>,
        kind: impl Into<String>,
        scope: Scope,
    ) -> Self {
        self.scopes.insert((group.into(), kind.into()), scope);
        self
    }

    /// Tells the chart of custom kinds, so that included objects of them are checked against their
    /// CRD's rules and take the chart's namespace as they should.
    ///
    /// `O` is a generated kind, or a generated crate's `Object` enum for all of its kinds. The chart
    /// knows the types that it is given in [`add`](Self::add) and [`visit`](Self::visit) already.
    #[must_use]
    pub fn kinds<O: Object>(mut self) -> Self {
        self.types.push(O::TYPES);
        self
    }

    /// Adds an object or a complete builder, and returns what [`patch`](Self::patch) takes.
    #[track_caller]
    pub fn add<O: Object>(&mut self, object: impl IntoLiteral<Literal = O>) -> Target {
        let added_at = Location::caller().into();
        self.entries
            .push(Entry::new(&object.into_literal(), added_at));
        Target::added(&self.origin, self.entries.len() - 1)
    }

    /// Adds a `Vec` of objects, or a library's [`Bundle`] of them.
    #[track_caller]
    pub fn add_all(&mut self, objects: impl Into<Bundle>) {
        let Bundle {
            objects,
            problems,
            links,
        } = objects.into();
        self.links.add(links);
        self.entries
            .extend(objects.into_iter().map(|(entry, _)| entry));
        self.problems.extend(problems);
    }

    /// Adds the objects of a YAML or JSON file, or of each such file in a folder. A folder with a
    /// kustomization is built, by the `kustomize` or else the `kubectl` on `PATH`.
    ///
    /// They may be of any kind, and keep every field. Those of custom [`kinds`](Self::kinds) that
    /// the chart knows must keep their rules. To have unknown fields refused too, read them with
    /// [`from_yaml_file`](super::from_yaml_file) for [`add_all`](Self::add_all) instead.
    pub fn include(&mut self, path: impl AsRef<Path>) -> Result<()> {
        if let Some(file) = kustomize::find(path.as_ref()) {
            let text = &kustomize::build(&file)?;
            // The lines of what was built are in no file.
            let added_at = Place::in_text(Some(&file), 1, None);
            for entry in untyped(Source { text, file: None })? {
                let added_at = added_at.clone();
                self.entries.push(Entry { added_at, ..entry });
            }
            return Ok(());
        }
        let mut entries = Vec::new();
        let mut problems = Vec::new();
        for file in folder::manifests(path.as_ref())? {
            let read = read_text(&file).and_then(|text| {
                untyped(Source {
                    text: &text,
                    file: Some(&file),
                })
            });
            match read {
                Ok(read) => entries.extend(read),
                Err(error) => problems.extend_from_slice(error.problems()),
            }
        }
        Error::check(problems).map(|()| self.entries.extend(entries))
    }

    /// Adds the objects in a text, as [`include`](Self::include) adds those in a file.
    pub fn include_yaml(&mut self, text: &str) -> Result<()> {
        untyped(Source { text, file: None }).map(|entries| self.entries.extend(entries))
    }

    /// Lets `visitor` look at or change each object of type `O` that was added or included so far.
    ///
    /// `O` is a generated kind, or a generated crate's `Object` enum for all of its kinds. The
    /// chart's namespace, labels and patches come later, so the visitor does not see them.
    pub fn visit<O: Object>(&mut self, mut visitor: impl FnMut(&mut O)) {
        self.types.push(O::TYPES);
        for entry in &mut self.entries {
            let found = (
                text_at(&entry.term, &["apiVersion"]),
                text_at(&entry.term, &["kind"]),
            );
            if !O::TYPES
                .iter()
                .any(|known| found == (Some(known.api_version), Some(known.kind)))
            {
                continue;
            }
            match O::read(&entry.term, Mode::Lenient) {
                Ok(mut object) => {
                    let before = object.clone();
                    visitor(&mut object);
                    // Otherwise an included object keeps the order of its keys.
                    if object != before {
                        *entry = Entry {
                            had_replicas: entry.had_replicas,
                            ..Entry::new(&object, entry.added_at.clone())
                        };
                    }
                }
                Err(error) => {
                    let problem =
                        Problem::new(Cause::InvalidValue, error.message).in_field(error.path);
                    self.problems.push(entry.own(problem).into());
                }
            }
        }
    }

    /// Patches the final value of every object that `target` fits, whenever it is added.
    ///
    /// Patches apply in order, after the chart's namespace and labels and before the checks.
    /// Writing reports one that cannot apply, or that finds no object.
    #[track_caller]
    pub fn patch(&mut self, target: impl Into<Target>, patch: Patch) {
        self.patches
            .push((target.into(), patch, Location::caller()));
    }

    /// All the objects, as one YAML text.
    pub fn to_yaml(&self) -> Result<String> {
        Ok(write::one_text(&self.finish()?))
    }

    /// The objects as they would be written, and in that order: for a client or a test.
    pub fn to_values(&self) -> Result<Vec<serde_json::Value>> {
        let objects = self.finish()?;
        let value = |object: &Entry| {
            serde_json::to_value(&object.term).map_err(|cause| {
                object
                    .own(Problem::new(Cause::InvalidValue, cause.to_string()))
                    .into()
            })
        };
        objects.iter().map(|object| value(object)).collect()
    }

    policy_methods!();

    warning_methods!();
}

fn untyped(source: Source<'_>) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    source.objects(None, &mut |term, position| {
        entries.push(Entry {
            had_replicas: has_replicas(&term),
            term,
            scope: None,
            object_type: None,
            added_at: source.place(position),
        });
        Vec::new()
    })?;
    Ok(entries)
}

/// Names the objects without their content, since an included Secret is not marked as one.
impl fmt::Debug for Chart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let objects = self
            .entries
            .iter()
            .map(|entry| Identity::of(&entry.term).to_string());
        f.debug_struct("Chart")
            .field("namespace", &self.namespace)
            .field("labels", &self.labels)
            .field("objects", &objects.collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}
