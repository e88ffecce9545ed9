//! Compares what is inside paired structs, enums and unions.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet, VecDeque};

use super::change::{Breaks, Change, Class, Finding, Location};
use super::types::{Types, describe, describe_composite};
use super::{fields, lineage};
use crate::model::{Composite, Docs, Enum, Object, Presence, Type, Union};
use crate::passes::name::{Member, NamedModel, NamedType, leaves, spell, variant_names};

/// A change to an anonymous type that many resources have is reported once. Two changes are the same
/// if these are: the names of the old type's members, the member that changed, and the finding.
type SharedChangeKey = (Vec<String>, String, Finding);

pub(super) struct Comparison<'a, 'm> {
    pub old: &'a NamedModel<'m>,
    pub new: &'a NamedModel<'m>,
    pub successors: HashMap<&'m str, &'m str>,
    /// A queue rather than recursion, since named types can chain to any depth.
    pending: VecDeque<Pair<'m>>,
    /// The schema paths of the pairs that involve a named type, which may contain itself.
    seen: HashSet<(String, String)>,
    changes: Vec<Change>,
    shared: HashMap<SharedChangeKey, usize>,
    descriptions: HashSet<(&'m str, &'m str, &'m str)>,
}

struct Pair<'m> {
    old: NamedType<'m>,
    new: NamedType<'m>,
}

/// A field or a variant, in the old schema or in the new one.
struct Part<'a, 'm> {
    wire: &'m str,
    ty: &'m Type,
    member: &'a Member<'m>,
}

impl<'a, 'm> Comparison<'a, 'm> {
    pub fn new(old: &'a NamedModel<'m>, new: &'a NamedModel<'m>) -> Self {
        Self {
            old,
            new,
            successors: lineage::successors(old, new),
            pending: VecDeque::new(),
            seen: HashSet::new(),
            changes: Vec::new(),
            shared: HashMap::new(),
            descriptions: HashSet::new(),
        }
    }

    /// The changes, and how many descriptions changed.
    pub fn finish(self) -> (Vec<Change>, usize) {
        (self.changes, self.descriptions.len())
    }

    pub fn push(&mut self, change: Change) {
        self.changes.push(change);
    }

    fn description(&mut self, name: &'m str, old: &'m str, new: &'m str) {
        if old != new {
            self.descriptions.insert((name, old, new));
        }
    }

    /// Counts a changed description, and returns the other changes, which break nothing.
    pub fn docs(&mut self, name: &'m str, old: &'m Docs, new: &'m Docs) -> Vec<(Class, String)> {
        self.description(name, &old.description, &new.description);
        let mut found = Vec::new();
        match (&old.deprecated, &new.deprecated) {
            (None, Some(reason)) => found.push((Class::Deprecated, reason.clone())),
            (Some(_), None) => found.push((Class::NoLongerDeprecated, String::new())),
            (Some(old), Some(new)) => self.description(name, old, new),
            (None, None) => {}
        }
        if old.default != new.default {
            let [old, new] = [old, new].map(|docs| docs.default.as_deref().unwrap_or("none"));
            found.push((Class::DefaultChanged, format!("{old} → {new}")));
        }
        found
    }

    pub fn definitions(&mut self, old: &str, new: &str) {
        self.enqueue(self.old.node(old), self.new.node(new));
        while let Some(pair) = self.pending.pop_front() {
            match (pair.old.composite, pair.new.composite) {
                (Composite::Object(old), Composite::Object(new)) => self.objects(&pair, old, new),
                (Composite::Enum(old), Composite::Enum(new)) => self.enums(&pair, old, new),
                (Composite::Union(old), Composite::Union(new)) => self.unions(&pair, old, new),
                (old, new) => {
                    let detail = [old, new].map(describe_composite).join(" → ");
                    self.report(&pair, None, (Class::Retyped, detail, Breaks::BOTH));
                }
            }
        }
    }

    fn enqueue(&mut self, old: Option<NamedType<'m>>, new: Option<NamedType<'m>>) {
        let (Some(old), Some(new)) = (old, new) else {
            return;
        };
        let is_worth_a_look = if old.is_anonymous && new.is_anonymous {
            old.composite != new.composite
        } else {
            (self.seen).insert((old.schema_path.clone(), new.schema_path.clone()))
        };
        if is_worth_a_look {
            self.pending.push_back(Pair { old, new });
        }
    }

