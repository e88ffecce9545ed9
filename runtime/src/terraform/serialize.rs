//! One value in Terraform's syntaxes, outside of a stack.

use super::document::{Body, Lowering, Reading};
use super::print::{Json, Printer};
use super::stack::{Verifier, Visited};
use crate::check::Findings;
use crate::tree::{Cause, Error, Field, Kind, Problem, Result, Term, with_room};
use crate::typed::Generated;

/// Gives a value in Terraform's JSON syntax. Every generated type has it.
pub trait ToTerraform {
    /// The value as it stands in a `.tf.json` file: references are `${…}`, and text is escaped.
    fn to_terraform(&self) -> Result<serde_json::Value>;
}

/// Gives a value in HCL. Every generated type has it.
pub trait ToHcl {
    /// For a provider's struct, the attributes and blocks that stand between its braces. For any
    /// other type, an expression.
    fn to_hcl(&self) -> Result<String>;
}

enum Form {
    Body(Body),
    Value(Term),
}

fn form(kind: Kind, term: Term) -> Form {
    match kind {
        Kind::Struct(fields) if Field::are_terraforms(fields()) => {
            Form::Body(Lowering::new(Reading::Expression).body(term, fields()))
        }
        _ => Form::Value(term),
    }
}

fn verify(check: impl FnOnce(&mut Verifier<'_>, &mut Findings)) -> Result<()> {
    let mut findings = Findings::default();
    check(&mut Verifier::default(), &mut findings);
    Error::check(findings.finish())
}

fn to_value(print: impl FnOnce(&mut Json)) -> Result<serde_json::Value> {
    let mut json = Json::default();
    json.protects_numbers = true;
    print(&mut json);
    serde_json::from_str(&json.finish())
        .map_err(|cause| Problem::new(Cause::OverLimit, cause.to_string()).into())
}

fn body_to_value(body: &Body) -> Result<serde_json::Value> {
    verify(|verifier, findings| verifier.check_body(body, &[], findings))?;
    to_value(|json| json.body(body))
}

impl Form {
    fn to_terraform(&self) -> Result<serde_json::Value> {
        match self {
            Self::Body(body) => body_to_value(body),
            Self::Value(term) => {
                verify(|verifier, findings| verifier.check_term(term, &[], findings))?;
                to_value(|json| json.value(term, Reading::Expression))
            }
        }
    }

    fn to_hcl(&self) -> Result<String> {
        let mut printer = Printer::default();
        match self {
            Self::Body(body) => {
                verify(|verifier, findings| verifier.check_body(body, &[], findings))?;
                printer.body(body, 0);
            }
            Self::Value(term) => {
                verify(|verifier, findings| verifier.check_term(term, &[], findings))?;
                printer.value(term);
            }
        }
        printer.out.push('\n');
        Ok(printer.out.trim_start_matches('\n').to_owned())
    }
}

fn to_terraform(kind: Kind, term: Term) -> Result<serde_json::Value> {
    with_room(|| form(kind, term).to_terraform())?
}

fn to_hcl(kind: Kind, term: Term) -> Result<String> {
    with_room(|| form(kind, term).to_hcl())?
}

impl<G: Generated> ToTerraform for G {
    fn to_terraform(&self) -> Result<serde_json::Value> {
        to_terraform(G::KIND, self.to_term())
    }
}

impl<G: Generated> ToHcl for G {
    fn to_hcl(&self) -> Result<String> {
        to_hcl(G::KIND, self.to_term())
    }
}

impl ToTerraform for Visited<'_> {
    fn to_terraform(&self) -> Result<serde_json::Value> {
        let parts = &*self.parts;
        with_room(|| body_to_value(&parts.body(parts.arguments())))?
    }
}
