//! `ignore_changes` inside arguments that have no schema: `body`, `manifest` and the like.
//!
//! The program names a field of its value. Which argument holds that field, and as what, is known
//! only once the arguments are laid out, so the paths are corrected here, on the finished block.

use crate::azure::Access;
use crate::terraform::document::{Body, Item, is_identifier};
use crate::tree::terraform::{TerraformOp, keyword};
use crate::tree::{Cause, Op, Term};
use crate::typed::Type;

/// Why a secret cannot be ignored, and what to do instead.
const WRITE_ONLY: &str = "`sensitive_body`, which is write-only, so azapi sends it whenever it \
    changes. To send it only when you say so, set `sensitive_body_version` with `set_attribute`";

/// Points each path of an `azapi_resource`'s `ignore_changes` at the argument that holds its field, and
/// marks those that cannot do what they say.
pub(crate) fn correct(resource: &mut Body) {
    let argument = |name: &str| {
        let mut attributes = resource.attributes();
        Some(attributes.find(|it| it.name == name)?.value.clone())
    };
    if resource.blocks().all(|block| block.kind != "lifecycle") {
        return;
    }
    let arguments = Arguments {
        body: argument("body"),
        secrets: argument("sensitive_body"),
        has_versions: argument("sensitive_body_version").is_some(),
    };
    if let Some(ignored) = ignore_changes(resource) {
        arguments.correct(ignored);
    }
}

/// Respells the keys in the paths that lead into the arguments which `is_untyped` picks.
pub(crate) fn correct_keys(resource: &mut Body, is_untyped: impl Fn(&str) -> bool) {
    let Some(Term::List(mut paths)) = ignore_changes(resource).cloned() else {
        return;
    };
    for path in &mut paths {
        if let Some((argument, steps)) = parse(path).filter(|(it, _)| is_untyped(it)) {
            let given = resource.attributes().find(|it| it.name == argument);
            *path = in_untyped(argument, given.map(|it| &it.value), &steps);
        }
    }
    if let Some(ignored) = ignore_changes(resource) {
        *ignored = Term::List(paths);
    }
}

fn ignore_changes(resource: &mut Body) -> Option<&mut Term> {
    let mut settings = resource.items.iter_mut().flat_map(|item| match item {
        Item::Block(block) if block.kind == "lifecycle" => &mut block.body.items[..],
        _ => &mut [],
    });
    settings.find_map(|setting| match setting {
        Item::Attribute(it) if it.name == "ignore_changes" => Some(&mut it.value),
        _ => None,
    })
}

struct Arguments {
    body: Option<Term>,
    secrets: Option<Term>,
    /// With `sensitive_body_version`, the provider disregards changes to the secrets.
    has_versions: bool,
}

impl Arguments {
    fn correct(&self, ignored: &mut Term) {
        if let Term::List(paths) = ignored {
            for path in paths {
                if let Some(corrected) = self.path(path) {
                    *path = corrected;
                }
            }
        } else if *ignored == keyword("all") {
            *ignored = self.note_secrets(ignored.clone(), &[]);
        }
    }

    /// `None` if the path is right as it is.
    fn path(&self, path: &Term) -> Option<Term> {
        let (argument, mut steps) = parse(path)?;
        let has_identity = |part: &Term| part.get("identity").is_some();
        match argument {
            "body" => {}
            "identity" if self.body.iter().chain(&self.secrets).any(has_identity) => {
                steps.insert(0, Access::Attribute("identity".into()));
            }
            "identity" => return in_identity_block(&steps),
            _ => return None,
        }
        Some(self.note_secrets(in_untyped("body", self.body.as_ref(), &steps), &steps))
    }

    /// Marks `path` if some or all of the field at `steps` is in `sensitive_body`.
    fn note_secrets(&self, path: Term, steps: &[Access]) -> Term {
        let secrets = self.secrets.as_ref().filter(|_| !self.has_versions);
        let secret = secrets.and_then(|secrets| {
            steps
                .iter()
                .try_fold(secrets, |term, step| match term.unmarked() {
                    Term::Object(_) => step.pick(term),
                    // A list or an expression is there with all that is inside it.
                    _ => Some(term),
                })
        });
        let plain = (self.body.as_ref())
            .and_then(|body| steps.iter().try_fold(body, |term, step| step.pick(term)));
        let (cause, part) = match (secret, plain) {
            (None, _) => return path,
            (Some(_), None) if !steps.is_empty() => (Cause::NotAllowed, "this field is"),
            (Some(_), _) => (Cause::InexactIgnore, "the secrets in this are"),
        };
        let message = format!("{part} not ignored, being in {WRITE_ONLY}");
        Term::mistake(cause, message, Some(path))
    }
}

/// A map that is written out in an argument with no schema is an object to Terraform. There
/// `tags["a"].b` would ignore nothing, and `tags["a"]` all of `tags`, so keys are written as attributes.
fn in_untyped(argument: &str, mut value: Option<&Term>, steps: &[Access]) -> Term {
    let mut path = keyword(argument.to_owned());
    let mut is_exact = true;
    for step in steps {
        let is_object = matches!(value.map(Term::unmarked), Some(Term::Object(_)));
        path = match step {
            Access::Attribute(name) => path.attribute(name.clone()),
            Access::Index(Term::String(key)) if is_object && is_identifier(key) => {
                path.attribute(key.clone())
            }
            Access::Index(index) => {
                is_exact &= !is_object;
                path.index(index.clone())
            }
        };
        value = value.and_then(|value| step.pick(value));
    }
    if is_exact {
        return path;
    }
    let message = format!(
        "inside `{argument}`, Terraform can single out a key only if it is a plain name: it \
         will ignore the whole map, or nothing. Ignore the map instead"
    );
    Term::mistake(Cause::InexactIgnore, message, Some(path))
}

/// The block is a list of one, and has its own names for the fields.
fn in_identity_block(steps: &[Access]) -> Option<Term> {
    let name = match steps.first()?.key()? {
        "type" => "type",
        "userAssignedIdentities" => "identity_ids",
        "principalId" => "principal_id",
        "tenantId" => "tenant_id",
        _ => {
            let message = "azapi's `identity` block has no such field; ignore all of `identity`";
            return Some(Term::mistake(Cause::InvalidReference, message, None));
        }
    };
    let path = keyword("identity").index(0.to_term()).attribute(name);
    if steps.len() == 1 {
        return Some(path);
    }
    let message = "azapi has the identities in one list, so changes to all of them are ignored";
    Some(Term::mistake(Cause::InexactIgnore, message, Some(path)))
}

/// The argument that `path` starts with, and the steps after it.
fn parse(path: &Term) -> Option<(&str, Vec<Access>)> {
    let (base, step) = match path.op()? {
        Op::Terraform(TerraformOp::Builtin(argument)) => return Some((argument, Vec::new())),
        Op::Attribute(base, name) => (base, Access::Attribute(name.clone())),
        Op::Index(base, index) => (base, Access::Index(index.clone())),
        _ => return None,
    };
    let (argument, mut steps) = parse(base)?;
    steps.push(step);
    Some((argument, steps))
}
