//! The inside of a resource, read from HCL and printed again with no help from Ironform.

use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::structure::{self, Structure};
use serde_json::{Map, Value};

use crate::checks::terraform::providers::UNKNOWN;

/// Terraform reads these itself.
const META: [&str; 7] = [
    "connection",
    "count",
    "depends_on",
    "for_each",
    "lifecycle",
    "provider",
    "provisioner",
];

#[derive(Clone)]
pub struct Body(pub Vec<(String, Item)>);

#[derive(Clone)]
pub enum Item {
    /// Each part that is not a literal is [`UNKNOWN`], so a resource needs nothing around it.
    Attribute(Value),
    Block(Body),
    /// The `content` of a dynamic block, whose collection is not known.
    Dynamic(Body),
}

impl Body {
    pub fn of_resource(body: &structure::Body) -> Self {
        let mut body = Self::read(body);
        body.0.retain(|(name, _)| !META.contains(&name.as_str()));
        body
    }

    fn read(body: &structure::Body) -> Self {
        let item = |structure: &Structure| match structure {
            Structure::Attribute(it) => (
                it.key.as_str().to_owned(),
                Item::Attribute(literal(&it.value)),
            ),
            Structure::Block(block) => {
                match (&block.labels[..], block.body.get_blocks("content").next()) {
                    ([label], Some(content)) if block.has_ident("dynamic") => {
                        let content = Self::read(&content.body);
                        (label.as_str().to_owned(), Item::Dynamic(content))
                    }
                    _ => (
                        block.ident.as_str().to_owned(),
                        Item::Block(Self::read(&block.body)),
                    ),
                }
            }
        };
        Self(body.iter().map(item).collect())
    }

    pub fn to_hcl(&self) -> String {
        let item = |(name, item): &(String, Item)| match item {
            Item::Attribute(value) => {
                // JSON is an expression of HCL, once what would start a template is escaped.
                let escaped = value.to_string().replace("${", "$${").replace("%{", "%%{");
                let code = escaped.replace(&format!("\"${UNKNOWN}\""), "var.unknown");
                format!("{name} = {code}\n")
            }
            Item::Block(body) => format!("{name} {{\n{}}}\n", body.to_hcl()),
            Item::Dynamic(body) => format!(
                "dynamic \"{name}\" {{\nfor_each = var.unknown\ncontent {{\n{}}}\n}}\n",
                body.to_hcl()
            ),
        };
        self.0.iter().map(item).collect()
    }
}

fn literal(expression: &Expression) -> Value {
    let known = match expression {
        Expression::Null(_) => Some(Value::Null),
        Expression::Bool(value) => Some((*value.value()).into()),
        Expression::Number(number) => number.value().to_string().parse().ok(),
        Expression::String(text) => Some(text.value().as_str().into()),
        Expression::Array(items) => Some(items.iter().map(literal).collect()),
        Expression::Object(entries) => {
            let entries = entries.iter().map(|(key, value)| {
                let key = match key {
                    ObjectKey::Ident(name) => name.as_str(),
                    ObjectKey::Expression(key) => key.as_str()?,
                };
                Some((key.to_owned(), literal(value.expr())))
            });
            entries.collect::<Option<Map<_, _>>>().map(Value::from)
        }
        _ => None,
    };
    known.unwrap_or_else(|| UNKNOWN.into())
}
