//! Changes to a body after it has been laid out, where no schema has a say.

use super::{Body, Item, Reading, Section};
use crate::tree::terraform::call;
use crate::tree::{Cause, Field, Kind, Op, Syntax, Term};

#[derive(Clone)]
pub(crate) struct Patch {
    pub path: Vec<String>,
    pub change: Change,
    /// A policy has set a field, which unlike an escape hatch says nothing about the other fields.
    pub is_from_policy: bool,
}

#[derive(Clone)]
pub(crate) enum Change {
    Set(Term),
    Append(Body),
    /// The attribute or the blocks of this name give way to these items, if there are any.
    Replace(Body),
    Remove,
}

type Outcome = Result<(), String>;

impl Patch {
    pub fn new(path: &[&str], change: Change) -> Self {
        let path = path.iter().map(|&step| step.to_owned()).collect();
        Self {
            path,
            change,
            is_from_policy: false,
        }
    }

    /// Whether it is for the `lifecycle` block, which is laid out after the arguments.
    pub fn is_for_lifecycle(&self) -> bool {
        self.is_in("lifecycle")
    }

    /// Whether it is for the attribute or the blocks of this name, or for a part of them.
    pub fn is_in(&self, name: &str) -> bool {
        self.path.first().is_some_and(|first| first == name)
    }

    /// Patches a value instead of a body, with the last `steps` of the path. Says whether it could.
    pub fn apply_to_value(&self, value: &mut Term, steps: usize) -> bool {
        let (mut patched, path) = (value.clone(), &self.path[self.path.len() - steps..]);
        matches!(self.change, Change::Set(_) | Change::Remove)
            && (self.in_value(&mut patched, path).map(|()| *value = patched)).is_ok()
    }

    /// Puts an unknown in the place of all that this may change in a struct's value.
    pub fn hide(&self, mut value: &mut Term) {
        for step in &self.path {
            if !matches!(value.unmarked(), Term::Object(_)) {
                break;
            }
            let Term::Object(entries) = value.unmarked_mut() else {
                return;
            };
            let position = entries.iter().position(|(key, _)| key == step);
            let position = position.unwrap_or_else(|| {
                entries.push((step.clone().into(), Term::Null));
                entries.len() - 1
            });
            value = &mut entries[position].1;
        }
        *value = Op::Missing.into();
    }

    /// `fields` tell the blocks that are not there yet from attributes.
    pub fn apply(&self, body: &mut Body, fields: &'static [Field]) {
        if let Err(cause) = self.in_body(body, fields, &self.path) {
            body.mistake(
                "",
                Cause::FailedPatch,
                format!("cannot patch {:?}: {cause}", self.path),
            );
        }
    }

