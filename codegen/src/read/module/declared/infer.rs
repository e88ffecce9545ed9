//! The types of a module's outputs, as far as they are certain.
//!
//! They follow from the variables' constraints, the providers' schemas and the modules that it calls.

use std::collections::{BTreeMap, HashMap};

use super::{Declared, ProviderSchemas, calls, provider_key, variables};
use crate::input::hcl::requirements::local_name;
use crate::input::hcl::{Block, Kind, Loop, Node, SPLAT_ITEM};
use crate::read::module::interface::Constraint;

/// How many locals deep a question may go.
const MOST_NESTED: usize = 64;

pub(super) fn outputs(
    module: &Declared,
    schemas: &ProviderSchemas,
) -> BTreeMap<String, Constraint> {
    let mut inference = Inference {
        module,
        schemas,
        known: HashMap::new(),
        bound: Vec::new(),
        depth: 0,
    };
    let typed = |(name, block): (&str, &Block)| {
        let stated = block
            .body
            .get("type")
            .and_then(|it| variables::constraint(it, 0).ok());
        let ty = stated.or_else(|| Some(inference.of(block.body.get("value")?)));
        (name.to_owned(), ty.unwrap_or_default().of_value().bounded())
    };
    module.all("output").map(typed).collect()
}

struct Inference<'m> {
    module: &'m Declared,
    schemas: &'m ProviderSchemas,
    /// The types of locals, resources and calls, by their addresses.
    known: HashMap<String, Constraint>,
    /// What the loops around the expression have declared, the innermost last.
    bound: Vec<(String, Constraint)>,
    depth: usize,
}

