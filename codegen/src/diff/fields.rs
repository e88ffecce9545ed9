//! The verdict on each way in which a field can change.

use super::change::{Breaks, Class, Finding};
use super::types::{Types, describe_field, only_lifts_limit};
use crate::model::{Choice, Field, Presence, Syntax};

/// What the verdicts depend on in the struct around the field.
pub(super) struct Context<'a, 'm> {
    pub types: Types<'a, 'm>,
    /// Whether a configuration can hold the struct. If it is only ever read, a stricter rule breaks nothing.
    pub is_input: bool,
    pub has_builder: bool,
}

impl<'m> Context<'_, 'm> {
    /// The verdict on a rule that builders enforce too.
    fn stricter(&self) -> Breaks {
        Breaks::new(self.is_input, self.has_builder)
    }

    pub fn added(&self, field: &Field) -> Finding {
        let (presence, breaks) = match field.presence {
            Presence::Required if self.has_builder => ("required", self.stricter()),
            Presence::Optional if self.has_builder => ("optional", Breaks::NOTHING),
            Presence::Constant(_) => ("constant", Breaks::NOTHING),
            _ => ("read-only", Breaks::NOTHING),
        };
        let detail = format!("{presence} {}", describe_field(field));
        (Class::FieldAdded, detail, breaks)
    }

    pub fn changed(&self, old: &'m Field, new: &'m Field) -> Vec<Finding> {
        let type_change = self.type_change(old, new);
        let limits = type_change
            .is_none()
            .then(|| self.limits(old, new))
            .flatten();
        let presence = self.has_builder.then(|| self.presence(old, new)).flatten();
        let flags = self.flags(old, new).into_iter().flatten();
        ([type_change, limits, presence].into_iter().flatten())
            .chain(flags.map(|(class, breaks)| (class, String::new(), breaks)))
            .collect()
    }

    fn type_change(&self, old: &'m Field, new: &'m Field) -> Option<Finding> {
        let types = &self.types;
        let (class, breaks) = if types.same_outline(&old.ty, &new.ty) {
            // The runtime writes the new syntax by itself.
            (old.syntax != new.syntax).then_some((Class::SyntaxChanged, Breaks::CONFIGURATIONS))?
        } else if types.is_one_to_many(&old.ty, &new.ty) {
            // A struct's setters go on compiling, but a reference now needs an index.
            (
                Class::OneToMany,
                Breaks::new(!only_lifts_limit(old, new), true),
            )
        } else if types.is_many_to_one(&old.ty, &new.ty) {
            (Class::ManyToOne, Breaks::BOTH)
        } else {
            let [was_block, is_block] = [old, new].map(|field| field.syntax != Syntax::Attribute);
            let still_fits = was_block == is_block && types.widens(&old.ty, &new.ty);
            (Class::Retyped, Breaks::new(!still_fits, true))
        };
        Some((class, [old, new].map(describe_field).join(" → "), breaks))
    }

    fn presence(&self, old: &Field, new: &Field) -> Option<Finding> {
        use Presence::{Constant, Optional, Output, Required};
        let rewritten = Breaks::new(self.is_input, false);
        let (class, breaks) = match (&old.presence, &new.presence) {
            (old, new) if old == new => return None,
            (Constant(_), Constant(_)) => (Class::ConstantChanged, rewritten),
            (Constant(_), Required) => (Class::NoLongerConstant, Breaks::RUST),
            (Constant(_), _) => (Class::NoLongerConstant, rewritten),
            (Output, Constant(_)) => (Class::MadeConstant, Breaks::NOTHING),
            (_, Constant(_)) => (Class::MadeConstant, self.stricter()),
            (_, Required) => (Class::MadeRequired, self.stricter()),
            (_, Output) => (Class::MadeReadOnly, self.stricter()),
            (Output, Optional) => (Class::MadeWritable, Breaks::NOTHING),
            (_, Optional) => (Class::MadeOptional, Breaks::NOTHING),
        };
        let values = [old, new]
            .into_iter()
            .filter_map(|field| match &field.presence {
                Constant(value) => Some(format!("{value:?}")),
                _ => None,
            });
        Some((class, values.collect::<Vec<_>>().join(" → "), breaks))
    }

    fn flags(&self, old: &Field, new: &Field) -> [Option<(Class, Breaks)>; 3] {
        let flag = |of: fn(&Field) -> bool, set, cleared| match (of(old), of(new)) {
            (false, true) => Some(set),
            (true, false) => Some(cleared),
            _ => None,
        };
        let is_terraform = self.types.new.model.family.is_terraform();
        let is_required = new.presence == Presence::Required;
        [
            flag(
                |field| field.sensitive,
                // Terraform refuses an output of it, unless that is marked sensitive too.
                (Class::MadeSensitive, Breaks::new(is_terraform, false)),
                (Class::NoLongerSensitive, Breaks::NOTHING),
            ),
            flag(
                |field| field.write_only,
                (Class::MadeWriteOnly, Breaks::BOTH),
                (Class::MadeReadable, Breaks::NOTHING),
            ),
            flag(
                |field| field.nullable,
                (Class::NullAllowed, Breaks::NOTHING),
                (
                    Class::NullRefused,
                    Breaks::new(self.is_input, self.has_builder && is_required),
                ),
            ),
        ]
    }

    fn limits(&self, old: &Field, new: &Field) -> Option<Finding> {
        // A required block has a least count of one, which `presence` reports.
        let implied = u32::from(old.syntax != Syntax::Attribute && old.presence != new.presence);
        let range = |field: &Field| {
            (
                field.min_items.unwrap_or(0),
                field.max_items.unwrap_or(u32::MAX),
            )
        };
        let (before, after) = (range(old), range(new));
        if (before.0.max(implied), before.1) == (after.0.max(implied), after.1) {
            return None;
        }
        let words = |(least, most)| match most {
            u32::MAX => format!("{least} or more"),
            _ => format!("{least} to {most}"),
        };
        let is_narrower = after.0 > before.0 || after.1 < before.1;
        let is_input = self.is_input && new.presence != Presence::Output;
        let detail = format!("{} → {} items", words(before), words(after));
        Some((
            Class::LimitsChanged,
            detail,
            Breaks::new(is_input && is_narrower, false),
        ))
    }

    pub fn choices(&self, old: &[Choice], new: &[Choice]) -> Option<Finding> {
        let is_implied = |rule: &Choice| {
            old.iter().any(|old| {
                let keeps_groups = old.groups.iter().all(|group| rule.groups.contains(group));
                keeps_groups && (old.exclusive || !rule.exclusive)
            })
        };
        let words = |rules: &[Choice]| {
            let rule = |rule: &Choice| {
                let groups: Vec<String> = rule.groups.iter().map(|group| group.join("+")).collect();
                let count = if rule.exclusive { "one" } else { "any" };
                format!("{count} of {}", groups.join(", "))
            };
            match rules {
                [] => "no rule".to_owned(),
                _ => rules.iter().map(rule).collect::<Vec<_>>().join("; "),
            }
        };
        let breaks = Breaks::new(self.is_input && !new.iter().all(is_implied), false);
        let detail = || format!("{} → {}", words(old), words(new));
        (old != new).then(|| (Class::CombinationsChanged, detail(), breaks))
    }
}
