//! Provisioners and their connections.

use super::stack::Stack;
use crate::convert::rust::{Code, Link, quoted, strings, terraform};
use crate::convert::translate::Parameter;
use crate::convert::types::Ty;
use crate::input::hcl::{Block, Body, Item, Node, Outcome};

/// Whether a `Connection` says the same as `body`. It always writes a `host` and a `type`, which in
/// a provisioner would take the place of the resource's.
fn is_whole(body: &Body, in_provisioner: bool) -> bool {
    body.get("host").is_some() && !(in_provisioner && body.get("type").is_none())
}

impl Stack<'_> {
    /// The call for a resource's `connection` or `provisioner` block.
    pub(super) fn provisioning(&mut self, block: &Block, ty: &Ty) -> Outcome<Link> {
        if block.kind == "connection" && !is_whole(&block.body, false) {
            let settings = self.translator.untyped(&block.body)?;
            return Ok(Link::new(
                "add_block",
                vec![strings(&["connection"]), settings],
            ));
        }
        let this = [Parameter::new("self", "this", ty.clone())];
        let closure = self.closure(&this, |stack| match &*block.kind {
            "connection" => stack.connection(&block.body),
            _ => stack.provisioner(block),
        })?;
        Ok(Link::new(&block.kind, vec![closure]))
    }

    fn provisioner(&mut self, block: &Block) -> Outcome<Code> {
        let body = &block.body;
        let [kind] = &block.labels[..] else {
            return Err(body.at.mistake("a `provisioner` block takes 1 label"));
        };
        let names: Vec<&str> = body.attributes().map(|it| &*it.name).collect();
        body.allow(&names, &["connection"])?;
        let (whole, partial): (Vec<_>, Vec<_>) =
            body.blocks().partition(|it| is_whole(&it.body, true));
        let (constructor, required): (_, &[_]) = match &**kind {
            _ if !partial.is_empty() => ("new", &[]),
            "local-exec" => ("local_exec", &[("command", Ty::String)]),
            "remote-exec" if names.contains(&"inline") => {
                ("remote_exec", &[("inline", Ty::String.list())])
            }
            "file" if names.contains(&"source") => (
                "file",
                &[("source", Ty::String), ("destination", Ty::String)],
            ),
            _ => ("new", &[]),
        };
        let mut arguments = Vec::new();
        for (name, ty) in required {
            arguments.push(self.field(body, name, ty)?.argument());
        }
        if required.is_empty() {
            let blocks = Body {
                items: partial.into_iter().cloned().map(Item::Block).collect(),
                ..Body::default()
            };
            arguments = vec![quoted(kind), self.translator.untyped(&blocks)?];
        }
        let mut links = Vec::new();
        for attribute in body.attributes() {
            match (&*attribute.name, attribute.value.address().as_deref()) {
                (name, _) if required.iter().any(|(given, _)| *given == name) => {}
                ("when", Some("create")) | ("on_failure", Some("fail")) => {}
                ("when", Some("destroy")) => links.push(Link::new("on_destroy", Vec::new())),
                ("on_failure", Some("continue")) => {
                    links.push(Link::new("continue_on_failure", Vec::new()))
                }
                _ => links.push(self.translator.named_value("setting", attribute)?),
            }
        }
        for connection in whole {
            links.push(Link::new(
                "connection",
                vec![self.connection(&connection.body)?],
            ));
        }
        Ok(terraform("Provisioner")
            .item(constructor)
            .call(arguments)
            .chain(links))
    }

    fn connection(&mut self, body: &Body) -> Outcome<Code> {
        let names: Vec<&str> = body.attributes().map(|it| &*it.name).collect();
        body.allow(&names, &[])?;
        let protocol = body.get("type").and_then(Node::text);
        let protocol = protocol.filter(|it| ["ssh", "winrm"].contains(it));
        let host = self.field(body, "host", &Ty::String)?.argument();
        let given: &[&str] = if protocol.is_some() {
            &["host", "type"]
        } else {
            &["host"]
        };
        let mut code = terraform("Connection")
            .item(protocol.unwrap_or("ssh"))
            .call(vec![host]);
        for attribute in body.without(given).attributes() {
            code = code.chain([self.translator.named_value("setting", attribute)?]);
        }
        Ok(code)
    }
}