    /// `member` is a wire name and a Rust name; `None` means the type itself.
    fn report(&mut self, pair: &Pair<'m>, member: Option<(&str, &str)>, finding: Finding) {
        use Class::{EnumValueRemoved, FieldRemoved, Renamed, VariantRemoved};
        let (class, detail, breaks) = finding.clone();
        let is_gone = matches!(
            class,
            FieldRemoved | EnumValueRemoved | VariantRemoved | Renamed
        );
        let (schema, node) = match is_gone {
            true => (self.old, &pair.old),
            false => (self.new, &pair.new),
        };
        let mut at = Location {
            schema_path: node.schema_path.clone(),
            rust_path: node.rust_path.clone(),
        };
        if let Some((wire, name)) = member {
            at.rust_path += &format!("::{}", spell(name));
            if !matches!(node.composite, Composite::Enum(_)) {
                at.schema_path += &format!(".{wire}");
            }
        }

        let mut index = self.changes.len();
        if node.is_anonymous {
            let wire = member.map_or("", |(wire, _)| wire).to_owned();
            match self
                .shared
                .entry((member_names(pair.old.composite), wire, finding))
            {
                Entry::Occupied(first) => index = *first.get(),
                Entry::Vacant(entry) => drop(entry.insert(index)),
            }
        }
        match self.changes.get_mut(index) {
            Some(first) if first.at.schema_path == at.schema_path => return,
            Some(first) => first.also_at.push(at),
            None => self.changes.push(Change::new(class, at, detail, breaks)),
        }
        let used_by = &mut self.changes[index].used_by;
        used_by.extend(schema.users(node.definition).into_iter().map(str::to_owned));
        used_by.sort();
        used_by.dedup();
    }

    fn objects(&mut self, pair: &Pair<'m>, old: &'m Object, new: &'m Object) {
        let context = fields::Context {
            types: self.types(),
            is_input: pair.old.is_input && pair.new.is_input,
            has_builder: pair.old.has_builder && pair.new.has_builder,
        };
        let mut before: HashMap<&str, _> = (old.fields.iter().zip(&pair.old.members.list))
            .map(|(field, member)| (field.name.as_str(), (field, member)))
            .collect();
        for (field, member) in new.fields.iter().zip(&pair.new.members.list) {
            let (wire, named) = (field.name.as_str(), Some((&*field.name, &*member.name)));
            let Some((old_field, old_member)) = before.remove(wire) else {
                self.report(pair, named, context.added(field));
                continue;
            };
            // It mirrors the API version, which is reported for the resource.
            if wire == "apiVersion" && matches!(field.presence, Presence::Constant(_)) {
                continue;
            }
            for finding in context.changed(old_field, field) {
                self.report(pair, named, finding);
            }
            for (class, detail) in self.docs(wire, &old_field.docs, &field.docs) {
                self.report(pair, named, (class, detail, Breaks::NOTHING));
            }
            let part = |ty, member| Part { wire, ty, member };
            self.parts(
                pair,
                part(&old_field.ty, old_member),
                part(&field.ty, member),
            );
        }
        for (wire, (_, member)) in before {
            let finding = (Class::FieldRemoved, String::new(), Breaks::BOTH);
            self.report(pair, Some((wire, &member.name)), finding);
        }
        if let Some(finding) = context.choices(&old.choices, &new.choices) {
            self.report(pair, None, finding);
        }
        self.other_keys(pair, old, new);
    }

    fn other_keys(&mut self, pair: &Pair<'m>, old: &'m Object, new: &'m Object) {
        let wire = "*";
        let [old, new] = [(old, &pair.old), (new, &pair.new)].map(|(object, node)| {
            let (ty, member) = object.additional.as_ref().zip(node.members.list.last())?;
            Some(Part { wire, ty, member })
        });
        let (member, class, breaks) = match (old, new) {
            (Some(old), Some(new)) => return self.typed_parts(pair, old, new),
            (Some(old), None) => (old.member, Class::FieldRemoved, Breaks::BOTH),
            (None, Some(new)) => (new.member, Class::FieldAdded, Breaks::NOTHING),
            (None, None) => return,
        };
        let finding = (class, "any other key".to_owned(), breaks);
        self.report(pair, Some((wire, &member.name)), finding);
    }

    fn enums(&mut self, pair: &Pair<'m>, old: &'m Enum, new: &'m Enum) {
        let is_input = pair.old.is_input && pair.new.is_input;
        let mut before: HashMap<&str, _> = (old.values.iter().zip(variant_names(old)))
            .map(|(value, name)| (value.value.as_str(), (value, name)))
            .collect();
        for (value, name) in new.values.iter().zip(variant_names(new)) {
            let wire = value.value.as_str();
            match before.remove(wire) {
                Some((old_value, old_name)) => {
                    self.description(wire, &old_value.description, &value.description);
                    self.renaming(pair, wire, &old_name, &name);
                }
                None => {
                    let finding = (Class::EnumValueAdded, format!("{wire:?}"), Breaks::NOTHING);
                    self.report(pair, Some((wire, &name)), finding);
                }
            }
        }
        for (value, name) in old.values.iter().zip(variant_names(old)) {
            let wire = value.value.as_str();
            if before.contains_key(wire) {
                let breaks = Breaks::new(is_input && !new.open, true);
                let finding = (Class::EnumValueRemoved, format!("{wire:?}"), breaks);
                self.report(pair, Some((wire, &name)), finding);
            }
        }
        let (class, breaks) = match (old.open, new.open) {
            (true, false) => (Class::EnumClosed, Breaks::new(is_input, true)),
            (false, true) => (Class::EnumOpened, Breaks::NOTHING),
            _ => return,
        };
        self.report(pair, None, (class, String::new(), breaks));
    }

