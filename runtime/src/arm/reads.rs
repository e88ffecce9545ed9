//! The fields that leave a nested deployment, because the outer template reads them.
//!
//! Azure keeps a deployment's outputs in its history, for anyone who may read the resource group.
//! A secure output is not kept, but `reference` cannot read one either. So the output is a plain
//! one, and holds as little as it can.

use std::collections::BTreeMap;

use super::handles::Deployed;
use super::syntax::{call, text};
use super::template::holds_secret;
use crate::azure::Access;
use crate::tree::{Cause, Field, Kind, Presence, Term};

/// The parts of one value that are read.
#[derive(Default)]
pub(super) struct Reads {
    /// Whether the value is read as a whole, which makes `fields` unnecessary.
    is_whole: bool,
    /// Whether every deployment reads it, or a part of it.
    is_certain: bool,
    fields: BTreeMap<String, Reads>,
}

impl Reads {
    pub fn note(&mut self, steps: &[Access], is_certain: bool) {
        let mut part = self;
        for key in leaving(steps).iter().filter_map(Access::key) {
            part = part.fields.entry(key.to_owned()).or_default();
            part.is_certain |= is_certain;
        }
        part.is_whole = true;
    }

    /// The parts of `value` that are read, each in its place, such as
    /// `{"properties": {"clientId": value.properties.clientId}}`.
    pub fn pick(&self, value: &Term) -> Term {
        if self.is_whole {
            return value.clone();
        }
        let field = |(key, part): (&String, &Reads)| {
            // The inner template is evaluated even where the outer one guards the read with a
            // condition. A field that Azure's answer lacks must not fail the deployment then.
            let inner = match part.is_certain {
                true => value.clone().attribute(key.clone()),
                false => call("tryGet", [value.clone(), text(key)]),
            };
            (key.clone().into(), part.pick(&inner))
        };
        Term::Object(self.fields.iter().map(field).collect())
    }
}

/// The steps to the value that has to leave the deployment. They end at a list, and at a key that
/// only the outer template can work out.
fn leaving(steps: &[Access]) -> &[Access] {
    &steps[..steps.iter().map_while(Access::key).count()]
}

/// The problem with reading `steps` from a resource in a nested deployment, if that would put a
/// secret in the deployment's history.
///
/// `is_marked_secret` says that the expression is marked as a secret. That proves little, because it
/// is also marked when it is only given to a secret field, so it counts only where the schema is silent.
pub(super) fn exposure(
    resource: &Deployed,
    steps: &[Access],
    is_marked_secret: bool,
) -> Option<(Cause, &'static str)> {
    let found = in_schema(resource.kind, steps);
    if matches!(found, InSchema::Secret) {
        return Some((
            Cause::ExposedSecret,
            "this secret would leave a nested deployment as a plain output, which Azure keeps in \
             the deployment's history; put both in a template for that resource group",
        ));
    }
    let steps = leaving(steps);
    let given = steps.iter().try_fold(&resource.given, |term, step| {
        match term.unmarked() {
            // Any part of an expression may be the secret in it.
            Term::Op(_) => Some(term),
            _ => step.pick(term),
        }
    });
    let may_expose = given.is_some_and(holds_secret)
        || (is_marked_secret && matches!(found, InSchema::Unknown))
        || matches!(in_schema(resource.kind, steps),
            InSchema::Plain(kind) if makes_secret(kind, &mut Vec::new()));
    may_expose.then_some((
        Cause::SecretInHistory,
        "this leaves a nested deployment as a plain output, which Azure keeps in the deployment's \
         history, and it may hold a secret; read only the fields that you need",
    ))
}

enum InSchema {
    Secret,
    Plain(Kind),
    /// Inside a union or an untyped value, or a field that the schema lacks.
    Unknown,
}

fn in_schema(mut kind: Kind, steps: &[Access]) -> InSchema {
    for step in steps {
        kind = match (kind, step.key()) {
            (Kind::List(item) | Kind::Set(item) | Kind::Map(item), _) => *item,
            (Kind::Struct(fields), Some(name)) => match Field::find(fields(), name) {
                Some(field) if field.sensitive => return InSchema::Secret,
                Some(field) => field.kind,
                None => return InSchema::Unknown,
            },
            _ => return InSchema::Unknown,
        };
    }
    InSchema::Plain(kind)
}

/// Whether Azure itself fills in a secret somewhere in a value of this type. `seen` has the tables
/// that were searched, since a type can contain itself.
fn makes_secret(kind: Kind, seen: &mut Vec<*const Field>) -> bool {
    let Some(fields) = (kind.struct_fields()).filter(|it| !seen.contains(&it.as_ptr())) else {
        return false;
    };
    seen.push(fields.as_ptr());
    fields.iter().any(|field| {
        (field.sensitive && field.presence == Presence::Output) || makes_secret(field.kind, seen)
    })
}
