//! What a provider says about fields that conflict or need each other.

use super::outline::{Element, NodeId, Outline, ROOT};
use super::path;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Claim {
    pub demand: Demand,
    /// Sorted, except that the field which requires the others is first.
    pub members: Vec<NodeId>,
    /// The struct that must be there for the provider to check it.
    pub scope: NodeId,
    /// The SDK's paths mean the first item of a list, and the framework's mean each.
    pub is_of_sdk: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Demand {
    /// Of two members.
    Conflict,
    Requires,
    ExactlyOne,
    AtLeastOne,
}

#[derive(Default)]
pub(super) struct Said {
    pub claims: Vec<Claim>,
    /// The field that the provider did not go on to validate.
    pub hides: Option<NodeId>,
}

impl Claim {
    pub fn new(
        outline: &Outline<'_>,
        demand: Demand,
        mut members: Vec<NodeId>,
        scope: Option<NodeId>,
        is_of_sdk: bool,
    ) -> Self {
        let first = members.first().copied();
        members.sort_by_key(|&it| (demand != Demand::Requires || Some(it) != first, it));
        members.dedup();
        let parents: Vec<_> = members.iter().map(|&it| outline.nodes[it].parent).collect();
        Self {
            demand,
            scope: scope.unwrap_or_else(|| outline.common(&parents)),
            members,
            is_of_sdk,
        }
    }
}

/// `None` if the error is not about a combination. `line` is the field that it is reported on.
pub(super) fn parse(outline: &Outline<'_>, line: NodeId, text: &str) -> Option<Said> {
    let detail = text.split_once('\n')?.1.trim();
    of_sdk(outline, detail).or_else(|| of_framework(outline, line, detail))
}

/// `"a": conflicts with b`, and ``"a": one of `a,b` must be specified``.
fn of_sdk(outline: &Outline<'_>, detail: &str) -> Option<Said> {
    let (speaker, rest) = detail.strip_prefix('"')?.split_once("\": ")?;
    let (demand, listed) = match rest.strip_prefix("conflicts with ") {
        Some(other) => (Demand::Conflict, other),
        None => {
            let (words, rest) = rest.split_once('`')?;
            let demand = match words {
                "all of " => Demand::Requires,
                "only one of " => Demand::ExactlyOne,
                // The SDK has these words for both of its rules.
                "one of " => Demand::AtLeastOne,
                _ => return None,
            };
            (demand, rest.split_once('`')?.0)
        }
    };
    let Some(speaker) = outline.find(&path::key(speaker)) else {
        return Some(Said::default());
    };
    let mut said = Said {
        claims: Vec::new(),
        hides: Some(speaker),
    };
    let mut members = vec![speaker];
    for listed in listed.split(',') {
        // A provider may list a field that it does not have, which is then never set.
        let holder = path::innermost(outline, listed).map(|it| outline.nodes[it].element);
        match outline.find(&path::key(listed)) {
            Some(member) if is_spelt_for_sdk(outline, member, listed) => members.push(member),
            None if listed == "id" || holder.is_some_and(|it| it != Element::Struct) => {
                return Some(said);
            }
            _ => {}
        }
    }
    let is_count = matches!(demand, Demand::ExactlyOne | Demand::AtLeastOne);
    let scope = is_count.then(|| outline.nodes[speaker].parent);
    let claim = Claim::new(outline, demand, members, scope, true);
    if is_count || claim.members.len() > 1 {
        said.claims.push(claim);
    }
    Some(said)
}

fn is_spelt_for_sdk(outline: &Outline<'_>, member: NodeId, listed: &str) -> bool {
    outline.nodes[member].key.replace('.', ".0.") == listed
}

fn of_framework(outline: &Outline<'_>, line: NodeId, detail: &str) -> Option<Said> {
    let find = |path: &str| outline.find(&path::key(path));
    let claim = |demand, members, scope| Claim::new(outline, demand, members, scope, false);
    let said = |claims: Option<Vec<Claim>>| Said {
        claims: claims.unwrap_or_default(),
        hides: None,
    };
    for (words, demand) in [
        ("\" cannot be specified when \"", Demand::Conflict),
        ("\" must be specified when \"", Demand::Requires),
    ] {
        if let Some((other, field)) = detail.split_once(words) {
            let other = other.strip_prefix("Attribute \"").and_then(find);
            let field = field.strip_suffix("\" is specified").and_then(find);
            let pair = field.zip(other).filter(|(a, b)| a != b);
            return Some(said(
                pair.map(|(a, b)| vec![claim(demand, vec![a, b], None)]),
            ));
        }
    }

    let (words, rest) = detail.split_once('[')?;
    let (demand, is_on_field) = [
        ("when one (and only one) of ", Demand::ExactlyOne, true),
        ("At least one attribute out of ", Demand::AtLeastOne, true),
        ("Exactly one of these attributes", Demand::ExactlyOne, false),
        (
            "At least one of these attributes",
            Demand::AtLeastOne,
            false,
        ),
        ("cannot be configured together", Demand::Conflict, false),
        ("must be configured together", Demand::Requires, false),
    ]
    .into_iter()
    .find_map(|(form, demand, is_on_field)| {
        words.contains(form).then_some((demand, is_on_field))
    })?;
    let paths = rest.rsplit_once(']')?.0.split(',');
    // A validator on a field leaves that field out of its list, but a relative path starts from it.
    let origins = paths.clone().filter_map(|it| Some(it.split_once(".<")?.0));
    let Some(mut members) = paths.chain(origins).map(find).collect::<Option<Vec<_>>>() else {
        return Some(said(None));
    };
    if is_on_field && line != ROOT && !members.iter().any(|&it| outline.is_within(it, line)) {
        members.push(line);
    }
    let pairs = (members.iter())
        .flat_map(|a| members.iter().map(move |b| vec![*a, *b]))
        .filter(|pair| pair[0] != pair[1]);
    Some(said(Some(match demand {
        Demand::Conflict | Demand::Requires => pairs.map(|it| claim(demand, it, None)).collect(),
        _ => vec![claim(
            demand,
            members.clone(),
            (!is_on_field).then_some(ROOT),
        )],
    })))
}
