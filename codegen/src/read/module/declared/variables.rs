//! `variable` and `output` blocks, with their type constraints and defaults.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::input::hcl::expect::{flag, literal_text};
use crate::input::hcl::{Block, Body, Kind, Node, Outcome};
use crate::read::module::interface::{Attribute, Constraint, Notes, Output, Variable};

/// Deeper types and defaults would make a snapshot that is too deep to read back.
const MOST_NESTED: usize = 30;

/// The names that a `module` block keeps for itself.
const RESERVED: [&str; 9] = [
    "count",
    "depends_on",
    "for_each",
    "lifecycle",
    "locals",
    "provider",
    "providers",
    "source",
    "version",
];

pub(super) fn variable(block: &Block) -> Outcome<Variable> {
    let (name, body) = (checked_name(block)?, &block.body);
    if RESERVED.contains(&name) {
        let message = format!("a variable cannot be called `{name}`, which a call uses itself");
        return Err(body.at.mistake(message));
    }
    let notes = notes(body)?;
    let default = body.get("default");
    let mut variable = Variable {
        ty: body
            .get("type")
            .map_or(Ok(Constraint::Any), |it| constraint(it, 0))?,
        optional: default.is_some(),
        default: default.and_then(data),
        never_null: !body.get("nullable").map_or(Ok(true), flag)?,
        notes,
    };
    // The snapshot and the docs are read more widely than the module may be.
    if variable.notes.sensitive {
        variable.default = None;
        forget_defaults(&mut variable.ty);
    }
    Ok(variable)
}

pub(super) fn output(block: &Block, inferred: Constraint) -> Outcome<Output> {
    checked_name(block)?;
    block.body.require("value")?;
    Ok(Output {
        ty: inferred,
        notes: notes(&block.body)?,
    })
}

fn checked_name(block: &Block) -> Outcome<&str> {
    let name = block.labels.first().map_or("", String::as_str);
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    match name.starts_with(|c: char| c.is_alphabetic() || c == '_') && name.chars().all(is_in_name)
    {
        true => Ok(name),
        false => Err(
            (block.body.at.mistake(format!("{name:?} cannot be a name")))
                .help("start with a letter or `_`, and use only letters, digits, `_` and `-`"),
        ),
    }
}

fn notes(body: &Body) -> Outcome<Notes> {
    let text = |name| {
        let given = body.get(name).filter(|node| !node.is_null());
        given
            .map(|node| literal_text(node).map(str::to_owned))
            .transpose()
    };
    let flag = |name| body.get(name).map_or(Ok(false), flag);
    Ok(Notes {
        // Terraform takes any constant expression here. Only its words are lost.
        description: text("description").ok().flatten().unwrap_or_default(),
        sensitive: flag("sensitive")?,
        ephemeral: flag("ephemeral")?,
        deprecated: text("deprecated")?,
    })
}

/// `depth` counts the types around it.
pub(super) fn constraint(node: &Node, depth: usize) -> Outcome<Constraint> {
    if depth > MOST_NESTED {
        let message = format!("this type is nested deeper than the limit of {MOST_NESTED} levels");
        return Err(node.at.mistake(message));
    }
    let inner = |node| constraint(node, depth + 1);
    let (keyword, arguments) = match &node.kind {
        Kind::Name(word) => (&**word, &[][..]),
        Kind::Call {
            name, arguments, ..
        } => (&**name, &arguments[..]),
        _ => ("", &[][..]),
    };
    Ok(match (keyword, arguments) {
        ("string", []) => Constraint::String,
        ("number", []) => Constraint::Number,
        ("bool", []) => Constraint::Bool,
        ("any", []) => Constraint::Any,
        ("list", []) => Constraint::Any.list(),
        ("map", []) => Constraint::Any.map(),
        ("list", [item]) => inner(item)?.list(),
        ("set", [item]) => inner(item)?.set(),
        ("map", [item]) => inner(item)?.map(),
        (
            "tuple",
            [
                Node {
                    kind: Kind::List(items),
                    ..
                },
            ],
        ) => Constraint::Tuple(items.iter().map(inner).collect::<Outcome<_>>()?),
        (
            "object",
            [
                Node {
                    kind: Kind::Object(entries),
                    ..
                },
            ],
        ) => {
            let mut attributes = BTreeMap::new();
            for (key, value) in entries {
                attributes.insert(literal_text(key)?.to_owned(), attribute(value, depth + 1)?);
            }
            Constraint::Object(attributes)
        }
        _ => {
            return Err((node.at.mistake("this is not a type")).help(
                "write one such as `string` or `list(object({ port = number }))`, without quotes",
            ));
        }
    })
}

fn attribute(node: &Node, depth: usize) -> Outcome<Attribute> {
    match &node.kind {
        Kind::Call {
            name, arguments, ..
        } if name == "optional" && (1..=2).contains(&arguments.len()) => Ok(Attribute {
            ty: constraint(&arguments[0], depth)?,
            optional: true,
            default: arguments.get(1).and_then(data).filter(|it| !it.is_null()),
        }),
        _ => Ok(constraint(node, depth)?.into()),
    }
}

fn forget_defaults(ty: &mut Constraint) {
    match ty {
        Constraint::List(item) | Constraint::Set(item) | Constraint::Map(item) => {
            forget_defaults(item);
        }
        Constraint::Tuple(items) => items.iter_mut().for_each(forget_defaults),
        Constraint::Object(attributes) => {
            for attribute in attributes.values_mut() {
                attribute.default = None;
                forget_defaults(&mut attribute.ty);
            }
        }
        Constraint::Any | Constraint::String | Constraint::Number | Constraint::Bool => {}
    }
}

/// The value of an expression that is plain data, if JSON holds it exactly.
pub(super) fn data(node: &Node) -> Option<Value> {
    data_below(node, MOST_NESTED)
}

fn data_below(node: &Node, room: usize) -> Option<Value> {
    let inner = |node| data_below(node, room.checked_sub(1)?);
    Some(match &node.kind {
        Kind::Null => Value::Null,
        Kind::Bool(value) => (*value).into(),
        Kind::Text(text) => text.as_str().into(),
        Kind::Number(number) => {
            let value: Value = number.to_string().parse().ok()?;
            (value.to_string().parse().ok().as_ref() == Some(number)).then_some(value)?
        }
        Kind::List(items) => items.iter().map(inner).collect::<Option<_>>()?,
        Kind::Object(entries) => {
            let entries = entries
                .iter()
                .map(|(key, value)| Some((key.text()?, inner(value)?)));
            let sorted: BTreeMap<&str, Value> = entries.collect::<Option<_>>()?;
            sorted.into_iter().collect()
        }
        _ => return None,
    })
}
