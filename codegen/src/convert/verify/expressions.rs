//! One spelling for expressions that mean the same.

use crate::input::hcl::{At, Kind, Loop, Node, without_replaced};

/// What a name means inside a loop or a `dynamic` block.
#[derive(Clone)]
pub(super) enum Meaning {
    /// The item of the loop that is this many loops deep: its key, its value, or an object of both.
    Item(usize, Option<&'static str>),
    /// An iterator that has only this value, with how many names that value can see.
    Only(Node, usize),
}

#[derive(Default)]
pub(super) struct Speller {
    /// With the innermost last.
    pub names: Vec<(String, Meaning)>,
    pub loops: usize,
    /// Inside `try` or `can`, where failing is a result.
    may_fail: bool,
}

pub(super) fn call(at: At, name: &str, arguments: Vec<Node>) -> Node {
    at.node(Kind::Call {
        name: name.to_owned(),
        arguments,
        expands: false,
    })
}

/// The opposite of a condition.
pub(super) fn negated(condition: Node) -> Node {
    condition.at.node(match condition.kind {
        Kind::Unary("!", operand) => operand.kind,
        _ => Kind::Unary("!", Box::new(condition)),
    })
}

/// `condition ? then : otherwise`, with no `!` before the condition.
pub(super) fn conditional(at: At, condition: Node, then: Node, otherwise: Node) -> Node {
    match condition.kind {
        Kind::Unary("!", _) => conditional(at, negated(condition), otherwise, then),
        _ => at.node(Kind::Conditional(Box::new([condition, then, otherwise]))),
    }
}

impl Speller {
    pub fn spell(&mut self, node: &Node) -> Node {
        let at = node.at;
        match &node.kind {
            Kind::Name(name) => self.name(name, at),
            Kind::Attribute(base, name) => self.attribute(base, name, at),
            Kind::Index(base, key) => match self.spell(key) {
                Node {
                    kind: Kind::Text(name),
                    ..
                } => self.attribute(base, &name, at),
                key => at.node(Kind::Index(self.spell(base).into(), key.into())),
            },
            Kind::For(each) => self.for_expression(each, at),
            _ => {
                let outer = self.may_fail;
                self.may_fail |=
                    matches!(&node.kind, Kind::Call { name, .. } if name == "try" || name == "can");
                let mut node = node.clone();
                for child in node.children_mut() {
                    *child = self.spell(child);
                }
                self.may_fail = outer;
                self.rewrite(node)
            }
        }
    }

    fn meaning(&self, name: &str) -> Option<&Meaning> {
        let found = self.names.iter().rfind(|(own, _)| own == name);
        found.map(|(_, meaning)| meaning)
    }

    fn name(&self, name: &str, at: At) -> Node {
        let Some(&Meaning::Item(depth, part)) = self.meaning(name) else {
            return at.node(Kind::Name(name.to_owned()));
        };
        let item = at.node(Kind::Name(format!("#{depth}")));
        match part {
            Some(part) => at.node(Kind::Attribute(item.into(), part.to_owned())),
            None => item,
        }
    }

    fn attribute(&mut self, base: &Node, name: &str, at: At) -> Node {
        if let Kind::Name(first) = &base.kind {
            match self.meaning(first).cloned() {
                Some(Meaning::Only(value, visible)) if name == "value" => {
                    let hidden = self.names.split_off(visible);
                    let value = self.spell(&value);
                    self.names.extend(hidden);
                    return value;
                }
                None if first == "resource" => return at.node(Kind::Name(name.to_owned())),
                _ => {}
            }
        }
        at.node(Kind::Attribute(self.spell(base).into(), name.to_owned()))
    }

    fn for_expression(&mut self, each: &Loop, at: At) -> Node {
        let (collection, outer) = (self.spell(&each.collection), self.names.len());
        let depth = self.loops;
        let key = each.key_name.clone();
        (self.names).extend(key.map(|name| (name, Meaning::Item(depth, Some("key")))));
        (self.names).push((each.value_name.clone(), Meaning::Item(depth, Some("value"))));
        self.loops += 1;
        let spelled = Loop {
            key_name: None,
            value_name: String::new(),
            collection,
            key: each.key.as_ref().map(|it| self.spell(it)),
            value: self.spell(&each.value),
            groups: each.groups,
            condition: each.condition.as_ref().map(|it| self.spell(it)),
        };
        self.loops = depth;
        self.names.truncate(outer);
        at.node(Kind::For(Box::new(spelled)))
    }

