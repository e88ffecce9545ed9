//! The values that one deployment gives to a template's parameters.

use std::fmt;
use std::panic::Location;

use super::layout;
use super::parameter::Settings;
use super::syntax::{object, text};
use super::template::{Entry, Item, Template};
use crate::check::{Findings, Format, Walk};
use crate::tree::{Caller, Cause, Key, Op, Problem, Term};
use crate::typed::{Expr, IntoValue, Type, term_of};

const SCHEMA: &str =
    "https://schema.management.azure.com/schemas/2019-04-01/deploymentParameters.json#";

/// Values for a template's parameters, as `az deployment … --parameters @FILE` takes them.
///
/// Writing checks each against its parameter's allowed values and limits.
///
/// ```
/// use ironform::arm::{Parameter, ParameterFile, Template};
///
/// let mut template = Template::new();
/// let nodes = template.parameter("nodes", Parameter::<i64>::new().max_value(10));
///
/// let production = ParameterFile::new().value(&nodes, 5);
/// assert!(template.parameters_to_json(&production)?.contains(r#""value": 5"#));
/// assert!(template.parameters_to_json(&production.value(&nodes, 11)).is_err());
/// # Ok::<(), ironform::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct ParameterFile {
    given: Vec<Given>,
}

#[derive(Clone)]
struct Given {
    parameter: Term,
    /// `value` or `reference`.
    key: &'static str,
    value: Term,
    caller: Caller,
}

impl ParameterFile {
    /// A file with no values.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives a parameter a literal value, in the place of any earlier one.
    #[track_caller]
    pub fn value<T: Type>(self, parameter: &Expr<T>, value: impl IntoValue<T>) -> Self {
        self.with(parameter.term(), "value", term_of(value))
    }

    /// Has Azure read a parameter from a secret of the key vault with this resource ID, so that the
    /// value is in no file.
    #[track_caller]
    pub fn key_vault<T: Type>(self, parameter: &Expr<T>, vault_id: &str, secret: &str) -> Self {
        let vault = object([("id", text(vault_id))]);
        let reference = object([("keyVault", vault), ("secretName", text(secret))]);
        self.with(parameter.term(), "reference", reference)
    }

    #[track_caller]
    fn with(mut self, parameter: &Term, key: &'static str, value: Term) -> Self {
        let parameter = parameter.unmarked().clone();
        self.given.retain(|earlier| earlier.parameter != parameter);
        self.given.push(Given {
            parameter,
            key,
            value,
            caller: Location::caller(),
        });
        self
    }

    /// The text, which means nothing if any of the problems is an error.
    pub(super) fn render(&self, template: &Template) -> (String, Vec<Problem>) {
        let (mut values, mut problems) = (Vec::<(Key, Term)>::new(), Vec::new());
        for given in &self.given {
            let Some((entry, settings)) = given.parameter_in(template) else {
                let message = "this is not one of the template's parameters";
                problems
                    .push(Problem::new(Cause::InvalidReference, message).called_at(given.caller));
                continue;
            };
            let own = |it: Problem| it.about(entry.address()).called_at(given.caller);
            problems.extend(given.check(settings).into_iter().map(own));
            // Unlike a template, this file has no expressions, so a leading `[` needs no escape.
            values.push((
                entry.name.clone().into(),
                object([(given.key, given.value.clone())]),
            ));
        }
        for entry in &template.entries {
            // A secret is better given on the command line than in a file.
            if matches!(&entry.item, Item::Parameter(it) if it.default.is_none() && !it.secure)
                && !values.iter().any(|(name, _)| *name == entry.name)
            {
                let message = "this has no default, and the parameter file gives it no value";
                let problem = Problem::new(Cause::MissingParameter, message);
                problems.push(problem.about(entry.address()).called_at(entry.caller));
            }
        }
        let keys = layout::header(SCHEMA).into_iter();
        let document = object(keys.chain([("parameters", Term::Object(values))]));
        // Only an expression cannot be printed, and that has been reported.
        let text = serde_json::to_string_pretty(&document).unwrap_or_default();
        (text + "\n", problems)
    }
}

impl Given {
    fn parameter_in<'t>(&self, template: &'t Template) -> Option<(&'t Entry, &'t Settings)> {
        let Op::Symbol(symbol) = self.parameter.op()? else {
            return None;
        };
        template.entries.iter().find_map(|entry| match &entry.item {
            Item::Parameter(settings)
                if symbol.origin == template.origin && symbol.address == entry.address() =>
            {
                Some((entry, settings))
            }
            _ => None,
        })
    }

    fn check(&self, settings: &Settings) -> Vec<Problem> {
        let mut found = Findings::default();
        found.walk().term(&self.value, &mut OnlyLiterals);
        if self.key == "reference" {
            let id = self.value.get("keyVault").and_then(|it| it.get("id"));
            let mismatch = id.and_then(|id| super::mismatch(id, "Microsoft.KeyVault/vaults"));
            found.extend(mismatch.map(|it| Problem::new(Cause::InvalidReference, it)));
        } else if !found.has_errors() {
            let refusal = refusal(self.value.unmarked(), settings);
            found.extend(refusal.map(|it| Problem::new(Cause::InvalidValue, it)));
            if settings.secure {
                let message = "the file will hold this secret in clear; use `key_vault`, or give \
                               the value on the command line";
                found.add(Problem::new(Cause::VisibleSecret, message));
            }
        }
        found.finish()
    }
}

/// Why ARM would refuse the value. The message does not quote it, since it may be a secret.
fn refusal(value: &Term, settings: &Settings) -> Option<String> {
    let is_allowed = |allowed: &Term| match (allowed.as_str(), value.as_str()) {
        (Some(allowed), Some(value)) => allowed.to_lowercase() == value.to_lowercase(),
        // For a list or an object, ARM's own comparison is looser than equality.
        _ => allowed.unmarked() == value || matches!(value, Term::List(_) | Term::Object(_)),
    };
    if !settings.allowed.is_empty() && !settings.allowed.iter().any(is_allowed) {
        return Some("this is not one of the parameter's allowed values".to_owned());
    }
    let size = match value {
        Term::Number(number) => number.as_i64()?,
        Term::String(text) => text.encode_utf16().count().try_into().ok()?,
        Term::List(items) => items.len().try_into().ok()?,
        _ => return None,
    };
    let is_broken = |(keyword, limit): &&(&str, i64)| match keyword.starts_with("min") {
        true => size < *limit,
        false => size > *limit,
    };
    let (keyword, limit) = settings.limits.iter().find(is_broken)?;
    Some(format!(
        "this is beyond the parameter's `{keyword}` of {limit}"
    ))
}

struct OnlyLiterals;

impl<'t> Format<'t> for OnlyLiterals {
    fn operation(&mut self, _: &'t Op, walk: &mut Walk<'t, '_>) {
        let message = "a parameter file holds only literals; make this the parameter's default";
        walk.report(Cause::NotAllowed, message);
    }
}

// This shows no values, since they may be secrets.
impl fmt::Debug for ParameterFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ParameterFile").finish_non_exhaustive()
    }
}