    fn in_body(&self, body: &mut Body, fields: &'static [Field], path: &[String]) -> Outcome {
        let Some((name, rest)) = path.split_first() else {
            let Change::Append(block) = &self.change else {
                return Err("the path must end in a name".into());
            };
            body.items.extend(block.items.iter().cloned());
            return Ok(());
        };
        let is_named = |section: &Section| {
            section.kind == *name || (section.kind == "dynamic" && section.labels == [name.clone()])
        };
        let block = Field::find(fields, name).filter(|field| field.syntax != Syntax::Attribute);
        let is_single = block.is_some_and(|field| matches!(field.kind, Kind::Struct(_)));
        let adds_inside = !rest.is_empty() && !matches!(self.change, Change::Remove);
        if is_single && adds_inside && !body.blocks().any(is_named) {
            body.block(Section::new(name.clone(), &[], Body::default()));
        }
        let has_blocks = body.blocks().any(is_named);
        let existing = body.attributes().find(|attribute| attribute.name == *name);
        let is_bare = existing.is_some_and(|attribute| attribute.reading == Reading::Bare);
        let existing = existing.map(|attribute| attribute.value.clone());
        let remove = |body: &mut Body| {
            body.items.retain(|item| match item {
                Item::Attribute(attribute) => attribute.name != *name,
                Item::Block(section) => !is_named(section),
                Item::Warning(..) | Item::Gap => true,
            });
        };
        match (&self.change, rest) {
            (Change::Replace(new), _) => {
                remove(body);
                for item in new.items.iter().cloned() {
                    match item {
                        Item::Attribute(it) => body.set(it.name, it.value, it.reading),
                        other => body.items.push(other),
                    }
                }
            }
            (Change::Append(_), _) if existing.is_some() => {
                return Err(format!("`{name}` is an attribute; use `set_attribute`"));
            }
            (Change::Append(block), []) => body.block(Section::named(name, &[], block.clone())),
            (Change::Remove, []) if has_blocks || existing.is_some() => remove(body),
            (Change::Set(_), []) if has_blocks || block.is_some() => {
                return Err(format!("`{name}` is a block; use `add_block`"));
            }
            _ if has_blocks => {
                let position = rest.first().and_then(|step| step.parse::<usize>().ok());
                let rest = &rest[usize::from(position.is_some())..];
                let blocks = body.items.iter_mut().filter_map(|item| match item {
                    Item::Block(section) if is_named(section) => content(section),
                    _ => None,
                });
                let mut chosen = (blocks.enumerate())
                    .filter(|(index, _)| position.is_none_or(|position| position == *index))
                    .peekable();
                if chosen.peek().is_none() {
                    return Err(format!("there are not that many `{name}` blocks"));
                }
                let fields = block.and_then(|field| field.kind.struct_fields());
                let fields = fields.unwrap_or_default();
                chosen.try_for_each(|(_, inner)| self.in_body(inner, fields, rest))?;
            }
            _ if block.is_some() => return Err(format!("there is no `{name}` block")),
            (Change::Append(_), _) => return Err(format!("there is no `{name}` block")),
            (Change::Remove, _) if existing.is_none() => {
                return Err(format!("`{name}` is not set"));
            }
            _ => {
                let mut value = existing.unwrap_or(Term::Null);
                self.in_value(&mut value, rest)?;
                let reading = match is_bare && !rest.is_empty() {
                    true => Reading::Bare,
                    false => Reading::Expression,
                };
                body.set(name.clone(), value, reading);
            }
        }
        Ok(())
    }

    fn in_value(&self, value: &mut Term, path: &[String]) -> Outcome {
        let Some((step, rest)) = path.split_first() else {
            if let Change::Set(new) = &self.change {
                value.clone_from(new);
            }
            return Ok(());
        };
        let removes = matches!(self.change, Change::Remove);
        let missing = || format!("`{step}` is not set");
        let value = value.unmarked_mut();
        if value.is_missing() {
            *value = Term::Null;
        }
        match value {
            Term::Null => {
                *value = Term::Object(Vec::new());
                return self.in_value(value, path);
            }
            Term::Object(entries) => match entries.iter().position(|(key, _)| key == step) {
                Some(position) if removes && rest.is_empty() => drop(entries.remove(position)),
                Some(position) => self.in_value(&mut entries[position].1, rest)?,
                None if removes => return Err(missing()),
                None => {
                    let mut new = Term::Null;
                    self.in_value(&mut new, rest)?;
                    entries.push((step.clone().into(), new));
                }
            },
            Term::List(items) => match step.parse::<usize>().ok().filter(|at| *at < items.len()) {
                Some(position) if removes && rest.is_empty() => drop(items.remove(position)),
                Some(position) => self.in_value(&mut items[position], rest)?,
                None => return Err(format!("a list of {} has no item `{step}`", items.len())),
            },
            Term::Op(_) if removes || !rest.is_empty() => {
                return Err(format!("`{step}` is inside an expression"));
            }
            Term::Op(_) => {
                let mut added = Term::Null;
                self.in_value(&mut added, path)?;
                *value = call("merge", vec![value.clone(), added]);
            }
            _ => return Err(format!("{} has no `{step}`", value.describe())),
        }
        Ok(())
    }
}

/// The body that a block's arguments are in.
fn content(section: &mut Section) -> Option<&mut Body> {
    if section.kind != "dynamic" {
        return Some(&mut section.body);
    }
    match section.body.items.last_mut()? {
        Item::Block(content) => Some(&mut content.body),
        _ => None,
    }
}
