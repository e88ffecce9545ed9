//! Rules of a role that the server accepts, but that grant nothing.
//!
//! A rule may name any group, resource or verb, since extensions bring their own. So only a near
//! miss of a built-in one gets a warning.

use super::served::{GROUPS, MISTAKEN_VERBS, SUBRESOURCES, VERBS, resources_of};
use super::{Checker, each_at};
use crate::kubernetes::entry::at;
use crate::kubernetes::slip::is_slip;
use crate::tree::{Cause, Problem, Term};

impl Checker<'_> {
    pub(super) fn role_rules(&mut self) {
        each_at(self.object, ["rules", "*"], &mut |rule, path| {
            let rule = Rule {
                groups: words(rule, "apiGroups"),
                resources: words(rule, "resources"),
                verbs: words(rule, "verbs"),
            };
            let earlier = self.problems.len();
            let mut check = |field, words: &Words<'_>, cause, judge: Judge| {
                for (index, word) in words.iter().enumerate() {
                    if let Some(message) = word.and_then(|word| judge(&rule, word)) {
                        let warning =
                            Problem::new(cause, format!("this grants nothing, since {message}"));
                        (self.problems).push(warning.in_field(format!("{path}.{field}[{index}]")));
                    }
                }
            };
            check(
                "apiGroups",
                &rule.groups,
                Cause::UnknownResource,
                wrong_group,
            );
            check(
                "resources",
                &rule.resources,
                Cause::UnknownResource,
                wrong_resource,
            );
            check("verbs", &rule.verbs, Cause::UnknownVerb, wrong_verb);
            if self.problems.len() == earlier
                && let Some(message) = nothing_of_core(&rule)
            {
                let warning = Problem::new(Cause::UnknownResource, message);
                self.problems.push(warning.in_field(path));
            }
        });
    }
}

/// `None` stands for an expression.
type Words<'a> = Vec<Option<&'a str>>;

/// Says why one word of a rule is wrong, and what to write instead.
type Judge = fn(&Rule<'_>, &str) -> Option<String>;

struct Rule<'a> {
    groups: Words<'a>,
    resources: Words<'a>,
    verbs: Words<'a>,
}

impl Rule<'_> {
    /// The resources of its groups, if all of those are built in.
    fn served(&self) -> Option<Vec<&'static str>> {
        let groups = self.groups.iter().map(|group| resources_of((*group)?));
        let groups: Vec<_> = groups.collect::<Option<_>>()?;
        (!groups.is_empty()).then(|| groups.into_iter().flatten().collect())
    }
}

fn words<'a>(rule: &'a Term, field: &str) -> Words<'a> {
    match at(rule, &[field]) {
        Some(Term::List(items)) => items.iter().map(Term::as_str).collect(),
        Some(_) => vec![None],
        None => Vec::new(),
    }
}

fn plural(resource: &str) -> &str {
    resource.split('/').next().unwrap_or(resource)
}

fn show_group(group: &str) -> String {
    match group {
        "" => "the core group, `\"\"`".to_owned(),
        _ => format!("`{group}`"),
    }
}

fn wrong_group(rule: &Rule<'_>, given: &str) -> Option<String> {
    if resources_of(given).is_some() {
        return None;
    }
    let name = plural(given);
    let is_near = |group: &str| match group {
        "" => name.eq_ignore_ascii_case("core") || name == "v1",
        _ => {
            let first_word = group.split('.').next();
            name == group
                || is_slip(name, group)
                || group.strip_suffix(".k8s.io") == Some(name)
                || first_word == Some(name.trim_end_matches(".k8s.io"))
        }
    };
    // Real groups lie close to built-in ones, as `autoscaling.k8s.io` does, but have other resources.
    let has_resource = |resources: &str| {
        (rule.resources.iter().flatten()).any(|it| match plural(it) {
            "*" => !name.contains('.') || name != given,
            plural => resources.split(' ').any(|own| own == plural),
        })
    };
    let (meant, _) =
        (GROUPS.iter()).find(|(group, resources)| is_near(group) && has_resource(resources))?;
    // Beside the right group, a spare one does no harm.
    (!rule.groups.contains(&Some(meant))).then(|| {
        format!(
            "there is no API group `{given}`; write {}",
            show_group(meant)
        )
    })
}

fn wrong_resource(rule: &Rule<'_>, given: &str) -> Option<String> {
    let (served, name) = (rule.served()?, plural(given));
    let is_listed = |meant: &str| rule.resources.contains(&Some(meant));
    let instead = |meant: String| {
        (!is_listed(&meant)).then(|| format!("there is no resource `{given}`; write `{meant}`"))
    };
    if name == "*" || served.contains(&name) {
        let (_, part) = given.split_once('/')?;
        let mut parts = SUBRESOURCES.split(' ');
        let is_known = parts.clone().any(|it| it == part);
        let meant = parts.find(|it| !is_known && is_slip(part, it))?;
        return instead(format!("{name}/{meant}"));
    }
    if let Some((group, _)) = (GROUPS.iter()).find(|(_, all)| all.split(' ').any(|it| it == name)) {
        let group = show_group(group);
        return Some(format!(
            "`{name}` is not in the rule's API groups; give it a rule for {group}"
        ));
    }
    // `kubectl` also takes a singular, a kind, and a name with its group.
    let bare = name.split('.').next().unwrap_or(name).to_lowercase();
    let plurals = [
        format!("{bare}es"),
        format!("{}ies", bare.trim_end_matches('y')),
        bare.clone(),
    ];
    let is_near = |it: &&str| plurals.iter().any(|plural| plural == it) || is_slip(&bare, it);
    let meant = served.into_iter().find(is_near)?;
    instead(format!("{meant}{}", &given[name.len()..]))
}

fn wrong_verb(rule: &Rule<'_>, given: &str) -> Option<String> {
    // A rule for URLs has the verbs of HTTP.
    if rule.resources.is_empty() || VERBS.split(' ').any(|verb| verb == given) {
        return None;
    }
    let sorted = |word: &str| {
        let mut letters: Vec<_> = word.to_lowercase().chars().collect();
        letters.sort_unstable();
        letters
    };
    let meant = match (VERBS.split(' '))
        .find(|verb| is_slip(given, verb) || sorted(given) == sorted(verb))
    {
        Some(verb) => format!("`{verb}`"),
        // An extension may give its own resources any verb.
        None => {
            let (_, meant) = MISTAKEN_VERBS.iter().find(|(verb, _)| *verb == given)?;
            rule.served().map(|_| (*meant).to_owned())?
        }
    };
    Some(format!("there is no verb `{given}`; write {meant}"))
}

/// Finds a rule for the core group alone that names none of that group's resources.
fn nothing_of_core(rule: &Rule<'_>) -> Option<String> {
    let served = rule.served().filter(|_| rule.groups == [Some("")])?;
    let may_be_core = |it: &Option<&str>| {
        it.map(plural)
            .is_none_or(|it| it == "*" || served.contains(&it))
    };
    let name = (*rule.resources.first()?).filter(|_| !rule.resources.iter().any(may_be_core))?;
    Some(format!(
        "this grants nothing, since the core API group has no `{name}`; give the resource's \
         lower-case plural and its group, as a construct does with `certificates.cert-manager.io`"
    ))
}
