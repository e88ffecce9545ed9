//! An Azure resource's `identity` as azapi's block of that name.
//!
//! `{type = "UserAssigned", userAssignedIdentities = {"/subscriptions/…" = {}}}` becomes
//! `identity { type = "UserAssigned", identity_ids = ["/subscriptions/…"] }`. The provider turns the
//! block back into the first form, so the field may leave `body` only if that loses nothing.

use crate::azure::{unless_secret, with_marks_of};
use crate::tree::Term;
use crate::tree::terraform::TerraformOp;

/// The types that the block takes. The provider sends each as it is spelt here, and checks that
/// spelling against the service's schema. So `SystemAssigned,UserAssigned`, as some services have
/// it, stays in `body`.
const TYPES: [&str; 4] = [
    "None",
    "SystemAssigned",
    "UserAssigned",
    "SystemAssigned, UserAssigned",
];

/// The content of the block, or `None` if the field must stay in the body.
pub(super) fn block(identity: &Term) -> Option<Term> {
    let Term::Object(fields) = unless_secret(identity)? else {
        return None;
    };
    let ty = identity.get("type")?;
    let mut block = vec![("type".into(), ty.clone())];
    let mut has_ids = false;
    for (name, value) in fields.iter().filter(|(name, _)| name != "type") {
        let ids = (name == "userAssignedIdentities").then(|| ids(value))??;
        has_ids = !ids.is_empty();
        block.push(("identity_ids".into(), with_marks_of(value, Term::List(ids))));
    }
    // The provider refuses IDs unless it can see, when it validates, that the type is user-assigned.
    // It cannot see the value of an expression then.
    let fits = match ty.unmarked() {
        Term::String(ty) => TYPES.contains(&&**ty) && (!has_ids || ty.ends_with("UserAssigned")),
        Term::Op(_) => !has_ids,
        _ => false,
    };
    fits.then(|| with_marks_of(identity, Term::Object(block)))
}

/// The keys of the map, if they are known and nothing is set below them.
fn ids(identities: &Term) -> Option<Vec<Term>> {
    let id = |id: Term, value: &Term| match unless_secret(value)? {
        Term::Object(fields) if fields.is_empty() => Some(with_marks_of(value, id)),
        _ => None,
    };
    let identities = unless_secret(identities)?;
    match (identities, identities.terraform_op()) {
        (Term::Object(entries), _) => (entries.iter())
            .map(|(key, value)| id(Term::String(key.to_string()), value))
            .collect(),
        (_, Some(TerraformOp::Entries(entries))) => (entries.iter())
            .map(|(key, value)| id(key.clone(), value))
            .collect(),
        _ => None,
    }
}