    /// `node` has its parts in their one spelling already.
    fn rewrite(&self, mut node: Node) -> Node {
        // The reader has done this, but a template may have turned out to be a literal since.
        if let Kind::Object(entries) = &mut node.kind {
            *entries = without_replaced(std::mem::take(entries));
        }
        let (at, repeats_a_key) = (node.at, node.repeats_a_key());
        at.node(match node.kind {
            Kind::Template(parts) => return self.template(parts, at),
            Kind::Conditional(parts) => {
                let [condition, then, otherwise] = *parts;
                return conditional(at, condition, then, otherwise);
            }
            Kind::Binary(sign @ ("==" | "!="), mut sides) => {
                // Two literals may come in either order, so they are put in that of their content.
                if sides[0].is_literal()
                    && (!sides[1].is_literal() || content(&sides[0]) > content(&sides[1]))
                {
                    sides.reverse();
                }
                let equal = Kind::Binary("==", sides);
                match sign {
                    "==" => equal,
                    _ => Kind::Unary("!", at.node(equal).into()),
                }
            }
            Kind::Object(mut entries) => {
                if !repeats_a_key && entries.iter().all(|(key, _)| key.text().is_some()) {
                    entries.sort_by(|a, b| a.0.text().cmp(&b.0.text()));
                }
                Kind::Object(entries)
            }
            Kind::Call {
                name,
                mut arguments,
                mut expands,
            } => {
                let is_list = |last: &mut Node| expands && matches!(last.kind, Kind::List(_));
                if let Some(Kind::List(items)) = arguments.pop_if(is_list).map(|it| it.kind) {
                    arguments.extend(items);
                    expands = false;
                }
                // Where its argument cannot be null, `tostring` is a template of that alone.
                if let ("tostring", [only], false) = (&*name, &arguments[..], expands)
                    && matches!(
                        only.kind,
                        Kind::Bool(_) | Kind::Number(_) | Kind::Text(_) | Kind::Template(_)
                    )
                {
                    return self.template(arguments, at);
                }
                if let ("range", [limit], false) = (&*name, &arguments[..], expands)
                    && matches!(&limit.kind, Kind::Number(it) if it.to_f64() >= 0.0)
                {
                    let [start, step] = [0, 1].map(|it| at.node(Kind::Number(it.into())));
                    arguments = vec![start, limit.clone(), step];
                }
                Kind::Call {
                    name,
                    arguments,
                    expands,
                }
            }
            other => other,
        })
    }

    fn template(&self, parts: Vec<Node>, at: At) -> Node {
        let mut joined: Vec<Node> = Vec::new();
        for part in parts {
            let inner = match part.kind {
                Kind::Template(inner) => inner,
                // A template converts its parts anyway.
                Kind::Call {
                    name,
                    arguments,
                    expands: false,
                } if name == "tostring" && arguments.len() == 1 => arguments,
                _ => vec![part],
            };
            for mut part in inner {
                match &part.kind {
                    Kind::Bool(value) => part.kind = Kind::Text(value.to_string()),
                    Kind::Number(value) if !value.to_string().contains('e') => {
                        part.kind = Kind::Text(value.to_string());
                    }
                    _ => {}
                }
                match (joined.last_mut().map(|last| &mut last.kind), part.text()) {
                    (_, Some("")) => {}
                    (Some(Kind::Text(last)), Some(text)) => last.push_str(text),
                    _ => joined.push(part),
                }
            }
        }
        match &joined[..] {
            [] => at.node(Kind::Text(String::new())),
            [only] if only.text().is_some() => at.node(only.kind.clone()),
            // The two differ only on null, where the template fails.
            [_] if !self.may_fail => call(at, "tostring", joined),
            _ => at.node(Kind::Template(joined)),
        }
    }
}

/// Plain data as HCL, with no escape but those that it must have.
pub(super) fn content(node: &Node) -> String {
    let parts = || node.children().into_iter().map(content).collect::<Vec<_>>();
    match &node.kind {
        Kind::Bool(value) => value.to_string(),
        Kind::Number(value) => value.to_string(),
        Kind::Text(text) => {
            let escaped = text.chars().map(|it| match it {
                '"' | '\\' | '$' | '%' | '\0'..' ' => format!("\\u{:04x}", u32::from(it)),
                _ => it.to_string(),
            });
            format!("\"{}\"", escaped.collect::<String>())
        }
        Kind::List(_) => format!("[{}]", parts().join(", ")),
        Kind::Object(_) => {
            let entries: Vec<_> = parts().chunks(2).map(|it| it.join(" = ")).collect();
            format!("{{ {} }}", entries.join(", "))
        }
        _ => "null".to_owned(),
    }
}
