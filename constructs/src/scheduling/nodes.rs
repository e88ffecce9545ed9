//! Choosing nodes by their labels or their names.

use ironform::{IntoValue, List, Value};
use ironform_k8s::core::v1::node_selector_requirement::Operator;
use ironform_k8s::core::v1::{
    NodeAffinity, NodeSelectorRequirement, NodeSelectorTerm, PreferredSchedulingTerm,
};

use crate::link::{Caller, Notes};
use crate::values::{hides_items, items};

/// Some of a cluster's nodes, for a workload's `require_nodes` and `prefer_nodes`.
///
/// ```
/// use ironform_constructs::*;
///
/// let fast = Nodes::with("disk", ["ssd", "nvme"]).and(Nodes::lacking("example.com/spot"));
/// let db = StatefulSet::new("db", Container::new("db", "example.com/db:16"))
///     .require_nodes(fast.or(Nodes::named("big-1")))
///     .prefer_nodes(50, Nodes::above("example.com/cores", 16));
/// ```
#[derive(Clone, Debug)]
#[must_use = "give it to a workload"]
pub struct Nodes {
    /// A node must fit one of these.
    terms: Vec<NodeSelectorTerm>,
    notes: Notes,
}

impl Nodes {
    /// Those whose label has one of these values.
    #[track_caller]
    pub fn with(key: impl IntoValue<String>, values: impl IntoValue<List<String>>) -> Self {
        Self::listing(Value::new(key), Operator::In, Value::new(values))
    }

    /// Those whose label has none of these values, or that lack it.
    #[track_caller]
    pub fn without(key: impl IntoValue<String>, values: impl IntoValue<List<String>>) -> Self {
        Self::listing(Value::new(key), Operator::NotIn, Value::new(values))
    }

    /// Those that have the label, whatever its value.
    pub fn having(key: impl IntoValue<String>) -> Self {
        Self::by_label(Value::new(key), Operator::Exists, Value::default())
    }

    /// Those that lack the label.
    pub fn lacking(key: impl IntoValue<String>) -> Self {
        Self::by_label(Value::new(key), Operator::DoesNotExist, Value::default())
    }

    /// Those whose label is a whole number above this one.
    pub fn above(key: impl IntoValue<String>, number: impl IntoValue<i64>) -> Self {
        Self::by_label(Value::new(key), Operator::Gt, as_values(Value::new(number)))
    }

    /// Those whose label is a whole number below this one.
    pub fn below(key: impl IntoValue<String>, number: impl IntoValue<i64>) -> Self {
        Self::by_label(Value::new(key), Operator::Lt, as_values(Value::new(number)))
    }

    /// The node of this name. Unlike a pod's `nodeName`, this leaves taints and room to the scheduler.
    pub fn named(name: impl IntoValue<String>) -> Self {
        let name = (NodeSelectorRequirement::builder().key("metadata.name"))
            .operator(Operator::In)
            .values([Value::new(name)]);
        Self::of(NodeSelectorTerm::builder().match_fields([name]).build())
    }

    /// Those that are among both.
    pub fn and(mut self, other: Self) -> Self {
        self.terms = both(&self.terms, &other.terms);
        self.notes.absorb(other.notes);
        self
    }

    /// Those that are among either.
    pub fn or(mut self, other: Self) -> Self {
        self.terms.extend(other.terms);
        self.notes.absorb(other.notes);
        self
    }

    #[track_caller]
    fn listing(key: Value<String>, operator: Operator, values: Value<List<String>>) -> Self {
        let is_empty = values.get().is_some_and(|values| values.is_empty());
        let mut nodes = Self::by_label(key, operator, values);
        if is_empty {
            let message =
                "a choice of nodes needs a value; for any or none, use `having` or `lacking`";
            nodes.notes.report(message.to_owned());
        }
        nodes
    }

    fn by_label(key: Value<String>, operator: Operator, values: Value<List<String>>) -> Self {
        let label = NodeSelectorRequirement::builder()
            .key(key)
            .operator(operator);
        Self::of((NodeSelectorTerm::builder().match_expressions([label.values(values)])).build())
    }

    fn of(term: NodeSelectorTerm) -> Self {
        Self {
            terms: vec![term],
            notes: Notes::default(),
        }
    }

    /// Narrows what `affinity` requires already. Kubernetes would take a further term as a choice.
    pub(crate) fn require_in(mut self, affinity: &mut NodeAffinity, at: Caller) -> Notes {
        let mut is_hidden = false;
        (affinity.required_during_scheduling_ignored_during_execution).edit(|required| {
            let earlier: Vec<_> = items(&required.node_selector_terms).cloned().collect();
            is_hidden = hides_items(&required.node_selector_terms);
            required.node_selector_terms.set(match earlier.is_empty() {
                true => self.terms,
                false => both(&earlier, &self.terms),
            });
        });
        if is_hidden {
            let message =
                "its required nodes are an expression, which `require_nodes` cannot narrow";
            self.notes.mistakes.push((message.to_owned(), at));
        }
        self.notes
    }

    pub(crate) fn prefer_in(self, affinity: &mut NodeAffinity, weight: &Value<i32>) -> Notes {
        for term in self.terms {
            let preferred = PreferredSchedulingTerm::builder()
                .weight(weight)
                .preference(term);
            (affinity.preferred_during_scheduling_ignored_during_execution).push(preferred);
        }
        self.notes
    }
}

/// A term for each pair, with the requirements of both.
fn both(firsts: &[NodeSelectorTerm], seconds: &[NodeSelectorTerm]) -> Vec<NodeSelectorTerm> {
    let joined = |first: &NodeSelectorTerm, second: &NodeSelectorTerm| {
        let mut term = first.clone();
        items(&second.match_expressions).for_each(|it| term.match_expressions.push(it.clone()));
        items(&second.match_fields).for_each(|it| term.match_fields.push(it.clone()));
        term
    };
    (firsts.iter())
        .flat_map(|first| seconds.iter().map(move |second| joined(first, second)))
        .collect()
}

fn as_values(number: Value<i64>) -> Value<List<String>> {
    let text = match (number.get(), number.expr()) {
        (None, Some(number)) => Value::new(ironform::terraform::functions::tostring(number)),
        (number, _) => Value::<String>::new(number.map(i64::to_string)),
    };
    Value::new([text])
}
