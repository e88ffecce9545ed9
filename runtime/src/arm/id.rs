//! Resource IDs whose parts may be expressions.

use super::syntax::{as_call, call, join, text};
use crate::tree::{Op, Term};

pub(crate) const RESOURCE_GROUPS: &str = "Microsoft.Resources/resourceGroups";

/// Where a resource is, and so which deployment can create it.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Home {
    Tenant,
    /// A subscription or a group that is `None` is the one that the template is deployed to.
    Subscription(Option<Term>),
    Group {
        subscription: Option<Term>,
        name: Option<Term>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct ResourceId {
    pub home: Home,
    /// The ID of the resource that this one, or its top ancestor, extends.
    pub extends: Option<Term>,
    pub ty: String,
    /// One for each level of the type: a subnet has its network's name and its own.
    pub names: Vec<Term>,
}

/// What an ID turns out to name.
#[derive(Debug, PartialEq)]
pub(super) enum Target {
    Home(Home),
    Resource(ResourceId),
}

impl Home {
    pub const OWN_GROUP: Self = Self::Group {
        subscription: None,
        name: None,
    };

    pub fn to_term(&self) -> Term {
        match self {
            Self::Tenant => text("/"),
            Self::Subscription(None) => call("subscription", []).attribute("id"),
            Self::Subscription(Some(id)) => join([text("/subscriptions/"), id.clone()]),
            Self::Group { name: None, .. } => call("resourceGroup", []).attribute("id"),
            Self::Group {
                subscription,
                name: Some(name),
            } => {
                let group = [text(RESOURCE_GROUPS), name.clone()];
                let arguments = subscription.iter().cloned().chain(group);
                call("subscriptionResourceId", arguments)
            }
        }
    }
}

impl ResourceId {
    pub fn to_term(&self) -> Term {
        let (function, start) = match (&self.extends, &self.home) {
            (Some(scope), _) => ("extensionResourceId", vec![scope.clone()]),
            (None, Home::Tenant) => ("tenantResourceId", Vec::new()),
            (None, Home::Subscription(id)) => {
                ("subscriptionResourceId", Vec::from_iter(id.clone()))
            }
            (None, Home::Group { name: None, .. }) => ("resourceId", Vec::new()),
            (None, Home::Group { subscription, name }) => {
                // The subscription is always named, because in a subscription's template
                // `resourceId('g', type, name)` would take `g` for a subscription.
                let own = || call("subscription", []).attribute("subscriptionId");
                let subscription = subscription.clone().unwrap_or_else(own);
                (
                    "resourceId",
                    [subscription].into_iter().chain(name.clone()).collect(),
                )
            }
        };
        let rest = [text(&self.ty)].into_iter().chain(self.names.clone());
        call(function, start.into_iter().chain(rest))
    }

    /// The ID as `dependsOn` has it. There `resourceId` means the template's own scope, whichever
    /// that is, and Bicep's decompiler understands nothing else.
    pub fn to_dependency(&self) -> Term {
        match self.home {
            Home::Subscription(None) => Self {
                home: Home::OWN_GROUP,
                ..self.clone()
            }
            .to_term(),
            _ => self.to_term(),
        }
    }

    /// `parent/child`, as a template spells the name of a child.
    pub fn full_name(&self) -> Term {
        match &self.names[..] {
            [only] => only.clone(),
            names => join(
                names
                    .iter()
                    .flat_map(|name| [text("/"), name.clone()])
                    .skip(1),
            ),
        }
    }
}

/// What `id` names, if it is a literal ID or a call such as `resourceId(…)`. `None` if it is not an
/// ID, or if only a deployment can tell.
pub(super) fn parse(id: &Term) -> Option<Target> {
    if let Term::String(literal) = id {
        return parse_literal(literal);
    }
    if let Some(Op::Attribute(base, name)) = id.op() {
        return match (as_call(base)?, &**name) {
            (("resourceGroup", []), "id") => Some(Target::Home(Home::OWN_GROUP)),
            (("subscription", []), "id") => Some(Target::Home(Home::Subscription(None))),
            _ => None,
        };
    }
    let (function, arguments) = as_call(id)?;
    let is_type = |it: &Term| {
        it.as_str()
            .is_some_and(|s| s.contains('/') && !s.starts_with('/'))
    };
    let (start, rest) = arguments.split_at(arguments.iter().position(is_type)?);
    let (ty, names) = rest.split_first()?;
    let mut extends = None;
    let home = match (function, start) {
        ("tenantResourceId", []) => Home::Tenant,
        ("subscriptionResourceId", [] | [_]) => Home::Subscription(start.first().cloned()),
        ("resourceId", []) => Home::OWN_GROUP,
        ("resourceId", [subscription @ .., name]) => Home::Group {
            subscription: subscription.first().cloned(),
            name: Some(name.clone()),
        },
        ("extensionResourceId", [scope]) => {
            extends = Some(scope.clone());
            match parse(scope)? {
                Target::Home(home) | Target::Resource(ResourceId { home, .. }) => home,
            }
        }
        _ => return None,
    };
    Some(match (ty.as_str()?, home, names) {
        (RESOURCE_GROUPS, Home::Subscription(subscription), [name]) => Target::Home(Home::Group {
            subscription,
            name: Some(name.clone()),
        }),
        (ty, home, _) => Target::Resource(ResourceId {
            home,
            extends,
            ty: ty.to_owned(),
            names: names.to_vec(),
        }),
    })
}

/// An ID is a series of pairs: `/subscriptions/s`, `/resourceGroups/g`, `/providers/Namespace`, and
/// a `/type/name` for each level. An extension's has a second `/providers/…` after all of that.
fn parse_literal(id: &str) -> Option<Target> {
    let path = id.strip_prefix('/')?.trim_end_matches('/');
    let words: Vec<&str> = path.split('/').filter(|_| !path.is_empty()).collect();
    if !words.len().is_multiple_of(2) || words.contains(&"") {
        return None;
    }
    let pairs: Vec<(&str, &str)> = words.chunks(2).map(|pair| (pair[0], pair[1])).collect();
    let value = |at: usize, key: &str| {
        let pair = pairs
            .get(at)
            .filter(|pair| pair.0.eq_ignore_ascii_case(key));
        pair.map(|pair| text(pair.1))
    };
    let (home, length) = match (value(0, "subscriptions"), value(1, "resourceGroups")) {
        (None, _) => (Home::Tenant, 0),
        (subscription, None) => (Home::Subscription(subscription), 1),
        (subscription, name) => (Home::Group { subscription, name }, 2),
    };
    if pairs.len() == length {
        return Some(Target::Home(home));
    }
    let provider = (length..pairs.len()).rfind(|&at| value(at, "providers").is_some())?;
    let levels = pairs
        .get(provider + 1..)
        .filter(|levels| !levels.is_empty())?;
    let types: Vec<&str> = levels.iter().map(|level| level.0).collect();
    Some(Target::Resource(ResourceId {
        home,
        extends: (provider > length).then(|| text(format!("/{}", words[..provider * 2].join("/")))),
        ty: format!("{}/{}", pairs[provider].1, types.join("/")),
        names: levels.iter().map(|level| text(level.1)).collect(),
    }))
}

/// What is wrong with `id` as that of a resource of type `ty`, as far as can be told now.
pub(crate) fn mismatch(id: &Term, ty: &str) -> Option<String> {
    let found = match parse(id.unmarked()) {
        None if id.unmarked().op().is_some() => return None,
        None => "this is not a resource ID".to_owned(),
        Some(Target::Resource(found)) if found.ty.eq_ignore_ascii_case(ty) => return None,
        Some(Target::Home(Home::Group { .. })) if ty == RESOURCE_GROUPS => return None,
        Some(Target::Resource(found)) => format!("this is the ID of a `{}`", found.ty),
        Some(Target::Home(_)) => "this is the ID of a scope".to_owned(),
    };
    Some(format!("expected the ID of a `{ty}`, but {found}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const GROUP: &str = "/subscriptions/s/resourcegroups/g";

    #[test]
    fn a_literal_and_the_call_for_it_parse_alike() {
        let machine = format!("{GROUP}/providers/A.B/machines/m");
        let literal = text(format!("{machine}/providers/C.D/rules/r/parts/providers"));
        let expected = ResourceId {
            home: Home::Group {
                subscription: Some(text("s")),
                name: Some(text("g")),
            },
            extends: Some(text(machine)),
            ty: "C.D/rules/parts".into(),
            names: vec![text("r"), text("providers")],
        };
        assert_eq!(parse(&expected.to_term()), parse(&literal));
        assert_eq!(parse(&literal), Some(Target::Resource(expected)));
    }

    #[test]
    fn other_text_is_no_id() {
        for id in ["", "name", "/subscriptions", "/a/b", "/subscriptions//a/b"] {
            assert_eq!(parse(&text(id)), None, "{id}");
        }
        assert_eq!(parse(&text(format!("{GROUP}/providers/A.B"))), None);
    }
}
