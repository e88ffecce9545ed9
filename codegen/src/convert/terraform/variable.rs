//! Variables, and the structs for their object types.

use heck::ToUpperCamelCase;

use super::guesses::Guess;
use super::stack::{Call, Object, ObjectField, Stack, call};
use crate::convert::comments::{body_span, node_span};
use crate::convert::rust::{Link, Member, Remark, Struct, is_in_scope, quoted, word};
use crate::convert::translate::{Parameter, Rules};
use crate::convert::types::{Ty, TypeDef};
use crate::input::hcl::expect::flag;
use crate::input::hcl::{Attribute, Block, Body, Kind, Node, Outcome};
use crate::model::Presence;
use crate::passes::name::{Namespace, distinct, spell};

/// `object!` takes a level of the compiler's limit on recursion for each field.
const MOST_FIELDS: usize = 50;

/// Whether `object!` can have a field that is called the same in Rust and in Terraform.
fn is_field_name(name: &str) -> bool {
    name != "bool" && distinct(Namespace::Fields, &[name]) == [name]
}

/// The attributes of an object that `object!` can declare.
pub(super) fn fields_of(node: &Node) -> Option<Body> {
    node.body(false).filter(|body| {
        (1..=MOST_FIELDS).contains(&body.items.len())
            && body.attributes().all(|it| is_field_name(&it.name))
    })
}

pub(super) fn singular(name: &str) -> &str {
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
        let unit = body.at.file;
        let objects = (self.objects.len(), self.units[unit].objects.len());
        let (mut ty, mut is_exact) = (Ty::Dynamic, true);
        match (constraint, default.map(|node| &node.kind)) {
            (Some(it), _) => ty = self.constraint(&it.value, name, &mut is_exact)?,
            (None, Some(Kind::Text(_))) => ty = Ty::String,
            (None, Some(Kind::Number(_))) => ty = Ty::Number,
            (None, Some(Kind::Bool(_))) => ty = Ty::Bool,
            (None, _) => {}
        }
        // A default is converted only to the type that is written.
        let mut rules = Rules::Converting;
        if let Some(Guess::Used(guess)) = self.guesses.0.get(&format!("var.{name}")) {
            (ty, is_exact, rules) = (guess.clone(), false, Rules::Exact);
        }
        let mut links = Vec::new();
        if let Some(default) = default {
            let mut check = |ty: &Ty| {
                let value = |it: &mut crate::convert::translate::Translator<'_>| {
                    it.check(default, ty, rules, true)
                };
                self.translator.attempt(|it| it.value(name, value))
            };
            let typed = match check(&ty) {
                Ok(typed) => typed,
                // Terraform drops the keys that the type lacks, and a builder cannot have them.
                Err(_) => {
                    (ty, is_exact) = (Ty::Dynamic, false);
                    self.objects.truncate(objects.0);
                    self.units[unit].objects.truncate(objects.1);
                    check(&ty)?
                }
            };
            links.push(Link::new("default", vec![typed.argument()]));
            let own = body.items.iter().filter(|it| it.name() == "default");
            own.for_each(|it| links = self.translator.remarked(it, links.drain(..)));
        }
        match constraint {
            None => links.insert(0, Link::new("without_type", Vec::new())),
            Some(constraint) if !is_exact => {
                links.insert(0, self.raw_type(name, constraint, rules))
            }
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
            let mut own = [self.condition_on(validation, value)?];
            (self.translator).remark_on(|| body_span(&validation.body), &mut own);
            links.extend(own);
        }
        let start = word("Variable").of("::<", self.translator.catalog.spell(&ty));
        let variable = start.item("new").call(Vec::new()).chain(links);
        Ok(call("variable", vec![quoted(name), variable], Some(ty)))
    }

    fn raw_type(&mut self, name: &str, constraint: &Attribute, rules: Rules) -> Link {
        // A guess says more than the constraint, so nothing is lost with it.
        self.translator.tally.raw_values += usize::from(rules != Rules::Exact);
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
        let Some(body) = fields_of(node) else {
            *is_exact = false;
            return Ok(Ty::Dynamic);
        };
        let mut fields = Vec::new();
        for Attribute {
            name, value, at, ..
        } in body.attributes()
        {
            let (ty, presence) = match &value.kind {
                Kind::Call {
                    name, arguments, ..
                } if name == "optional" && !arguments.is_empty() => {
                    *is_exact &= arguments[1..].iter().all(Node::is_null);
                    (&arguments[0], Presence::Optional)
                }
                _ => (value, Presence::Required),
            };
            let field = (name.clone(), self.constraint(ty, name, is_exact)?, presence);
            let span = *at..=*node_span(value).end();
            let remarks = (self.module.comments).within(span, |it| self.add_remarks_on_objects(it));
            fields.push((field, remarks));
        }
        Ok(self.declare(name, node.at.file, fields))
    }

    /// A struct with these fields and their comments: an earlier one, or else a new one in the file `unit`.
    pub(super) fn declare(
        &mut self,
        name: &str,
        unit: usize,
        fields: Vec<(ObjectField, Vec<Remark>)>,
    ) -> Ty {
        let (fields, remarks): (Vec<_>, Vec<_>) = fields.into_iter().unzip();
        if let Some(same) = self.objects.iter().find(|object| object.fields == fields) {
            return same.ty.clone();
        }
        let mut name = crate::passes::name::snake(name).to_upper_camel_case();
        if is_in_scope(&name)
            || name == "Self"
            || name.ends_with("Handles")
            || !name.starts_with(char::is_alphabetic)
        {
            name.insert_str(0, "Input");
        }
        let is_taken = |name: &str| self.objects.iter().any(|object| object.name == name);
        let mut numbered = (2..).map(|number| format!("{name}{number}"));
        let name = if is_taken(&name) {
            numbered.find(|it| !is_taken(it)).unwrap_or_default()
        } else {
            name
        };
        let mut members = Vec::new();
        for ((name, ty, presence), remarks) in fields.iter().zip(remarks) {
            let ty = self.translator.catalog.spell(ty);
            let ty = match presence {
                Presence::Required => ty,
                _ => word("Option").of("<", ty),
            };
            members.push(Member {
                remarks,
                ..Member::new(&spell(name), ty)
            });
        }
        let unit = &mut self.units[unit];
        let module = unit.module.iter().map(|it| format!("{it}::"));
        let path = format!("{}::{}{name}", self.site.home, String::from_iter(module));
        unit.objects.push(Struct {
            name: name.clone(),
            members,
        });
        let plain = (fields.iter()).map(|(name, ty, it)| (&**name, ty.clone(), it.clone()));
        let ty = (self.translator.catalog).define(TypeDef::plain(&path, plain.collect()));
        self.objects.push(Object {
            name,
            fields,
            ty: ty.clone(),
        });
        ty
    }
}
