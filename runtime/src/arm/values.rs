//! The parameters, variables and outputs of a template, as they are written.

use std::collections::HashMap;

use super::parameter::Settings;
use super::resolve::{Meaning, Resolver, is_unknown};
use super::scope::Place;
use super::syntax::{self, call, object, text, to_data};
use super::template::{Entry, holds_secret};
use super::value_type::{RustType, ValueType};
use crate::tree::{Cause, Key, Op, Term};
use crate::typed::Type;

#[derive(Default)]
pub(super) struct Values {
    /// The entries so far, by the name of their section.
    pub sections: HashMap<&'static str, Vec<(Key, Term)>>,
    /// The parameters and variables that hold a secret, as `parameters('key')` and the like.
    secrets: Vec<Term>,
}

impl Values {
    pub fn parameter(
        &mut self,
        entry: &Entry,
        settings: &Settings,
        resolver: &mut Resolver<'_>,
    ) -> Meaning {
        self.secrets.extend(settings.secure.then(|| use_of(entry)));
        self.write(entry, &parameter(&entry.name, settings, resolver));
        Meaning::Parameter(use_of(entry))
    }

    pub fn variable(
        &mut self,
        entry: &Entry,
        given: &Term,
        resolver: &mut Resolver<'_>,
    ) -> Meaning {
        resolver.may_be_unused = true;
        let value = resolver.unwritten_value(given);
        if entry.name.eq_ignore_ascii_case("copy") {
            resolver.report(Cause::InvalidName, "ARM keeps the name `copy` for loops");
        }
        if is_unknown(&value) && resolver.findings.has_errors() {
            return Meaning::Nothing;
        }
        if self.is_secret(given, &value) {
            self.secrets.push(use_of(entry));
        }
        // ARM works out the variables before it deploys anything, so one that reads a resource
        // cannot be among them.
        let term = if syntax::contains(&value, syntax::reads_resource) {
            value
        } else {
            resolver.check_lengths(&value);
            self.write(entry, &value);
            (resolver.context.known.variables).insert(entry.name.clone(), value);
            use_of(entry)
        };
        Meaning::Variable {
            term,
            inlined: resolver.inlined(given),
            needs: resolver.needs.clone(),
        }
    }

    pub fn output(
        &mut self,
        entry: &Entry,
        ty: RustType,
        given: &Term,
        resolver: &mut Resolver<'_>,
    ) {
        let mut value = resolver.value(given);
        let is_secret = self.is_secret(given, &value);
        let remedy = "say what it is with `cast`, as in `.cast::<String>()` or `.cast::<i64>()`";
        let mut ty = choose_type(ty, Some(&value), remedy, resolver);
        if ty == ValueType::Fraction && value.op().is_some() {
            resolver.report(
                Cause::GuessedType,
                "ARM has no type for fractions, so this is declared and written as a string; say \
                 so with `functions::string`",
            );
            (ty, value) = (ValueType::String, call("string", [value]));
        }
        let ty = type_keyword(ty, is_secret, resolver);
        self.write(entry, &object([("type", ty), ("value", value)]));
    }

    fn write(&mut self, entry: &Entry, resolved: &Term) {
        let section = self.sections.entry(entry.section()).or_default();
        section.push((entry.name.clone().into(), to_data(resolved)));
    }

    /// The marks on `given` do not tell it all. If a tag is set to a secure parameter, the handle
    /// for that tag has no mark, but it is resolved to the parameter.
    fn is_secret(&self, given: &Term, resolved: &Term) -> bool {
        let is_declared = |op: &Op| self.secrets.iter().any(|it| it.op() == Some(op));
        holds_secret(given)
            || syntax::contains(resolved, |op| syntax::lists_secrets(op) || is_declared(op))
    }
}

/// `parameters('name')` or `variables('name')`.
fn use_of(entry: &Entry) -> Term {
    call(entry.section(), [text(&entry.name)])
}

/// The type to declare for `value`. If that has to be guessed, a warning gives the `remedy`.
fn choose_type(
    ty: RustType,
    value: Option<&Term>,
    remedy: &str,
    resolver: &mut Resolver<'_>,
) -> ValueType {
    let found = value.and_then(|value| resolver.context.known.type_of(value));
    ty.choose(found).unwrap_or_else(|guess| {
        if let (Ok(keyword), false) = (guess.keyword(false), resolver.findings.has_errors()) {
            let message = format!(
                "its type is not known, so it is declared `{keyword}`, and ARM will refuse any \
                 other value; {remedy}"
            );
            resolver.report(Cause::GuessedType, message);
        }
        guess
    })
}

fn type_keyword(ty: ValueType, is_secure: bool, resolver: &mut Resolver<'_>) -> Term {
    (ty.keyword(is_secure)).map_or_else(|message| resolver.fail(Cause::InvalidValue, message), text)
}

fn parameter(name: &str, settings: &Settings, resolver: &mut Resolver<'_>) -> Term {
    // ARM has no variables yet when it works out the defaults.
    resolver.inline_variables = true;
    resolver.place = Place::ParameterDefault;
    let default = settings.default.as_ref();
    let default = default.map(|value| resolver.early_field("defaultValue", value));
    let allowed = resolver.field("allowedValues", &Term::List(settings.allowed.clone()));

    let sample = (default.as_ref()).or(settings.allowed.first().map(Term::unmarked));
    let remedy = "declare it with a type such as `String`, `i64` or `Map<Dynamic>`";
    let mut ty = choose_type(settings.ty, sample, remedy, resolver);
    if ty == ValueType::Fraction && sample.is_some_and(|it| it.op().is_some()) {
        // A deployment that gives a whole number never evaluates the default.
        resolver.report(
            Cause::GuessedType,
            "ARM has no type for fractions, so this is declared `int`, which its default is not; \
             use a string, and `json` to read it",
        );
        ty = ValueType::Int;
    }
    let known = &mut resolver.context.known;
    known.parameter_types.insert(name.to_owned(), ty);
    (known.parameter_defaults).extend(default.clone().map(|value| (name.to_owned(), value)));
    let mut keys = vec![("type", type_keyword(ty, settings.secure, resolver))];

    if let Term::List(values) = &allowed
        && !values.is_empty()
    {
        let is_literal = |term: &Term| !syntax::contains(term, |_| true);
        if !is_literal(&allowed) {
            let message = "these must be literals";
            resolver
                .findings
                .report(Cause::NotAllowed, "allowedValues", message);
        } else if default
            .as_ref()
            .is_some_and(|it| is_literal(it) && !values.contains(it))
        {
            let message = "this is not one of the allowed values";
            resolver
                .findings
                .report(Cause::InvalidValue, "defaultValue", message);
        }
        keys.push(("allowedValues", allowed));
    }
    keys.extend(default.map(|value| ("defaultValue", value)));
    keys.extend(settings.limits.iter().map(|(key, n)| (*key, n.to_term())));
    if let Some(description) = &settings.description {
        keys.push(("metadata", object([("description", text(description))])));
    }
    object(keys)
}
