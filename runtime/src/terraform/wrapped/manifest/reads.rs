//! Reading fields back from an object that is hidden because it holds a secret.

use std::collections::HashMap;

use super::secrets::SecretPath;
use crate::terraform::wrapped::instance;
use crate::tree::terraform::{TerraformOp, call};
use crate::tree::{Op, Term, Wrapper};

/// The resources whose `object` is sensitive, by address, with the secrets that make it so.
#[derive(Clone, Default)]
pub(crate) struct HiddenObjects(pub HashMap<String, Vec<SecretPath>>);

impl HiddenObjects {
    pub fn contains(&self, address: &str) -> bool {
        self.0.contains_key(address)
    }

    /// Rewrites a read of a part that holds no secret, such as a Secret's name, so that it is not
    /// sensitive. Otherwise an output or a `for_each` could not use it.
    pub fn reveal(&self, read: &Op) -> Option<Term> {
        if self.0.is_empty() {
            return None;
        }
        let (mut keys, mut steps) = (Vec::new(), Vec::new());
        let mut step = read;
        let (owner, resource) = loop {
            let base = match step {
                Op::Attribute(base, key) => {
                    keys.push(Some(&**key));
                    base
                }
                Op::Index(base, index) => {
                    if !matches!(index.unmarked(), Term::Number(_)) {
                        keys.push(index.as_str());
                    }
                    base
                }
                _ => return None,
            };
            steps.push(step);
            match instance(base) {
                Some((resource, Wrapper::Manifest)) => break (base, resource),
                _ => step = base.unmarked().op()?,
            }
        };
        // A key that is an expression may turn out to be any.
        let overlaps = |secret: &SecretPath| {
            let mut pairs = secret.iter().zip(keys.iter().rev());
            pairs.all(|(own, key)| key.is_none_or(|key| own == key))
        };
        if self.0.get(address(owner)?)?.iter().any(overlaps) {
            return None;
        }
        let object = call("nonsensitive", vec![resource.attribute("object")]);
        Some(steps.iter().rev().fold(object, |base, step| match step {
            Op::Attribute(_, key) => base.attribute(key.clone()),
            Op::Index(_, index) => base.index(index.clone()),
            _ => base,
        }))
    }
}

/// The address of the resource that a handle, or one instance of it, stands for.
fn address(handle: &Term) -> Option<&str> {
    let resource = match handle.unmarked().op()? {
        Op::Index(instances, _) => instances,
        _ => handle,
    };
    match resource.unmarked().terraform_op()? {
        TerraformOp::Wrapped { address, .. } => address.as_deref(),
        _ => None,
    }
}

/// A path into an object, spelled out so that [`HiddenObjects::reveal`] leaves it alone. This is
/// for the places where Terraform takes an address and no function call.
/// `None` for a path into anything else.
pub(crate) fn plain_path(path: &Term) -> Option<Term> {
    match (instance(path), path.unmarked().op()?) {
        (Some((resource, Wrapper::Manifest)), _) => Some(resource.attribute("object")),
        (None, Op::Attribute(base, key)) => Some(plain_path(base)?.attribute(key.clone())),
        (None, Op::Index(base, index)) => Some(plain_path(base)?.index(index.clone())),
        _ => None,
    }
}
