//! The pods that others are placed near to, or apart from.

use ironform::{Empty, IntoValue, Map, Value};
use ironform_k8s::core::v1::PodAffinityTerm;
use ironform_k8s::meta::v1::LabelSelector;

use crate::link::Notes;
use crate::values::is_absent;

/// Other pods, for a workload's `require_near` and the like. A reference to a workload converts
/// into one.
///
/// ```
/// use ironform_constructs::*;
///
/// let cache = Deployment::new("cache", Container::new("cache", "memcached:1.6"));
/// let web = Deployment::new("web", Container::new("web", "example.com/web:1.4"))
///     .prefer_near(80, &cache, topology::HOST)
///     .require_apart(PodSet::labeled([("load", "heavy")]).in_any_namespace(), topology::HOST);
/// ```
#[derive(Clone, Debug)]
#[must_use = "give it to a workload"]
pub struct PodSet {
    term: PodAffinityTerm,
    notes: Notes,
}

impl PodSet {
    /// The pods that have all these labels, in the namespace of the workload that is given this.
    pub fn labeled(labels: impl IntoValue<Map<String>>) -> Self {
        let pods = LabelSelector::builder().match_labels(labels).build();
        Self::selecting(Value::default(), pods, Notes::default())
    }

    /// Looks in this namespace instead. A further call adds another.
    pub fn in_namespace(mut self, name: impl IntoValue<String>) -> Self {
        self.term.namespaces.push(name);
        self
    }

    /// Looks in every namespace.
    pub fn in_any_namespace(mut self) -> Self {
        self.term.namespaces.unset();
        self.term.namespace_selector.set(Empty);
        self
    }

    pub(crate) fn selecting(namespace: Value<String>, pods: LabelSelector, notes: Notes) -> Self {
        let term = PodAffinityTerm::builder()
            .topology_key("")
            .label_selector(pods);
        let namespaces = (!is_absent(&namespace)).then_some([namespace]);
        let term = term.namespaces(namespaces).build();
        Self { term, notes }
    }

    /// The term for these pods within `topology`. Its links go to `notes`.
    pub(crate) fn within(
        mut self,
        topology: impl IntoValue<String>,
        notes: &mut Notes,
    ) -> PodAffinityTerm {
        notes.absorb(self.notes);
        self.term.topology_key.set(topology);
        self.term
    }
}