    fn unions(&mut self, pair: &Pair<'m>, old: &'m Union, new: &'m Union) {
        let mut before: HashMap<&str, _> = (old.variants.iter().zip(&pair.old.members.list))
            .map(|(variant, member)| (variant.label.as_str(), (variant, member)))
            .collect();
        for (variant, member) in new.variants.iter().zip(&pair.new.members.list) {
            let wire = variant.label.as_str();
            let Some((old_variant, old_member)) = before.remove(wire) else {
                let finding = (Class::VariantAdded, String::new(), Breaks::NOTHING);
                self.report(pair, Some((wire, &member.name)), finding);
                continue;
            };
            self.description(wire, &old_variant.description, &variant.description);
            let part = |ty, member| Part { wire, ty, member };
            self.typed_parts(
                pair,
                part(&old_variant.ty, old_member),
                part(&variant.ty, member),
            );
        }
        for (wire, (_, member)) in before {
            let breaks = Breaks::new(pair.old.is_input && pair.new.is_input, true);
            let finding = (Class::VariantRemoved, String::new(), breaks);
            self.report(pair, Some((wire, &member.name)), finding);
        }
    }

    /// Compares two variants, or the other keys of two structs, which unlike fields have only a type.
    fn typed_parts(&mut self, pair: &Pair<'m>, old: Part<'_, 'm>, new: Part<'_, 'm>) {
        if !self.types().same_outline(old.ty, new.ty) {
            let breaks = Breaks::new(!self.types().widens(old.ty, new.ty), true);
            let finding = (
                Class::Retyped,
                [old.ty, new.ty].map(describe).join(" → "),
                breaks,
            );
            self.report(pair, Some((new.wire, &new.member.name)), finding);
        }
        self.parts(pair, old, new);
    }

    /// Compares the Rust names of two parts, and goes on to the generated types in them.
    fn parts(&mut self, pair: &Pair<'m>, old: Part<'_, 'm>, new: Part<'_, 'm>) {
        self.renaming(pair, old.wire, &old.member.name, &new.member.name);
        let old_nodes = nodes(self.old, &pair.old, &old);
        let new_nodes = nodes(self.new, &pair.new, &new);
        for (before, after) in old_nodes.into_iter().zip(new_nodes) {
            let (Some(before), Some(after)) = (before, after) else {
                continue;
            };
            let is_named = !before.is_anonymous && !after.is_anonymous;
            if describe_composite(before.composite) != describe_composite(after.composite)
                || is_named && self.successors.get(before.definition) == Some(&after.definition)
            {
                continue;
            }
            if before.is_anonymous && after.is_anonymous {
                let [a, b] = [&before, &after].map(|node| node.rust_path.rsplit("::").next());
                if a != b && old.member.name == new.member.name {
                    let detail = format!("its type is now {}", after.rust_path);
                    let finding = (Class::Renamed, detail, Breaks::RUST);
                    self.report(pair, Some((old.wire, &old.member.name)), finding);
                }
            } else if self.types().same_outline(old.ty, new.ty) {
                let detail = format!("{} → {}", before.rust_path, after.rust_path);
                let finding = (Class::Retyped, detail, Breaks::RUST);
                self.report(pair, Some((new.wire, &new.member.name)), finding);
            }
            self.enqueue(Some(before), Some(after));
        }
    }

    /// Reports a member whose Rust name changed, as that of `peer_ids` does when `peerIds` is added.
    fn renaming(&mut self, pair: &Pair<'m>, wire: &str, old: &str, new: &str) {
        if old != new {
            let finding = (Class::Renamed, format!("now {}", spell(new)), Breaks::RUST);
            self.report(pair, Some((wire, old)), finding);
        }
    }

    fn types(&self) -> Types<'a, 'm> {
        Types {
            old: self.old,
            new: self.new,
        }
    }
}

/// The generated type, if any, at each leaf of a part's type.
fn nodes<'m>(
    schema: &NamedModel<'m>,
    owner: &NamedType<'m>,
    part: &Part<'_, 'm>,
) -> Vec<Option<NamedType<'m>>> {
    let mut nested = part.member.nested.iter();
    let node = |leaf: &Type| match leaf {
        Type::Inline(_) => Some(owner.child(part.wire, nested.next()?)),
        Type::Named(id) => schema.node(id),
        _ => None,
    };
    leaves(part.ty).into_iter().map(node).collect()
}

fn member_names(composite: &Composite) -> Vec<String> {
    match composite {
        Composite::Object(object) => object.fields.iter().map(|it| it.name.clone()).collect(),
        Composite::Enum(choice) => choice.values.iter().map(|it| it.value.clone()).collect(),
        Composite::Union(union) => union.variants.iter().map(|it| it.label.clone()).collect(),
    }
}
