//! Calls of modules.

use super::resource::Instance;
use super::stack::Stack;
use crate::convert::catalog::Key;
use crate::convert::rust::{Link, quoted, strings, terraform};
use crate::convert::translate::Rules;
use crate::convert::types::Ty;
use crate::input::hcl::expect::address;
use crate::input::hcl::{Block, Body, Item, Kind, Outcome};

impl Stack<'_> {
    /// `arguments` are those of `block`, without its meta-arguments.
    pub(super) fn module_call(&mut self, block: &Block, arguments: &Body) -> Outcome<Instance> {
        let names: Vec<&str> = arguments.attributes().map(|it| &*it.name).collect();
        arguments.allow(&names, &[])?;
        let source = arguments.require("source")?;
        let key = self.module.callee(block).map(Key::Module);
        if let Some(id) = key.and_then(|key| self.translator.catalog.find(&key)) {
            let inputs = arguments.without(&["source", "providers"]);
            let typed = self.translator.builder(&inputs, id, Rules::Exact)?;
            let (links, patches) = self.passed_providers(arguments, true)?;
            return Ok(Instance::new(typed.code, typed.ty).with([links, patches].concat()));
        }
        let (mut links, mut patches) = self.passed_providers(arguments, false)?;
        for item in &arguments.items {
            let Item::Attribute(attribute) = item else {
                continue;
            };
            let link = match (&*attribute.name, &attribute.value.kind) {
                ("source", Kind::Text(_)) | ("providers", Kind::Object(_)) => continue,
                ("version", Kind::Text(text)) => Link::new("version", vec![quoted(text)]),
                // OpenTofu takes variables in these.
                (name @ ("source" | "version"), _) => {
                    let value = self.translator.untyped_value(&attribute.value)?;
                    patches.push(Link::new("set_attribute", vec![strings(&[name]), value]));
                    continue;
                }
                _ => self.translator.named_value("input", attribute)?,
            };
            links.extend(self.translator.remarked(item, [link]));
        }
        let (ty, source) = (
            terraform("Module"),
            quoted(source.text().unwrap_or_default()),
        );
        let start = ty.clone().item("new").call(vec![source]);
        let code = self.translator.chained("call", &ty, start, links);
        Ok(Instance::new(code, Ty::Module).with(patches))
    }

    /// The calls for `providers`: those with a handle, and those that only a declaration has.
    fn passed_providers(&mut self, body: &Body, is_typed: bool) -> Outcome<(Vec<Link>, Vec<Link>)> {
        let (mut links, mut patches) = (Vec::new(), Vec::new());
        let entries = match body.get("providers").map(|it| &it.kind) {
            Some(Kind::Object(entries)) => &entries[..],
            _ => &[],
        };
        for (inner, node) in entries {
            let (inner, outer) = (address(inner)?, node.address().unwrap_or_default());
            match self.configuration(&outer) {
                // A typed call would look for the module's own name of the provider.
                Some(handle) if !is_typed && outer.split('.').next() == Some(&inner) => {
                    links.push(Link::new("provider", vec![handle]));
                }
                Some(handle) => links.push(Link::new("provider_as", vec![quoted(&inner), handle])),
                None => patches.push(self.bare_configuration(&["providers", &inner], node)?),
            }
        }
        Ok((links, patches))
    }
}
