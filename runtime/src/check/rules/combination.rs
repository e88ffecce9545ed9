//! Rules about which fields are set together.

use super::parse::{Pointer, Rule};
use crate::tree::{Field, Syntax, Term};

/// How many of some fields must be set.
#[derive(Clone, Copy)]
pub(super) enum Demand {
    None,
    All,
    ExactlyOne,
    AtLeastOne,
}

/// Whether the field is set, or `None` if only the tool can tell: an expression may be null.
fn is_set(object: &Term, pointer: &[String], fields: &'static [Field]) -> Option<bool> {
    let (name, rest) = pointer.split_first()?;
    let field = || Field::find(fields, name);
    let Term::Object(_) = object.unmarked() else {
        return None;
    };
    match object.get(name).map(Term::unmarked) {
        None | Some(Term::Null) => Some(false),
        Some(Term::Op(_)) => None,
        // No blocks are written for it. What an empty attribute counts as is up to the provider.
        Some(Term::List(items)) if items.is_empty() => field()
            .filter(|field| field.syntax != Syntax::Attribute)
            .map(|_| false),
        Some(Term::List(items))
            if items
                .iter()
                .all(|it| matches!(it.unmarked(), Term::Op(_) | Term::Null)) =>
        {
            None
        }
        Some(_) if rest.is_empty() => Some(true),
        Some(inner) => {
            let fields = field().and_then(|field| field.kind.struct_fields());
            is_set(inner, rest, fields.unwrap_or_default())
        }
    }
}

/// Whether the field that the rule waits for, if any, is certainly set.
pub(super) fn applies(rule: &Rule, object: &Term, fields: &'static [Field]) -> bool {
    (rule.when.as_ref()).is_none_or(|when| is_set(object, when, fields) == Some(true))
}

/// What is wrong with the `members` of an object, if anything certainly is.
pub(super) fn judge(
    rule: &Rule,
    demand: Demand,
    members: &[Pointer],
    object: &Term,
    fields: &'static [Field],
) -> Option<String> {
    let those = |state: Option<bool>| -> Vec<&Pointer> {
        (members.iter())
            .filter(|member| is_set(object, member, fields) == state)
            .collect()
    };
    let (set, unset) = (those(Some(true)), those(Some(false)));
    let all = || names(members.iter());
    let subject = || {
        rule.when
            .as_ref()
            .map_or_else(|| "this".to_owned(), |it| names([it]))
    };
    match demand {
        Demand::None if !set.is_empty() => Some(format!(
            "{} cannot be set together with {}",
            subject(),
            names(set)
        )),
        Demand::All if !unset.is_empty() && rule.when.is_none() => {
            Some(format!("{} must be set", names(unset)))
        }
        Demand::All if !unset.is_empty() => {
            Some(format!("{} needs {} too", subject(), names(unset)))
        }
        Demand::ExactlyOne if set.len() > 1 => Some(format!(
            "set only one of {}, but this has {}",
            all(),
            names(set)
        )),
        Demand::ExactlyOne if unset.len() == members.len() => Some(format!("set one of {}", all())),
        Demand::AtLeastOne if unset.len() == members.len() => {
            Some(format!("set at least one of {}", all()))
        }
        _ => None,
    }
}

fn names<'a>(pointers: impl IntoIterator<Item = &'a Pointer>) -> String {
    let name = |pointer: &Pointer| format!("`{}`", pointer.join("."));
    pointers
        .into_iter()
        .map(name)
        .collect::<Vec<_>>()
        .join(", ")
}
