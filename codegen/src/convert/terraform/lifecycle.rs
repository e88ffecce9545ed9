//! A resource's `lifecycle` block.

use super::stack::Stack;
use crate::convert::comments::{body_span, node_span};
use crate::convert::rust::{Link, strings};
use crate::convert::translate::Parameter;
use crate::convert::types::Ty;
use crate::input::hcl::expect::{address, flag, list};
use crate::input::hcl::{self, Body, Kind, Node, Outcome, SPLAT_ITEM};

/// Turns a path in `ignore_changes`, such as `labels.team`, into one that starts at [`SPLAT_ITEM`].
fn from_item(path: &Node) -> Outcome<Node> {
    let item = || Box::new(path.at.node(Kind::Name(SPLAT_ITEM.to_owned())));
    Ok(path.at.node(match &path.kind {
        // Old configurations put quotes around the whole path.
        Kind::Text(text) => return from_item(&hcl::parse_expression(text, path.at)?),
        Kind::Name(name) => Kind::Attribute(item(), name.clone()),
        Kind::Attribute(base, name) => Kind::Attribute(from_item(base)?.into(), name.clone()),
        Kind::Index(base, index) => Kind::Index(from_item(base)?.into(), index.clone()),
        _ => return Err(path.at.mistake("expected the name of a field")),
    }))
}

fn ends_in_first(path: &Node) -> bool {
    (path.address()).is_some_and(|it| it.ends_with("[0]") || it.ends_with(".0"))
}

/// `text`, in which no quoted key starts a template.
fn escaped(text: &str) -> String {
    text.replace("${", "$${").replace("%{", "%%{")
}

impl Stack<'_> {
    pub(super) fn lifecycle(&mut self, body: &Body, ty: &Ty) -> Outcome<Vec<Link>> {
        let flags = ["create_before_destroy", "prevent_destroy"];
        let others = ["enabled", "ignore_changes", "replace_triggered_by"];
        body.allow(
            &[&flags[..], &others].concat(),
            &["precondition", "postcondition", "action_trigger"],
        )?;
        let mut links = Vec::new();
        for attribute in body.attributes() {
            let (name, value, before) = (&*attribute.name, &attribute.value, links.len());
            match name {
                "enabled" => links.push(Link::new(name, vec![self.translator.condition(value)?])),
                "ignore_changes" if value.address().is_some_and(|word| word == "all") => {
                    links.push(Link::new("ignore_all_changes", Vec::new()));
                }
                // A handle takes `disk[0]` for the field, if that can have only one block.
                "ignore_changes" if list(value)?.iter().any(ends_in_first) => {
                    let paths = list(value)?.iter().map(address);
                    let paths = paths.collect::<Outcome<Vec<_>>>()?.join(", ");
                    let paths = self.translator.raw(&format!("[{}]", escaped(&paths)));
                    let arguments = vec![strings(&["lifecycle", name]), paths.code];
                    links.push(Link::new("set_attribute", arguments));
                }
                "ignore_changes" => {
                    let this = [Parameter::new(SPLAT_ITEM, "this", ty.clone())];
                    for path in list(value)? {
                        let path = from_item(path)?;
                        let field =
                            self.closure(&this, |it| Ok(it.translator.field_path(&path)?.code))?;
                        links.push(Link::new(name, vec![field]));
                    }
                }
                "replace_triggered_by" => {
                    for other in list(value)? {
                        links.push(Link::new(name, vec![self.address(other)?]));
                    }
                }
                _ if !value.is_literal() => {
                    let value = self.translator.untyped_value(value)?;
                    let arguments = vec![strings(&["lifecycle", name]), value];
                    links.push(Link::new("set_attribute", arguments));
                }
                _ => links.extend(flag(value)?.then(|| Link::new(name, Vec::new()))),
            }
            let span = || attribute.at..=*node_span(value).end();
            self.translator.remark_on(span, &mut links[before..]);
        }
        for block in body.blocks() {
            links.push(match &*block.kind {
                "precondition" => Link::new(&block.kind, self.condition(&block.body)?),
                "postcondition" => {
                    self.condition_on(block, Parameter::new("self", "this", ty.clone()))?
                }
                kind => {
                    let arguments = vec![
                        strings(&["lifecycle", kind]),
                        self.translator.verbatim(&block.body)?,
                    ];
                    Link::new("add_block", arguments)
                }
            });
            let last = links.len() - 1;
            (self.translator).remark_on(|| body_span(&block.body), &mut links[last..]);
        }
        Ok(links)
    }
}
