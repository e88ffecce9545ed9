//! The calls for `required_providers` and for `provider` blocks.

use super::overrides::identity;
use super::stack::{Call, Stack, call};
use crate::convert::comments::item_span;
use crate::convert::rust::{Code, Link, Statement, quoted, strings, terraform, word};
use crate::convert::translate::{Declared, Rules};
use crate::convert::types::Ty;
use crate::input::hcl::expect::{address, literal_text};
use crate::input::hcl::{Block, Body, Item, Kind, Node, Outcome};

impl Stack<'_> {
    /// The same versions as before. A generated crate alone would ask for exactly its own, which
    /// the lock file and the state may be past.
    pub(super) fn requirements(&mut self) {
        if std::mem::replace(&mut self.has_requirements, true) {
            return;
        }
        let settings = self
            .module
            .blocks()
            .filter(|block| block.kind == "terraform");
        let versions = (settings.clone()).filter_map(|it| it.body.get("required_version")?.text());
        let versions = versions.collect::<Vec<_>>().join(", ");
        if !versions.is_empty() {
            self.push(call("required_version", vec![quoted(&versions)], None).code);
        }
        let lists = settings.flat_map(|it| it.body.blocks());
        let lists = lists.filter(|it| it.kind == "required_providers");
        let listed: Vec<&Item> = lists.flat_map(|it| &it.body.items).collect();
        for texts in self.providers.all() {
            let own = listed.iter().filter(|it| it.name() == texts[0]);
            let remarks = own.flat_map(|it| self.translator.remarks(|| item_span(it), []));
            let remarks = remarks.collect();
            let code = call("require_provider", texts.map(|it| quoted(&it)).into(), None).code;
            self.translator.statements.push(Statement {
                remarks,
                ..Statement::effect(code)
            });
        }
    }

    /// The call that gives the handle of a configuration, which is typed if there is a `provider`.
    fn configured(&self, code: Code, provider: Ty) -> Call {
        let provider = self.translator.catalog.spell(&provider);
        Call {
            code,
            handle: Some(Ty::Dynamic),
            handle_type: Some(terraform("ProviderRef").of("<", provider)),
        }
    }

    pub(super) fn provider(&mut self, block: &Block) -> Outcome<Call> {
        let alias = block.body.get("alias").map(literal_text).transpose()?;
        let alias = alias.map(quoted);
        let body = block.body.without(&["alias", "version"]);
        let id = (self.providers.key(block)).and_then(|key| self.translator.catalog.find(&key));
        // A builder would take `for_each` for one of the provider's own arguments.
        let repeats = body.get("for_each").is_some();
        let id = id.filter(|_| !repeats);
        let is_whole = !body.items.is_empty() && !self.overridden.contains(&identity(block));
        let typed =
            id.map(|id| (self.translator).attempt(|it| it.builder(&body, id, Rules::Converting)));
        let ty = match &typed {
            Some(Ok(typed)) => typed.ty.clone(),
            _ => Ty::Dynamic,
        };
        let (method, arguments) = match (typed, alias) {
            (Some(Ok(typed)), None) => ("provider", vec![typed.code]),
            (Some(Ok(typed)), Some(alias)) => ("provider_alias", vec![alias, typed.code]),
            // An empty block may leave even what is required to the environment.
            (Some(Err(fault)), _) if fault.is_mistake && is_whole => {
                return Err(fault);
            }
            (_, alias) => {
                let alias = alias.map_or(word("None"), |alias| word("Some").call(vec![alias]));
                let settings = match repeats {
                    true => self.translator.verbatim(&body)?,
                    false => self.untyped(&body)?,
                };
                let arguments = vec![quoted(&block.labels[0]), alias, settings];
                ("untyped_provider", arguments)
            }
        };
        Ok(self.configured(call(method, arguments, None).code, ty))
    }

    pub(super) fn expected_provider(&mut self, block: &Block) -> Outcome<Call> {
        let catalog = &self.translator.catalog;
        let key = self.providers.key_in(&block.labels[0], "provider");
        let id = key.and_then(|key| catalog.find(&key)).ok_or_else(|| {
            (block
                .body
                .at
                .mistake("`configuration_aliases` cannot be converted without a schema"))
            .help("give the provider's schema with `--schema`")
        })?;
        let link = Link {
            ty: Some(catalog.spell(&Ty::Struct(id))),
            ..Link::new("expect_provider", vec![quoted(&block.labels[1])])
        };
        Ok(self.configured(word("stack").chain([link]), Ty::Struct(id)))
    }

    /// The handle of a configuration, if a block declares it.
    pub(super) fn configuration(&self, name: &str) -> Option<Code> {
        match self.translator.declared.get(&format!("provider.{name}"))? {
            Declared::Handle(handle) => Some(handle.clone().argument()),
            _ => None,
        }
    }

    /// Sets `path` to a configuration that has no handle: one without a block, or one instance of a
    /// block with `for_each`.
    pub(super) fn bare_configuration(&mut self, path: &[&str], node: &Node) -> Outcome<Link> {
        let value = match &node.kind {
            Kind::Index(name, key) => {
                let format = format!("{}[{{}}]", address(name)?.replace(['{', '}'], ""));
                self.translator.raw_with(&format, [&**key].into_iter())?
            }
            _ => self.translator.raw(&address(node)?),
        };
        Ok(Link::new("set_attribute", vec![strings(path), value.code]))
    }

    /// A body for which there is no schema. Its values count as raw.
    pub(super) fn untyped(&mut self, body: &Body) -> Outcome<Code> {
        fn has_object(node: &Node) -> bool {
            matches!(node.kind, Kind::Object(_))
                || matches!(&node.kind, Kind::List(items) if items.iter().any(has_object))
        }
        let unclear = body
            .values()
            .into_iter()
            .find(|it| body.is_json && has_object(it));
        self.needs_json = self.needs_json.or(unclear.map(|node| node.at));
        let typed = self.translator.tally.typed_values;
        let code = self.translator.untyped(body)?;
        let tally = &mut *self.translator.tally;
        tally.raw_values += std::mem::replace(&mut tally.typed_values, typed) - typed;
        Ok(code)
    }
}
