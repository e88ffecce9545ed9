//! Variables, and the structs for their object types.

use heck::ToUpperCamelCase;

use super::stack::{Call, Object, Stack, call};
use crate::convert::rust::{Link, is_in_scope, quoted, word};
use crate::convert::translate::{Parameter, Rules};
use crate::convert::types::{Ty, TypeDef};
use crate::input::hcl::expect::flag;
use crate::input::hcl::{Attribute, Block, Kind, Node, Outcome};
use crate::model::Presence;
use crate::passes::name::{Namespace, distinct, spell};

/// `object!` takes a level of the compiler's limit on recursion for each field.
const MOST_FIELDS: usize = 50;

/// Whether `object!` can have a field that is called the same in Rust and in Terraform.
fn is_field_name(name: &str) -> bool {
    name != "bool" && distinct(Namespace::Fields, &[name]) == [name]
}

fn singular(name: &str) -> &str {
    let is_plural = !["ss", "us", "ies", "ses"]
        .iter()
        .any(|end| name.ends_with(end));
    name.strip_suffix('s').filter(|_| is_plural).unwrap_or(name)
}

impl Stack<'_> {
    pub(super) fn variable(&mut self, block: &Block) -> Outcome<Call> {
        let (name, body) = (&block.labels[0], &block.body);
        let default = body.get("default");
        // The runtime takes only plain data for a default.
        if body.get("deprecated").is_some() || default.is_some_and(|it| !it.is_literal()) {
            return self.verbatim(block);
        }
        let known = [
            "type",
            "default",
            "description",
            "sensitive",
            "ephemeral",
            "nullable",
        ];
        body.allow(&known, &["validation"])?;
        let constraint = body.attributes().find(|it| it.name == "type");
        let objects = self.objects.len();
        let (mut ty, mut is_exact) = (Ty::Dynamic, true);
        match (constraint, default.map(|node| &node.kind)) {
            (Some(it), _) => ty = self.constraint(&it.value, name, &mut is_exact)?,
            (None, Some(Kind::Text(_))) => ty = Ty::String,
            (None, Some(Kind::Number(_))) => ty = Ty::Number,
            (None, Some(Kind::Bool(_))) => ty = Ty::Bool,
            (None, _) => {}
        }
        let mut links = Vec::new();
        if let Some(default) = default {
            let mut check = |ty: &Ty| {
                let value = |it: &mut crate::convert::translate::Translator<'_>| {
                    it.check(default, ty, Rules::Converting, true)
                };
                self.translator.attempt(|it| it.value(name, value))
            };
            let typed = match check(&ty) {
                Ok(typed) => typed,
                // Terraform drops the keys that the type lacks, and a builder cannot have them.
                Err(_) => {
                    (ty, is_exact) = (Ty::Dynamic, false);
                    self.objects.truncate(objects);
                    check(&ty)?
                }
            };
            links.push(Link::new("default", vec![typed.argument()]));
        }
        match constraint {
            None => links.insert(0, Link::new("without_type", Vec::new())),
            Some(constraint) if !is_exact => links.insert(0, self.raw_type(name, constraint)),
            Some(_) => {}
        }
        name.clone_into(&mut self.translator.subject);
        links.extend(self.common_settings(body)?);
        if let Some(nullable) = body.get("nullable") {
            links.push(Link::new(
                "nullable",
                vec![word(flag(nullable)?.to_string())],
            ));
        }
        for validation in body.blocks() {
            let value = Parameter::new(format!("var.{name}"), "value", ty.clone());
            links.push(self.condition_on(validation, value)?);
        }
        let start = word("Variable").of("::<", self.translator.catalog.spell(&ty));
        let variable = start.item("new").call(Vec::new()).chain(links);
        Ok(call("variable", vec![quoted(name), variable], Some(ty)))
    }

    fn raw_type(&mut self, name: &str, constraint: &Attribute) -> Link {
        self.translator.tally.raw_values += 1;
        self.translator.subject = format!("{name} type");
        Link::new(
            "raw_type",
            vec![self.translator.text(&constraint.source).code],
        )
    }

    /// The nearest Rust type. It is not exact if the constraint says more.
    fn constraint(&mut self, node: &Node, name: &str, is_exact: &mut bool) -> Outcome<Ty> {
        let (keyword, arguments) = match &node.kind {
            Kind::Name(word) | Kind::Text(word) => (&**word, &[][..]),
            Kind::Call {
                name, arguments, ..
            } => (&**name, &arguments[..]),
            _ => ("", &[][..]),
        };
        let mut item = |item| self.constraint(item, singular(name), is_exact);
        Ok(match (keyword, arguments) {
            ("string", []) => Ty::String,
            ("number", []) => Ty::Number,
            ("bool", []) => Ty::Bool,
            ("any", []) => Ty::Dynamic,
            ("list", []) => Ty::Dynamic.list(),
            ("map", []) => Ty::Dynamic.map(),
            ("list", [inner]) => item(inner)?.list(),
            ("set", [inner]) => item(inner)?.set(),
            ("map", [inner]) => item(inner)?.map(),
            ("object" | "tuple", [inner]) => self.object(inner, name, is_exact)?,
            _ => return Err(node.at.mistake("this is not a type")),
        })
    }

    fn object(&mut self, node: &Node, name: &str, is_exact: &mut bool) -> Outcome<Ty> {
        let body = node.body(false).filter(|body| {
            let names: std::collections::HashSet<_> =
                body.attributes().map(|it| &*it.name).collect();
            (1..=MOST_FIELDS).contains(&names.len())
                && names.len() == body.items.len()
                && names.into_iter().all(is_field_name)
        });
        let Some(body) = body else {
            *is_exact = false;
            return Ok(Ty::Dynamic);
        };
        let mut fields = Vec::new();
        for Attribute { name, value, .. } in body.attributes() {
            let (ty, presence) = match &value.kind {
                Kind::Call {
                    name, arguments, ..
                } if name == "optional" && !arguments.is_empty() => {
                    *is_exact &= arguments[1..].iter().all(Node::is_null);
                    (&arguments[0], Presence::Optional)
                }
                _ => (value, Presence::Required),
            };
            fields.push((name.clone(), self.constraint(ty, name, is_exact)?, presence));
        }
        if let Some(same) = self.objects.iter().find(|object| object.fields == fields) {
            return Ok(same.ty.clone());
        }
        let mut name = crate::passes::name::snake(name).to_upper_camel_case();
        if is_in_scope(&name) || name == "Self" || !name.starts_with(char::is_alphabetic) {
            name.insert_str(0, "Input");
        }
        let is_taken = |name: &str| self.objects.iter().any(|object| object.name == name);
        let mut numbered = (2..).map(|number| format!("{name}{number}"));
        let name = if is_taken(&name) {
            numbered.find(|it| !is_taken(it)).unwrap_or_default()
        } else {
            name
        };
        let catalog = &mut *self.translator.catalog;
        let spelled = fields.iter().map(|(name, ty, presence)| match presence {
            Presence::Required => (spell(name), catalog.spell(ty)),
            _ => (spell(name), word("Option").of("<", catalog.spell(ty))),
        });
        let spelled = spelled.collect();
        let plain = fields
            .iter()
            .map(|(name, ty, it)| (&**name, ty.clone(), it.clone()));
        let ty = catalog.define(TypeDef::plain(&name, plain.collect()));
        self.objects.push(Object {
            name,
            spelled,
            fields,
            ty: ty.clone(),
        });
        Ok(ty)
    }
}
