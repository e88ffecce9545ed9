//! Whether a field's name asks for another kind of resource than the one that it is given.
//!
//! That the two names differ proves nothing: an address is a fine `nat_ips`. So a warning needs a
//! sign that the field's word is the name of another kind, and has none if the names share a word.

use std::collections::BTreeMap;

use super::targets::Target;
use super::{resource, words};
use crate::tree::{Field, Kind, Presence};

/// A field that is given a reference.
pub(super) struct Site<'a> {
    /// The type of the resource, or `None` for a module.
    pub holder: Option<&'a str>,
    /// The name of the nested block that it is in.
    pub block: Option<&'a str>,
    pub name: &'a str,
    pub siblings: &'static [Field],
    pub is_set: &'a dyn Fn(&str) -> bool,
}

impl Site<'_> {
    /// What is wrong with giving it `target`, and the remedy. `types` are those of the stack.
    pub fn objection(&self, target: Target<'_>, types: &BTreeMap<&str, &str>) -> Option<String> {
        let (parts, given_type) = resource(target.entry)?;
        let (given, holder) = (words::of_type(given_type), self.holder.map(words::of_type));
        let wanted = self.wanted()?;
        // One provider's fields take all sorts of things from another's, such as a random name.
        if holder
            .as_ref()
            .is_some_and(|holder| holder[..1] != given[..1])
        {
            return None;
        }
        let Target { entry, attribute } = target;
        let address = &entry.address;
        let objection = |remedy: String| {
            Some(format!(
                "this is given the `{attribute}` of `{address}`, which is not the kind of resource \
                 that the field's name asks for; {remedy}"
            ))
        };
        let better_field = self.field_for(&given, &wanted);
        let move_to = |field: &Field| format!("give it as `{}` instead", field.name);
        if shares_a_word(&wanted, &given[1..]) {
            // A `gateway_id` takes any gateway, but for one that has a field of its own.
            let is_narrower = |field: &&Field| {
                let words = words::of_field(field.name);
                words.len() > wanted.len() && words.ends_with(&wanted) && attribute != "name"
            };
            return objection(move_to(better_field.filter(is_narrower)?));
        }
        // A thing's own name, such as the `bucket` of a bucket, may be taken from anything.
        if self.block.is_none() && holder.as_ref().is_some_and(|it| it.ends_with(&wanted)) {
            return None;
        }

        let own_field = (Field::settable(parts.fields()).iter())
            .find(|it| matches!(it.kind, Kind::String) && words::of_field(it.name) == wanted);
        let belongs_to_one = own_field.is_some_and(|it| matches!(it.presence, Presence::Required));
        let rival = types
            .iter()
            .find(|(ty, _)| is_rival(&words::of_type(ty), &wanted, &given, holder.as_deref()));
        let has_fields = own_field.is_some() || better_field.is_some();
        // Things of different kinds are often given one name, so a name needs more signs than an ID.
        let is_wrong = match attribute {
            "name" => belongs_to_one || (rival.is_some() && has_fields),
            _ => rival.is_some() || has_fields,
        };
        if !is_wrong {
            return None;
        }
        let remedies = [
            rival.map(|(_, address)| format!("refer to one such as `{address}`")),
            (own_field.filter(|_| rival.is_none())).map(|it| format!("use its `{}`", it.name)),
            better_field.map(move_to),
        ];
        objection(
            remedies
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(", or "),
        )
    }

    /// The words for what the field takes, if it has any. A `url` or an `id` has its block's.
    fn wanted(&self) -> Option<Vec<&str>> {
        let mut wanted = words::of_field(self.name);
        if wanted.is_empty() {
            // A block's `name` is mostly its own, and no reference.
            wanted = words::of_field(self.block.filter(|_| self.name != "name")?);
        }
        (!words::is_role(wanted.last()?)).then_some(wanted)
    }

    /// The unset field beside this one that is named after the given type.
    fn field_for(&self, given: &[&str], wanted: &[&str]) -> Option<&'static Field> {
        let fits = |field: &&Field| {
            let words = words::of_field(field.name);
            words != wanted
                && given[1..].ends_with(&words)
                && words.last().is_some_and(|last| !words::is_role(last))
                && field.kind.struct_fields().is_none()
                && !(self.is_set)(field.name)
        };
        // Only a name that has the type's last word in it is worth taking apart.
        let last = *given.last()?;
        let siblings = Field::settable(self.siblings).iter();
        (siblings.filter(|it| it.name.contains(last)).filter(fits)).max_by_key(|it| it.name.len())
    }
}

fn shares_a_word(some: &[&str], others: &[&str]) -> bool {
    (some.iter()).any(|word| others.iter().any(|other| words::are_alike(word, other)))
}

/// Whether `ty` is what the field is named after, and is another sort of thing than what was given.
fn is_rival(ty: &[&str], wanted: &[&str], given: &[&str], holder: Option<&[&str]>) -> bool {
    let common = ty[1..].iter().rev().zip(wanted.iter().rev());
    let before = &ty[..ty.len() - common.take_while(|(a, b)| a == b).count()];
    let is_in_service = |other: &[&str]| other.get(1) == before.get(1);
    match before {
        _ if before.len() == ty.len() || ty[0] != given[0] => false,
        [_provider] => true,
        [_provider, _service] => is_in_service(given) || holder.is_some_and(is_in_service),
        // A `service` may be a backend service, and then a backend bucket will do as well.
        [.., sort] => is_in_service(given) && !given.contains(sort),
        [] => false,
    }
}
