//! From a resource's `parent_id` to its place in a template.

use super::id;
use super::id::{Home, ResourceId, Target};
use super::syntax::{call, text};
use crate::azure::{ResourceType, Scope};
use crate::tree::Term;
use crate::typed::Type;

/// Places the resources of one template.
pub(super) struct Placer {
    scope: Scope,
    /// The first literal subscription and group that were taken for the deployment's own.
    subscription: Option<String>,
    group: Option<String>,
}

impl Placer {
    pub fn new(scope: Scope) -> Self {
        Self {
            scope,
            subscription: None,
            group: None,
        }
    }

    /// The ID of the resource, or what is wrong with its `parent_id`.
    pub fn place(
        &mut self,
        ty: &ResourceType,
        parent_id: Option<&Term>,
        name: Term,
    ) -> Result<ResourceId, String> {
        if let Some(message) = parent_id.and_then(|id| wrong_parent(ty, id)) {
            return Err(message);
        }
        let target = match parent_id {
            Some(id) => id::parse(id).unwrap_or_else(|| self.assume(ty, id)),
            None if ty.parent().is_some() || !ty.allows(self.scope) => {
                return Err(self.needs_parent(ty));
            }
            None => Target::Home(self.own_home()),
        };
        let (home, extends, mut names) = match target {
            Target::Home(home) => (home, None, Vec::new()),
            Target::Resource(parent) if ty.parent().is_some() => {
                (parent.home, parent.extends, parent.names)
            }
            Target::Resource(extended) => (extended.home, parent_id.cloned(), Vec::new()),
        };
        names.push(name);
        Ok(ResourceId {
            home: self.adopt(home)?,
            extends,
            ty: ty.name.to_owned(),
            names,
        })
    }

    /// Whether a resource there has to go in a nested deployment.
    pub fn is_elsewhere(home: &Home) -> bool {
        matches!(home, Home::Group { name: Some(_), .. })
    }

    fn own_home(&self) -> Home {
        match self.scope {
            Scope::Subscription => Home::Subscription(None),
            _ => Home::OWN_GROUP,
        }
    }

    fn needs_parent(&self, ty: &ResourceType) -> String {
        let mut message = format!("set this to the ID of {}", ty.describe_parent());
        if ty.parent().is_none() && ty.allows(Scope::Subscription) {
            message.push_str(", or use `Template::for_subscription()`");
        }
        message
    }

    /// What a `parent_id` that is known only at deployment must name, going by the resource's type.
    ///
    /// The parts are cut out of the ID when it is deployed. In
    /// `/subscriptions/s/resourceGroups/g/providers/Microsoft.KeyVault/vaults/v`, split at each `/`,
    /// the subscription is word 2, the group is word 4, and the names are every other word from the end.
    fn assume(&self, ty: &ResourceType, id: &Term) -> Target {
        let words = call("split", [id.clone(), text("/")]);
        let is_extension = ty.allows(Scope::Extension);
        let names_a_group = match self.scope {
            Scope::Subscription => !ty.allows(self.scope),
            _ => !is_extension && ty.allows(self.scope),
        };
        let home = if names_a_group {
            Home::Group {
                subscription: Some(words.clone().index(2.to_term())),
                name: Some(words.clone().index(4.to_term())),
            }
        } else {
            self.own_home()
        };
        let depth = i32::try_from(ty.name.matches('/').count()).unwrap_or_default();
        if depth <= 1 && !is_extension {
            return Target::Home(home);
        }
        let name = |level: i32| match 2 * level - 1 {
            1 => call("last", [words.clone()]),
            back => {
                let position = call("sub", [call("length", [words.clone()]), back.to_term()]);
                words.clone().index(position)
            }
        };
        let end = call("lastIndexOf", [id.clone(), text("/providers/")]);
        Target::Resource(ResourceId {
            home,
            extends: is_extension.then(|| call("substring", [id.clone(), 0.to_term(), end])),
            ty: ty.parent().unwrap_or_default().to_owned(),
            names: (1..depth).rev().map(name).collect(),
        })
    }

    /// A template does not say where it is deployed, so the scope that its resources name with a
    /// literal is taken to be its own. That lets one value serve a template and a stack.
    fn adopt(&mut self, home: Home) -> Result<Home, String> {
        match (self.scope, home) {
            // Whoever deploys the template chooses this group, and may choose any.
            (
                _,
                home @ Home::Group {
                    name: Some(Term::Op(_)),
                    ..
                },
            ) => Ok(home),
            (Scope::ResourceGroup, Home::Group { subscription, name }) => {
                agree(&mut self.subscription, subscription, "subscription")?;
                agree(&mut self.group, name, "resource group")?;
                Ok(Home::OWN_GROUP)
            }
            (Scope::ResourceGroup, Home::Subscription(_)) => Err(
                "this is outside the template's resource group; use `Template::for_subscription()`"
                    .to_owned(),
            ),
            (_, Home::Subscription(subscription)) => {
                agree(&mut self.subscription, subscription, "subscription")?;
                Ok(Home::Subscription(None))
            }
            (_, Home::Group { name: None, .. }) => {
                Err("a subscription's template has no resource group of its own".to_owned())
            }
            (_, home) => Ok(home),
        }
    }
}

/// Keeps the first literal name in `known`, and refuses any later one that differs.
fn agree(known: &mut Option<String>, named: Option<Term>, what: &str) -> Result<(), String> {
    let Some(Term::String(named)) = named else {
        return Ok(());
    };
    match known.get_or_insert_with(|| named.clone()) {
        first if first.eq_ignore_ascii_case(&named) => Ok(()),
        first => Err(format!(
            "this is in the {what} `{named}`, but an earlier resource is in `{first}`, and this \
             template is deployed to one {what}"
        )),
    }
}

/// What is wrong with `id` as the `parent_id` of a `ty`, as far as can be told now.
pub(crate) fn wrong_parent(ty: &ResourceType, id: &Term) -> Option<String> {
    if let Some(parent) = ty.parent() {
        return id::mismatch(id, parent);
    }
    let found = match id::parse(id.unmarked()) {
        None if id.unmarked().op().is_some() => return None,
        None => None,
        Some(Target::Home(Home::Tenant)) => Some(Scope::Tenant),
        Some(Target::Home(Home::Subscription(_))) => Some(Scope::Subscription),
        Some(Target::Home(Home::Group { .. })) => Some(Scope::ResourceGroup),
        Some(Target::Resource(it)) if it.ty.eq_ignore_ascii_case(MANAGEMENT_GROUPS) => {
            Some(Scope::ManagementGroup)
        }
        Some(Target::Resource(_)) => Some(Scope::Extension),
    };
    let fits = found.is_some_and(|scope| ty.allows(scope) || ty.allows(Scope::Extension));
    (!fits).then(|| format!("expected the ID of {}", ty.describe_parent()))
}

const MANAGEMENT_GROUPS: &str = "Microsoft.Management/managementGroups";
