//! Finds the field on which each rule is stated.
//!
//! Rules hang on a definition's paths, but the anonymous types along those paths are shared. So a
//! rule is stated on the innermost field for which it holds in every use of that field's type. At
//! the latest that is a field of the definition itself, which has only one use.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::name::Members;
use super::share::SharedTypes;
use crate::model::{
    AzureResource, Composite, Definition, Presence, Rule, Test, Type, first_step, steps,
};

/// A type that has a file of its own.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Owner<'m> {
    Definition(&'m str),
    /// By the name of its file.
    Shared(String),
}

/// A definition, with the names inside it and the resource type of its variants, if they are such.
pub(crate) struct Root<'a, 'm> {
    pub id: &'m str,
    pub definition: &'m Definition,
    pub members: &'a Members<'m>,
    pub variant_resource: Option<&'m AzureResource>,
}

/// A rule, as seen from the type that states it.
#[derive(Clone, Copy)]
pub(crate) struct Statement<'m> {
    pub rule: &'m Rule,
    /// The end of the rule's `at`, which leads on from that type.
    pub at: &'m str,
}

/// What there is to say about one type.
#[derive(Default)]
pub(crate) struct TypeRules<'m> {
    /// The rules that are about no one field.
    pub whole: Vec<Statement<'m>>,
    /// In the order of the type's fields or variants.
    pub members: Vec<FieldRules<'m>>,
}

#[derive(Clone, Default)]
pub(crate) struct FieldRules<'m> {
    pub statements: Vec<Statement<'m>>,
    /// Some uses of the type have further rules for it, which a field on the way there states.
    pub varies: bool,
    /// The strings that a `one_of` allows for it, in any use of the type.
    pub allowed: BTreeSet<&'m str>,
}

pub(crate) fn place<'m>(
    roots: &[Root<'_, 'm>],
    shared_types: &SharedTypes<'m>,
) -> HashMap<Owner<'m>, TypeRules<'m>> {
    if roots.iter().all(|root| root.definition.rules.is_empty()) {
        return HashMap::new();
    }
    let mut graph = Graph::default();
    let mut kinds = HashMap::new();
    let mut starts = Vec::new();
    for root in roots {
        let Ok(composite) = &root.definition.body else {
            continue;
        };
        let owner = Owner::Definition(root.id);
        let (members, resource) = (root.members, root.variant_resource);
        let node = graph.add(owner, composite, members, resource, shared_types);
        graph.nodes[node].uses = 1;
        let mut seen = HashSet::new();
        for rule in (root.definition.rules.iter()).filter(|rule| rule.test.is_demand()) {
            let at = String::new();
            let next = kinds.len();
            let kind = *(kinds.entry(Rule { at, ..rule.clone() }.to_line())).or_insert(next);
            if seen.insert((&rule.at, kind)) {
                let at = &rule.at;
                starts.push((Sighting { node, at, kind }, rule));
            }
        }
    }
    graph.count_uses();

    let mut placer = Placer {
        nodes: &graph.nodes,
        sightings: HashMap::new(),
        is_placed: HashMap::new(),
        rules: (graph.nodes.iter())
            .map(|node| TypeRules {
                whole: Vec::new(),
                members: vec![FieldRules::default(); node.children.len()],
            })
            .collect(),
    };
    for &(start, rule) in &starts {
        placer.count(start, rule);
    }
    for &(start, rule) in &starts {
        if !placer.place(start, rule) {
            let at = start.at;
            placer.rules[start.node].whole.push(Statement { rule, at });
        }
    }
    let rules = placer.rules;
    (graph.nodes.into_iter().map(|node| node.owner))
        .zip(rules)
        .collect()
}

/// Which types hold which. A type comes after all those that it holds.
#[derive(Default)]
struct Graph<'m> {
    nodes: Vec<Node<'m>>,
    shared: HashMap<String, usize>,
}

struct Node<'m> {
    owner: Owner<'m>,
    composite: &'m Composite,
    /// For each member, the shared types in it. A field that cannot be set has none.
    children: Vec<Vec<usize>>,
    /// How many paths lead to it from all the definitions.
    uses: usize,
}

impl<'m> Graph<'m> {
    fn add(
        &mut self,
        owner: Owner<'m>,
        composite: &'m Composite,
        members: &Members<'m>,
        resource: Option<&AzureResource>,
        shared_types: &SharedTypes<'m>,
    ) -> usize {
        let children = (members.list.iter())
            .map(|member| {
                (member.nested.iter().filter(|nested| !nested.is_output))
                    .filter_map(|nested| shared_types.file(nested, resource))
                    .map(|file| self.add_shared(file, shared_types))
                    .collect()
            })
            .collect();
        self.nodes.push(Node {
            owner,
            composite,
            children,
            uses: 0,
        });
        self.nodes.len() - 1
    }

    fn add_shared(&mut self, file: String, shared_types: &SharedTypes<'m>) -> usize {
        if let Some(&node) = self.shared.get(&file) {
            return node;
        }
        let (owner, shared) = (Owner::Shared(file.clone()), &shared_types.files[&file]);
        let node = self.add(owner, shared.composite, &shared.members, None, shared_types);
        self.shared.insert(file, node);
        node
    }

