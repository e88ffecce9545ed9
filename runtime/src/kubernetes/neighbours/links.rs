//! Constructs that another one refers to, and that were added nowhere.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::kubernetes::entry::at;
use crate::tree::{Caller, Cause, FieldPath, Problem, Step, Term};

/// The references between constructs in a bundle, a chart or a stack.
///
/// Each construct has a flag that adding it sets, since it may well go to another chart or stack
/// than the one that refers to it.
#[derive(Clone, Default)]
pub(crate) struct Links {
    /// The flags of the constructs that are in a bundle.
    pub held: Vec<Arc<AtomicBool>>,
    pub all: Vec<Link>,
}

#[derive(Clone)]
pub(crate) struct Link {
    pub from: End,
    pub to: End,
    pub is_added: Arc<AtomicBool>,
    pub at: Caller,
}

/// A kind and a name. The namespace is left out, since a chart may yet give or change it.
pub(crate) type End = (&'static str, Term);

impl Links {
    /// Takes those of another bundle.
    pub fn join(&mut self, other: Self) {
        self.held.extend(other.held);
        self.all.extend(other.all);
    }

    /// Takes those of a bundle that is added to a chart or a stack.
    pub fn add(&mut self, bundle: Self) {
        (bundle.held.iter()).for_each(|flag| flag.store(true, Ordering::Relaxed));
        self.all.extend(bundle.all);
    }

    pub(super) fn unmet<S>(&self) -> Unmet<'_, S> {
        let links = (self.all.iter()).filter(|link| !link.is_added.load(Ordering::Relaxed));
        Unmet(links.map(|link| (link, None)).collect())
    }
}

/// Each link to what has not been seen, with the object and the field that hold it, once found.
pub(super) struct Unmet<'a, S>(Vec<(&'a Link, Option<(S, String)>)>);

impl<S: Copy> Unmet<'_, S> {
    pub fn note(&mut self, object: &Term, kind: &str, source: S) {
        let is_this = |(other, name): &End| {
            *other == kind && at(object, &["metadata", "name"]) == Some(name.unmarked())
        };
        // The program may have added the construct's `object`, or included the same from a file.
        self.0.retain(|(link, _)| !is_this(&link.to));
        for (link, holder) in &mut self.0 {
            if holder.is_none() && is_this(&link.from) {
                *holder = Some((source, field_of(link, object)));
            }
        }
    }

    pub fn warnings(self) -> Vec<(S, Problem)> {
        let warning = |(link, holder): (&Link, Option<(S, String)>)| {
            let ((source, path), (kind, name)) = (holder?, &link.to);
            let target = match name {
                Term::String(name) => format!("{kind} {name}"),
                _ => format!("a {kind}"),
            };
            let other_way = match *kind {
                "CronJob" | "DaemonSet" | "Deployment" | "Job" | "StatefulSet" => String::new(),
                _ => format!(", or use `{kind}::existing` if the cluster has it already"),
            };
            let message = format!(
                "the call at {} links it to {target}, which was never added; give that to \
                 `add_all`{other_way}",
                link.at
            );
            Some((
                source,
                Problem::new(Cause::NeverAdded, message).in_field(path),
            ))
        };
        self.0.into_iter().filter_map(warning).collect()
    }
}

/// The first field of `object` that may hold the link: one that is for its kind, and has its name.
fn field_of(link: &Link, object: &Term) -> String {
    let words: &[&str] = match link.to.0 {
        "ConfigMap" => &["configmap"],
        "PersistentVolume" => &["volumename"],
        "PersistentVolumeClaim" => &["claim"],
        "Role" | "ClusterRole" => &["roleref"],
        "Secret" => &["secret"],
        "Service" => &["service.", "servicename"],
        "ServiceAccount" => &["serviceaccountname", "subjects"],
        _ => &["scaletargetref", "selector"],
    };
    let is_for_kind = |path: &str| {
        let path = path.to_lowercase();
        words
            .iter()
            .chain(&["resourcenames"])
            .any(|word| path.contains(word))
    };
    let (name, mut path) = (link.to.1.unmarked(), FieldPath::default());
    find(object, name, &is_for_kind, &mut path).unwrap_or_else(|| "spec".to_owned())
}

fn find<'a>(
    term: &'a Term,
    wanted: &Term,
    fits: &dyn Fn(&str) -> bool,
    path: &mut FieldPath<'a>,
) -> Option<String> {
    let mut below = |step, child| {
        path.0.push(step);
        let found = find(child, wanted, fits, path);
        path.0.pop();
        found
    };
    match term.unmarked() {
        Term::Object(entries) => {
            (entries.iter()).find_map(|(key, value)| below(Step::Key((&**key).into()), value))
        }
        Term::List(items) => {
            (items.iter().enumerate()).find_map(|(index, item)| below(Step::Index(index), item))
        }
        leaf => (leaf == wanted)
            .then(|| path.to_string())
            .filter(|path| fits(path)),
    }
}
