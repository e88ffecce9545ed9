//! The part of a patch that drops and adds rules.

use std::collections::HashMap;

use crate::config::{AddedRule, Patch};
use crate::error::Error;
use crate::model::{Composite, Definition, Rule, Test, Type, first_step};

/// The formats of providers that the runtime knows. It would pass any value for another name.
const FORMATS: [&str; 10] = [
    "base64",
    "go_duration",
    "ip",
    "ip_cidr",
    "ip_or_cidr",
    "json",
    "quantity",
    "rfc3339",
    "url",
    "uuid",
];

#[derive(Default)]
pub(super) struct Outcome {
    /// It changed something, or is reported here for not doing so.
    pub is_effective: bool,
    pub unmatched: Vec<Error>,
    pub warnings: Vec<Error>,
}

/// Drops first, so that one patch can replace a rule. `problem` takes a key of the patch, and the
/// rest of a sentence about it.
pub(super) fn apply(
    targets: &mut [&mut Definition],
    patch: &Patch,
    problem: &dyn Fn(&str, &str) -> Error,
) -> Outcome {
    let mut outcome = Outcome {
        is_effective: !patch.drop_rules.is_empty(),
        ..Outcome::default()
    };
    let mut known = Vec::new();
    for target in targets.iter_mut().filter(|_| !patch.drop_rules.is_empty()) {
        let names = names(&target.rules);
        let mut stays = names.iter().map(|name| !patch.drop_rules.contains(name));
        target.rules.retain(|_| stays.next() == Some(true));
        known.extend(names);
    }
    // It is no error, since a provider's rules may not have been learnt.
    for (index, name) in patch.drop_rules.iter().enumerate() {
        if !known.contains(name) {
            let warning = problem(
                &format!("drop_rules/{index}"),
                &format!("finds no rule `{name}`"),
            )
            .help("name it as its problem does, or remove this if the rule has gone");
            (outcome.warnings).push(warning.suggest(name, known.iter().map(String::as_str)));
        }
    }

    for (index, AddedRule(rule)) in patch.add_rules.iter().enumerate() {
        let (mut fits, mut misfit) = (false, None);
        for target in targets.iter_mut() {
            // A broken definition hides its fields, and is reported if it is selected.
            let found = (target.body.as_ref().ok()).and_then(|body| misfit_of(rule, body));
            fits |= found.is_none();
            if found.is_none() && !target.rules.contains(rule) {
                target.rules.push(rule.clone());
                outcome.is_effective = true;
            }
            // Where the field is there, what else is wrong says more.
            misfit = match (misfit, found) {
                (Some(Misfit { near: Some(_), .. }), Some(found)) if found.near.is_none() => {
                    Some(found)
                }
                (earlier, found) => earlier.or(found),
            };
        }
        if let Some(Misfit { reason, near }) = misfit.filter(|_| !fits) {
            let message = format!("has a rule that could never apply: {reason}");
            let mut error = problem(&format!("add_rules/{index}"), &message)
                .help("correct it, or remove it if the schema no longer needs it");
            if let Some((word, names)) = near {
                error = error.suggest(&word, names.iter().map(String::as_str));
            }
            outcome.unmatched.push(error);
            outcome.is_effective = true;
        }
    }
    outcome
}

/// As the runtime names them: `max /port`, and `pattern /name #2` for the second of a kind.
fn names(rules: &[Rule]) -> Vec<String> {
    let mut counts: HashMap<(&str, String), usize> = HashMap::new();
    let mut names = Vec::new();
    for rule in rules {
        let test = serde_json::json!(rule.test);
        let kind = test.as_object().and_then(|it| it.keys().next().cloned());
        let place = format!("{}{}", rule.at, rule.when.as_deref().unwrap_or_default());
        let place = if place.is_empty() { "/" } else { &place };
        let name = format!("{} {place}", kind.unwrap_or_default());
        let count = counts.entry((&rule.at, name.clone())).or_default();
        *count += 1;
        names.push(match *count {
            1 => name,
            later => format!("{name} #{later}"),
        });
    }
    names
}

