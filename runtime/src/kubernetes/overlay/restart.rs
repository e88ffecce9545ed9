//! An annotation that makes a workload roll out when its configuration changes.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hasher;

use super::set_text;
use crate::kubernetes::entry::{Identity, at};
use crate::tree::Term;

const ANNOTATION: &str = "ironform/config-checksum";

/// The content of each ConfigMap and Secret, by its kind, its namespace and its name.
pub(in crate::kubernetes) struct Configuration(BTreeMap<[String; 3], String>);

impl Configuration {
    pub fn of(objects: &mut dyn Iterator<Item = &Term>) -> Self {
        let entry = |object: &Term| {
            let it = Identity::of(object);
            let content = || {
                let parts =
                    ["data", "binaryData", "stringData"].map(|key| match at(object, &[key]) {
                        Some(Term::Object(entries)) => {
                            entries.iter().map(|(key, it)| (key, it)).collect()
                        }
                        _ => BTreeMap::new(),
                    });
                // Only an expression cannot be printed, and a chart refuses that.
                serde_json::to_string(&parts).unwrap_or_default()
            };
            (it.group.is_empty() && ["ConfigMap", "Secret"].contains(&it.kind)).then(|| {
                (
                    [it.kind, it.namespace, it.name].map(str::to_owned),
                    content(),
                )
            })
        };
        Self(objects.filter_map(entry).collect())
    }

    /// The checksum of what the workload uses, if it can roll out and uses any of this.
    pub fn checksum(&self, workload: &Term) -> Option<String> {
        let it = Identity::of(workload);
        let rolls_out = it.group == "apps" && it.kind != "ReplicaSet";
        let mut used = BTreeSet::new();
        find_uses(
            at(workload, &["spec", "template", "spec"]).filter(|_| rolls_out)?,
            &mut used,
        );
        let keys = used
            .into_iter()
            .map(|(kind, name)| [kind, it.namespace, name].map(str::to_owned));
        let contents: Vec<&str> = keys.filter_map(|key| Some(&**self.0.get(&key)?)).collect();
        // The standard library's newer hashers may change between versions, which would restart
        // every workload. A simpler hash would give a short secret away.
        #[expect(deprecated)]
        let mut hasher = std::hash::SipHasher::new();
        hasher.write(contents.concat().as_bytes());
        (!contents.is_empty()).then(|| format!("{:016x}", hasher.finish()))
    }
}

pub(in crate::kubernetes) fn annotate(workload: &mut Term, checksum: &str) {
    let path = ["spec", "template", "metadata", "annotations", ANNOTATION];
    set_text(workload, &path, checksum);
}

/// The kind and the name of what a pod's variables and volumes come from.
fn find_uses<'a>(term: &'a Term, used: &mut BTreeSet<(&'static str, &'a str)>) {
    match term.unmarked() {
        Term::List(items) => items.iter().for_each(|item| find_uses(item, used)),
        Term::Object(entries) => {
            for (key, value) in entries {
                let name = value.get("name").or(value.get("secretName"));
                match (&**key, name.and_then(Term::as_str)) {
                    ("configMap" | "configMapRef" | "configMapKeyRef", Some(name)) => {
                        used.insert(("ConfigMap", name));
                    }
                    ("secret" | "secretRef" | "secretKeyRef", Some(name)) => {
                        used.insert(("Secret", name));
                    }
                    _ => find_uses(value, used),
                }
            }
        }
        _ => {}
    }
}
