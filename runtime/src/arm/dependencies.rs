//! Keeping the names in `dependsOn` unambiguous.
//!
//! `dependsOn` has a loop or a nested deployment by its name, which is the one that the program
//! added it under. No other resource may then have that name, as a resource group `shop` beside a
//! deployment `shop` would. A loop has no ID to use instead, and Bicep's decompiler does not
//! understand a deployment's, so it is the loop or the deployment that gets another name.

use std::collections::{HashMap, HashSet};

use super::handles::Deployed;
use super::known::Known;

/// A resource, with the name that the program added it under.
pub(super) struct Listed<'a> {
    pub name: &'a str,
    pub resource: &'a Deployed,
    /// Whether another resource waits for it.
    pub is_needed: bool,
}

/// The new name of each loop or nested deployment that needs one, by the name that it has.
pub(super) type Renames = HashMap<String, String>;

pub(super) fn renames(resources: &[Listed<'_>], known: &Known) -> Renames {
    // Whether a resource other than the one at `except` has this name in the template.
    let is_taken = |name: &str, except: Option<usize>| {
        let mut others = (resources.iter().enumerate()).filter(|(at, _)| Some(*at) != except);
        others.any(|(_, Listed { resource, .. })| {
            let id = resource.deployment.as_ref().unwrap_or(&resource.id);
            (id.names.last()).is_some_and(|own| known.can_be(own, name))
                || (id.names.len() > 1 && known.can_be(&id.full_name(), name))
        })
    };
    let mut used: HashSet<String> = resources.iter().map(|it| it.name.to_lowercase()).collect();
    let mut renames = Renames::new();
    for (at, listed) in resources.iter().enumerate().filter(|(_, it)| it.is_needed) {
        let Listed { name, resource, .. } = listed;
        let mut free = if resource.is_loop && is_taken(name, None) {
            format!("{name}-loop")
        } else if resource.deployment.is_some() && is_taken(name, Some(at)) {
            // A deployment's name has at most 64 characters.
            format!("{name:.48}-deployment")
        } else {
            continue;
        };
        while is_taken(&free, None) || !used.insert(free.to_lowercase()) {
            free.push('_');
        }
        renames.insert((*name).to_owned(), free);
    }
    renames
}