struct Misfit {
    reason: String,
    /// A name that is not there, and those that are.
    near: Option<(String, Vec<String>)>,
}

impl Misfit {
    fn new(reason: String) -> Self {
        Self { reason, near: None }
    }
}

/// Such a rule would pass everything, without a word.
fn misfit_of(rule: &Rule, body: &Composite) -> Option<Misfit> {
    if let Test::Format(name) = &rule.test
        && !FORMATS.contains(&&**name)
    {
        return Some(Misfit {
            reason: format!("there is no format `{name}`"),
            near: Some((name.clone(), FORMATS.map(str::to_owned).into())),
        });
    }
    let root = Type::Inline(body.clone());
    let subject = match follow(&root, &rule.at) {
        Ok(subject) => subject?,
        Err(misfit) => return Some(misfit),
    };
    if let Some(misfit) = rule.relatives().find_map(|it| follow(subject, it).err()) {
        return Some(misfit);
    }
    let is_text = |ty: &Type| matches!(ty, Type::String);
    let is_number = |ty: &Type| matches!(ty, Type::Number | Type::Int32 | Type::Int64);
    let is_collection = |ty: &Type| matches!(ty, Type::List(_) | Type::Set(_) | Type::Map(_));
    let is_struct = |ty: &Type| matches!(ty, Type::Inline(Composite::Object(_)));
    let is_no_scalar = is_collection(subject) || is_struct(subject);
    let is_wrong = match &rule.test {
        _ if rule.keys => is_text(subject) || is_number(subject),
        Test::OneOf(values) | Test::NoneOf(values) => {
            is_no_scalar
                || is_text(subject) && !values.iter().any(|it| it.is_string())
                || is_number(subject) && !values.iter().any(|it| it.is_number())
        }
        Test::Min(_) | Test::Max(_) | Test::Above(_) | Test::Below(_) | Test::MultipleOf(_) => {
            is_no_scalar || is_text(subject)
        }
        Test::MinLength(_)
        | Test::MaxLength(_)
        | Test::Pattern(_)
        | Test::NotPattern(_)
        | Test::Format(_) => is_no_scalar || is_number(subject),
        Test::MinItems(_) | Test::MaxItems(_) | Test::UniqueBy(_) => {
            is_text(subject) || is_number(subject)
        }
        _ => false,
    };
    is_wrong.then(|| Misfit::new(format!("the value at `{}` is of another type", rule.at)))
}

/// The type at `pointer`, or `None` inside one that has no fixed parts.
fn follow<'t>(ty: &'t Type, pointer: &str) -> Result<Option<&'t Type>, Misfit> {
    let Some((step, rest)) = first_step(pointer) else {
        return Ok(Some(ty));
    };
    match (ty, step) {
        (Type::List(item) | Type::Set(item), None) | (Type::Map(item), _) => follow(item, rest),
        (Type::List(_) | Type::Set(_), Some(name)) => {
            Err(Misfit::new(format!("`{name}` needs a `/*` before it")))
        }
        (Type::Inline(Composite::Object(object)), step) => {
            let name = step.unwrap_or_else(|| "*".to_owned());
            match object.fields.iter().find(|field| field.name == name) {
                Some(field) => follow(&field.ty, rest),
                None if object.additional.is_some() => Ok(None),
                None => Err(Misfit {
                    reason: format!("there is no field `{name}`"),
                    near: Some((
                        name,
                        object.fields.iter().map(|it| it.name.clone()).collect(),
                    )),
                }),
            }
        }
        (Type::Named(id), _) => Err(Misfit::new(format!(
            "its path leads into `{id}`, so patch that instead"
        ))),
        (Type::Dynamic | Type::Tuple(_) | Type::Inline(Composite::Union(_)), _) => Ok(None),
        _ => Err(Misfit::new(format!(
            "`{pointer}` leads into a value that has no parts"
        ))),
    }
}