impl Inference<'_> {
    fn of(&mut self, node: &Node) -> Constraint {
        if let Some(ty) = self.declaration(node) {
            return ty;
        }
        match &node.kind {
            Kind::Null => Constraint::Any,
            Kind::Bool(_) | Kind::Unary("!", _) => Constraint::Bool,
            Kind::Number(_) | Kind::Unary(..) => Constraint::Number,
            Kind::Binary("+" | "-" | "*" | "/" | "%", _) => Constraint::Number,
            Kind::Binary(..) => Constraint::Bool,
            Kind::Text(_) | Kind::Template(_) => Constraint::String,
            Kind::List(items) => {
                Constraint::sequence(items.iter().map(|it| self.of(it)).collect()).bounded()
            }
            Kind::Object(entries) => self.object(entries).bounded(),
            Kind::Name(name) => self.bound_to(name).cloned().unwrap_or_default(),
            Kind::Attribute(owner, name) => self.of(owner).attribute(name),
            Kind::Index(collection, index) => indexed(&self.of(collection), index),
            Kind::Splat(collection, path) => {
                // A value that is no sequence counts as a list of itself.
                let item = match self.of(collection) {
                    sequence if sequence.is_sequence() => sequence.item(),
                    single => single,
                };
                (self.with(vec![(SPLAT_ITEM.to_owned(), item)], path)).list()
            }
            Kind::Conditional(parts) => Constraint::common(self.all(&parts[1..])),
            Kind::For(each) => self.looped(each).bounded(),
            Kind::Call {
                name,
                arguments,
                expands,
            } => {
                let mut types = self.all(arguments);
                if let Some(last) = types.pop_if(|_| *expands) {
                    types.extend(last.items());
                }
                calls::result(name, &types)
            }
        }
    }

    /// Without each literal `null`, which takes the type of the others.
    fn all(&mut self, nodes: &[Node]) -> Vec<Constraint> {
        let typed = nodes.iter().filter(|node| !node.is_null());
        typed.map(|node| self.of(node)).collect()
    }

    fn object(&mut self, entries: &[(Node, Node)]) -> Constraint {
        let values: Vec<_> = entries.iter().map(|(_, value)| self.of(value)).collect();
        let keys: Option<Vec<_>> = entries.iter().map(|(key, _)| key.text()).collect();
        match keys {
            Some(keys) => Constraint::object(keys.into_iter().zip(values)),
            None => Constraint::common(values).map(),
        }
    }

    fn looped(&mut self, each: &Loop) -> Constraint {
        let collection = self.of(&each.collection);
        let key = match &collection {
            Constraint::List(_) | Constraint::Tuple(_) => Constraint::Number,
            Constraint::Map(_) | Constraint::Object(_) => Constraint::String,
            // A set's items are their own keys.
            _ => collection.item(),
        };
        let key = each.key_name.clone().map(|name| (name, key));
        let item = (each.value_name.clone(), collection.item());
        let value = self.with(key.into_iter().chain([item]).collect(), &each.value);
        match (&each.key, each.groups) {
            (None, _) => value.list(),
            (Some(_), false) => value.map(),
            (Some(_), true) => value.list().map(),
        }
    }

    fn with(&mut self, names: Vec<(String, Constraint)>, node: &Node) -> Constraint {
        let outer = self.bound.len();
        self.bound.extend(names);
        let ty = self.of(node);
        self.bound.truncate(outer);
        ty
    }

    fn bound_to(&self, name: &str) -> Option<&Constraint> {
        let found = self.bound.iter().rfind(|(own, _)| own == name);
        found.map(|(_, ty)| ty)
    }

    /// The type of what `node` names, if it is the whole of a variable, a resource or the like.
    fn declaration(&mut self, node: &Node) -> Option<Constraint> {
        let address = node.declaration()?;
        if self.bound_to(node.words()?.first()?).is_some() {
            return None;
        }
        if let Some(known) = self.known.get(&address) {
            return Some(known.clone());
        }
        // Locals that refer to each other find this.
        self.known.insert(address.clone(), Constraint::Any);
        let outer = std::mem::take(&mut self.bound);
        self.depth += 1;
        let words: Vec<&str> = address.split('.').collect();
        let ty = (self.depth <= MOST_NESTED).then(|| self.declared(&words));
        let ty = ty.flatten().unwrap_or_default();
        self.depth -= 1;
        self.bound = outer;
        self.known.insert(address, ty.clone());
        Some(ty)
    }

    fn declared(&mut self, address: &[&str]) -> Option<Constraint> {
        let module = self.module;
        let (block, instance) = match *address {
            ["var", name] => return Some(module.variables.get(name)?.ty.clone()),
            ["local", name] => return Some(self.of(module.local(name)?)),
            ["path", "module" | "root" | "cwd"] | ["terraform" | "tofu", "workspace"] => {
                return Some(Constraint::String);
            }
            ["module", name] => {
                let called = module.called.get(name);
                let outputs = called.map(|it| Constraint::object(outputs(it, self.schemas)));
                (module.find("module", &[name])?, outputs)
            }
            [kind, ty, name] => {
                let block = module.find(kind, &[ty, name])?;
                (block, self.resource(block, &format!("{kind}.{ty}")))
            }
            [ty, name] => {
                let block = module.find("resource", &[ty, name])?;
                (block, self.resource(block, ty))
            }
            _ => return None,
        };
        let instance = instance.unwrap_or_default();
        Some(
            match (block.body.get("count"), block.body.get("for_each")) {
                (Some(_), _) => instance.list(),
                (_, Some(_)) => instance.map(),
                _ => instance,
            },
        )
    }

    /// `id` is the resource's in its provider's model.
    fn resource(&self, block: &Block, id: &str) -> Option<Constraint> {
        if id == "terraform_data" {
            let others = ["input", "output", "triggers_replace"].map(|it| (it, Constraint::Any));
            let attributes = others.into_iter().chain([("id", Constraint::String)]);
            return Some(Constraint::object(attributes));
        }
        let source = self.module.providers.source(&local_name(block)?);
        let definition = self
            .schemas
            .get(&provider_key(&source))?
            .definitions
            .get(id)?;
        Some(Constraint::of_struct(definition.body.as_ref().ok()?, 0))
    }
}

fn indexed(collection: &Constraint, index: &Node) -> Constraint {
    match (collection, &index.kind) {
        (Constraint::Object(_), Kind::Text(name)) => collection.attribute(name),
        (Constraint::Tuple(items), Kind::Number(position)) => {
            let position = position.as_i64().and_then(|it| usize::try_from(it).ok());
            (position.and_then(|it| items.get(it)).cloned()).unwrap_or_default()
        }
        _ => collection.item(),
    }
}