    fn count_uses(&mut self) {
        for index in (0..self.nodes.len()).rev() {
            let (held, rest) = self.nodes.split_at_mut(index);
            for &child in rest[0].children.iter().flatten() {
                held[child].uses = held[child].uses.saturating_add(rest[0].uses);
            }
        }
    }
}

/// A rule on its way through one type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Sighting<'m> {
    node: usize,
    /// What is left of the rule's `at`.
    at: &'m str,
    /// Rules that differ only in their `at` have the same number.
    kind: usize,
}

/// A member that a rule is about, or that it passes through.
struct Lead<'m> {
    member: usize,
    /// Where it goes on, if that is in a shared type.
    onward: Option<Sighting<'m>>,
    /// The rule is about strings that the member's setter takes.
    is_about_strings: bool,
}

struct Placer<'a, 'm> {
    nodes: &'a [Node<'m>],
    /// How many uses of the type have the rule.
    sightings: HashMap<Sighting<'m>, usize>,
    is_placed: HashMap<Sighting<'m>, bool>,
    rules: Vec<TypeRules<'m>>,
}

impl<'m> Placer<'_, 'm> {
    fn count(&mut self, sighting: Sighting<'m>, rule: &'m Rule) {
        *self.sightings.entry(sighting).or_default() += 1;
        for lead in self.leads(sighting, rule).unwrap_or_default() {
            if let (Test::OneOf(values), true) = (&rule.test, lead.is_about_strings) {
                let field = &mut self.rules[sighting.node].members[lead.member];
                (field.allowed).extend(values.iter().filter_map(|value| value.as_str()));
            }
            if let Some(onward) = lead.onward {
                self.count(onward, rule);
            }
        }
    }

    /// States the rule in this type or below it. Returns false if the type's holder has to.
    fn place(&mut self, sighting: Sighting<'m>, rule: &'m Rule) -> bool {
        if let Some(&is_placed) = self.is_placed.get(&sighting) {
            return is_placed;
        }
        let node = &self.nodes[sighting.node];
        let has_fields = matches!(node.composite, Composite::Object(_));
        let leads = self.leads(sighting, rule);
        let holds_always = self.sightings.get(&sighting) == Some(&node.uses);
        let mut is_placed = holds_always && leads.is_some();
        for lead in leads.unwrap_or_default() {
            if (lead.onward).is_some_and(|onward| self.place(onward, rule)) {
                continue;
            }
            let field = &mut self.rules[sighting.node].members[lead.member];
            if holds_always && has_fields {
                let at = sighting.at;
                field.statements.push(Statement { rule, at });
            } else {
                field.varies |= lead.onward.is_none();
                is_placed = false;
            }
        }
        self.is_placed.insert(sighting, is_placed);
        is_placed
    }

    /// `None` if the rule is about the type as a whole. There are none if it is about a field that
    /// cannot be set, or that a patch has removed.
    fn leads(&self, sighting: Sighting<'m>, rule: &Rule) -> Option<Vec<Lead<'m>>> {
        let node = &self.nodes[sighting.node];
        let lead = |member: usize, ty: &Type, at: &'m str| {
            let (ty, at) = inside_collections(ty, at);
            let goes_on = !at.is_empty() || rule.test.fields().is_some();
            let child = (node.children[member].first())
                .filter(|_| goes_on && matches!(ty, Type::Inline(_)));
            let is_text = matches!(
                (ty, rule.keys),
                (Type::String, false) | (Type::Map(_), true)
            );
            Lead {
                member,
                onward: child.map(|&node| Sighting {
                    node,
                    at,
                    ..sighting
                }),
                is_about_strings: at.is_empty() && is_text,
            }
        };
        let object = match node.composite {
            Composite::Enum(_) => return None,
            Composite::Object(object) => object,
            Composite::Union(union) => {
                let leads: Vec<_> = (union.variants.iter().enumerate())
                    .map(|(member, variant)| lead(member, &variant.ty, sighting.at))
                    .filter(|lead| lead.onward.is_some())
                    .collect();
                return (!leads.is_empty()).then_some(leads);
            }
        };
        let settable = (object.fields.iter().enumerate())
            .filter(|(_, field)| field.presence != Presence::Output);
        match first_step(sighting.at) {
            Some((None, _)) => None,
            Some((Some(name), rest)) => Some(
                (settable.filter(|(_, field)| field.name == name))
                    .map(|(member, field)| lead(member, &field.ty, rest))
                    .collect(),
            ),
            None => {
                let pointers = rule.test.fields()?;
                let named: Vec<_> = (rule.when.as_ref().map_or(pointers, std::slice::from_ref))
                    .iter()
                    .filter_map(|pointer| steps(pointer).next()?)
                    .collect();
                let leads = settable.filter(|(_, field)| named.contains(&field.name));
                let last = |(member, _)| Lead {
                    member,
                    onward: None,
                    is_about_strings: false,
                };
                Some(leads.map(last).collect())
            }
        }
    }
}

/// Follows each `*` at the start of `at` into the items of `ty`.
fn inside_collections<'t, 'm>(ty: &'t Type, at: &'m str) -> (&'t Type, &'m str) {
    match (ty, first_step(at)) {
        (Type::List(item) | Type::Set(item) | Type::Map(item), Some((None, rest))) => {
            inside_collections(item, rest)
        }
        _ => (ty, at),
    }
}
