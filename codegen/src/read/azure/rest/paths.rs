//! What a URL template says about the resource at it.

use crate::model::AzureScope;

/// `/subscriptions/{id}/providers/Microsoft.Foo/bars/{name}`, taken apart.
#[derive(Debug, PartialEq)]
pub(super) struct ResourcePath<'a> {
    /// `None` for anywhere, as in `/{scope}/providers/…`.
    pub scope: Option<AzureScope>,
    pub provider: &'a str,
    pub types: Vec<Part<'a>>,
    pub name: Part<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Part<'a> {
    Fixed(&'a str),
    Parameter(&'a str),
}

impl<'a> Part<'a> {
    fn of(text: &'a str) -> Self {
        let name = text.strip_prefix('{').and_then(|t| t.strip_suffix('}'));
        name.map_or(Self::Fixed(text), Self::Parameter)
    }

    fn is(&self, word: &str) -> bool {
        matches!(self, Self::Fixed(text) if text.eq_ignore_ascii_case(word))
    }
}

impl<'a> ResourcePath<'a> {
    /// `None` for a path that is not one resource of a known namespace: an action, a list, `/{id}`.
    pub fn parse(template: &'a str) -> Option<Self> {
        let path = template.split('?').next()?;
        let words = path.split('/').filter(|word| !word.is_empty());
        let parts: Vec<Part<'a>> = words.map(Part::of).collect();
        // Resource groups are older than the rule that every type is below its namespace.
        if let (Some(AzureScope::ResourceGroup), Some(&name)) = (scope(&parts), parts.last()) {
            return Some(Self {
                scope: Some(AzureScope::Subscription),
                provider: "Microsoft.Resources",
                types: vec![Part::Fixed("resourceGroups")],
                name,
            });
        }
        let start = parts.windows(2).rposition(|pair| {
            pair[0].is("providers") && matches!(pair[1], Part::Fixed(name) if name.contains('.'))
        })?;
        let (Part::Fixed(provider), pairs) = (parts[start + 1], &parts[start + 2..]) else {
            return None;
        };
        (pairs.len() % 2 == 0).then_some(Self {
            scope: scope(&parts[..start]),
            provider,
            types: pairs.iter().step_by(2).copied().collect(),
            name: *pairs.last()?,
        })
    }
}

fn scope(parts: &[Part<'_>]) -> Option<AzureScope> {
    Some(match parts {
        [] => AzureScope::Tenant,
        [Part::Parameter(_)] => return None,
        [kind, _] if kind.is("subscriptions") => AzureScope::Subscription,
        [outer, _, kind, _] if outer.is("subscriptions") && kind.is("resourceGroups") => {
            AzureScope::ResourceGroup
        }
        [outer, _, kind, _] if outer.is("providers") && kind.is("managementGroups") => {
            AzureScope::ManagementGroup
        }
        _ => AzureScope::Extension,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_prefix_is_the_scope() {
        use AzureScope::*;
        for (prefix, expected) in [
            ("", Some(Tenant)),
            ("/{resourceUri}", None),
            ("/subscriptions/{s}", Some(Subscription)),
            ("/subscriptions/{s}/resourcegroups/{g}", Some(ResourceGroup)),
            (
                "/providers/Microsoft.Management/managementGroups/{g}",
                Some(ManagementGroup),
            ),
            (
                "/subscriptions/{s}/resourceGroups/{g}/providers/{p}/{t}/{n}",
                Some(Extension),
            ),
        ] {
            let template = format!("{prefix}/providers/A.B/cats/{{cat}}/tails/default?x=1");
            let expected = ResourcePath {
                scope: expected,
                provider: "A.B",
                types: vec![Part::Fixed("cats"), Part::Fixed("tails")],
                name: Part::Fixed("default"),
            };
            assert_eq!(ResourcePath::parse(&template), Some(expected));
        }
    }

    #[test]
    fn other_paths_are_not_resources() {
        for template in [
            "",
            "/{resourceId}",
            "/providers/A.B",
            "/providers/A.B/cats/{cat}/feed",
            "/subscriptions/{s}/tagNames/{name}",
            "/subscriptions/{s}/providers/{namespace}/{type}/{name}",
        ] {
            assert_eq!(ResourcePath::parse(template), None, "{template}");
        }
    }
}
