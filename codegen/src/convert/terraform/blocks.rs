//! Settings, locals, outputs, checks and the blocks that change the state.

use super::overrides::identity;
use super::stack::{Call, Stack, call};
use crate::convert::comments::body_span;
use crate::convert::rust::{Code, Link, Statement, quoted, strings, terraform, tuple, word};
use crate::convert::translate::{CodeKind, Declared, Parameter, Rules, Typed};
use crate::convert::types::Ty;
use crate::input::hcl::expect::{address, flag, literal_text};
use crate::input::hcl::{Block, Body, Item, Kind, Node, Outcome};

impl Stack<'_> {
    pub(super) fn settings(&mut self, body: &Body) -> Outcome<()> {
        body.get("required_version").map(literal_text).transpose()?;
        self.requirements();
        for block in body.blocks() {
            let mut arguments: Vec<Code> = block.labels.iter().map(|it| quoted(it)).collect();
            match (&*block.kind, arguments.len()) {
                ("backend", 1) | ("cloud", 0) => {
                    arguments.push(self.translator.untyped(&block.body)?)
                }
                ("backend" | "cloud", _) => {
                    return Err(block.body.at.mistake("its labels are wrong"));
                }
                _ => continue,
            }
            let code = call(&block.kind, arguments, None).code;
            let remarks = self.translator.remarks(|| body_span(&block.body), [&code]);
            self.translator.statements.push(Statement {
                remarks,
                ..Statement::effect(code)
            });
        }
        let rest = body.without(&["required_version", "required_providers", "backend", "cloud"]);
        if !rest.items.is_empty() {
            let call = self.verbatim(&Block::new("terraform", Vec::new(), rest))?;
            self.push(call.code);
        }
        Ok(())
    }

    /// A top-level block that has no typed form.
    pub(super) fn verbatim(&mut self, block: &Block) -> Outcome<Call> {
        let body = self.translator.verbatim(&block.body)?;
        Ok(call(
            "block",
            vec![quoted(&block.kind), strings(&block.labels), body],
            None,
        ))
    }

    pub(super) fn local(&mut self, block: &Block) -> Outcome<Call> {
        let name = &block.labels[0];
        let node = block.body.require(name)?;
        let typed = match self.guesses.0.get(&format!("local.{name}")) {
            Some(_) => self.with_structs(name, node)?,
            None => self.translator.value(name, |it| it.infer(node))?,
        };
        let (ty, typed) = (typed.ty.clone(), typed.pinned());
        Ok(call(
            "local",
            vec![quoted(name), typed.argument()],
            Some(ty),
        ))
    }

    pub(super) fn output(&mut self, block: &Block) -> Outcome<Call> {
        let (name, body) = (&block.labels[0], &block.body);
        let known = [
            "value",
            "description",
            "sensitive",
            "ephemeral",
            "depends_on",
        ];
        // An override file may have the value.
        if body.get("deprecated").is_some() || self.lacks_overridden(block, "value") {
            return self.verbatim(block);
        }
        body.allow(&known, &["precondition"])?;
        let node = body.require("value")?;
        let typed = self.translator.value(name, |it| it.infer(node))?;
        let (ty, mut value) = (typed.ty.clone(), typed.argument());
        let mut links = self.common_settings(body)?;
        if let Some(others) = body.get("depends_on") {
            links.extend(self.depends_on(others)?);
        }
        for block in body.blocks() {
            let mut own = [Link::new("precondition", self.condition(&block.body)?)];
            (self.translator).remark_on(|| body_span(&block.body), &mut own);
            links.extend(own);
        }
        if !links.is_empty() {
            value = word("Output::new").call(vec![value]).chain(links);
        }
        let handle_type = terraform("OutputRef").of("<", self.translator.catalog.spell(&ty));
        Ok(Call {
            handle_type: Some(handle_type),
            ..call("output", vec![quoted(name), value], Some(ty))
        })
    }

    fn lacks_overridden(&self, block: &Block, name: &str) -> bool {
        block.body.get(name).is_none() && self.overridden.contains(&identity(block))
    }

    /// What variables and outputs both have.
    pub(super) fn common_settings(&mut self, body: &Body) -> Outcome<Vec<Link>> {
        let mut links = Vec::new();
        if let Some(description) = body.get("description").filter(|it| !it.is_null()) {
            self.translator.subject += " description";
            let text = self.translator.text(literal_text(description)?);
            links.push(Link::new("description", vec![text.code]));
        }
        for name in ["sensitive", "ephemeral"] {
            let is_set = body.get(name).map(flag).transpose()? == Some(true);
            links.extend(is_set.then(|| Link::new(name, Vec::new())));
        }
        Ok(links)
    }

    /// A condition and its message.
    pub(super) fn condition(&mut self, body: &Body) -> Outcome<Vec<Code>> {
        Ok(self.rule(body)?.map(Typed::argument).into())
    }

    fn rule(&mut self, body: &Body) -> Outcome<[Typed; 2]> {
        body.allow(&["condition", "error_message"], &[])?;
        Ok([
            self.field(body, "condition", &Ty::Bool)?,
            self.field(body, "error_message", &Ty::String)?,
        ])
    }

    /// A required attribute of one of Terraform's own blocks.
    pub(super) fn field(&mut self, body: &Body, name: &str, ty: &Ty) -> Outcome<Typed> {
        let node = body.require(name)?;
        (self.translator).value(name, |it| it.check(node, ty, Rules::Exact, false))
    }

    /// A `validation` or a `postcondition`, whose closure gets what it is about.
    pub(super) fn condition_on(&mut self, block: &Block, parameter: Parameter) -> Outcome<Link> {
        let body = &block.body;
        if body.require("error_message")?.is_literal() {
            body.allow(&["condition", "error_message"], &[])?;
            let condition =
                |this: &mut Self| Ok(this.field(body, "condition", &Ty::Bool)?.result());
            let condition = self.closure(&[parameter], condition)?;
            let message = self.field(body, "error_message", &Ty::String)?;
            return Ok(Link::new(&block.kind, vec![condition, message.argument()]));
        }
        let both = |this: &mut Self| Ok(tuple(this.rule(body)?.map(Typed::result).into()));
        let both = self.closure(&[parameter], both)?;
        Ok(Link::new(format!("{}_with", block.kind), vec![both]))
    }

    /// A handle if there is one for it, and otherwise its text.
    pub(super) fn address(&mut self, node: &Node) -> Outcome<Code> {
        if let Some(name) = node.declaration() {
            return Ok(match self.translator.declared.get(&name) {
                Some(Declared::Handle(it)) => it.clone().argument(),
                _ => quoted(&name),
            });
        }
        match node.address() {
            Some(text) => Ok(quoted(&text)),
            None => match self.translator.infer(node)? {
                typed if typed.code_kind == CodeKind::Owned => Ok(typed.code),
                _ => address(node).map(|text| quoted(&text)),
            },
        }
    }

    pub(super) fn moved(&mut self, body: &Body) -> Outcome<Call> {
        body.allow(&["from", "to"], &[])?;
        let from = quoted(&address(body.require("from")?)?);
        Ok(call(
            "moved",
            vec![from, self.address(body.require("to")?)?],
            None,
        ))
    }

    pub(super) fn removed(&mut self, block: &Block) -> Outcome<Call> {
        let body = &block.body;
        let from = quoted(&address(body.require("from")?)?);
        let (Some(lifecycle), 2) = (
            body.blocks().find(|it| it.kind == "lifecycle"),
            body.items.len(),
        ) else {
            // Terraform and OpenTofu differ on what this means, so it stays as it is.
            let rest = self.translator.verbatim(&body.without(&["from"]))?;
            let body = rest.method("keyword", vec![quoted("from"), from]);
            return Ok(call(
                "block",
                vec![quoted("removed"), word("&[]"), body],
                None,
            ));
        };
        lifecycle.body.allow(&["destroy"], &[])?;
        let removal = if flag(lifecycle.body.require("destroy")?)? {
            "Destroy"
        } else {
            "Forget"
        };
        Ok(call(
            "removed",
            vec![from, terraform("Removal").item(removal)],
            None,
        ))
    }

    pub(super) fn import(&mut self, block: &Block) -> Outcome<Call> {
        let body = &block.body;
        body.allow(&["to", "id", "identity", "for_each", "provider"], &[])?;
        let provider = body.get("provider").map(address).transpose()?;
        let provider = provider.map(|name| self.configuration(&name));
        let to = body.require("to")?;
        // No handle leads into a module, and a text has no place for `each.key`.
        if matches!(provider, Some(None)) || (to.address().is_none() && starts_with(to, "module")) {
            return self.verbatim(block);
        }
        let one = |this: &mut Self| {
            let (constructor, name, ty) = match body.get("identity") {
                Some(_) => ("by_identity", "identity", Ty::Dynamic.map()),
                None => ("new", "id", Ty::String),
            };
            let (to, id) = (this.address(to)?, this.field(body, name, &ty)?.argument());
            Ok(terraform("Import").item(constructor).call(vec![to, id]))
        };
        let import = match body.get("for_each") {
            None => one(self)?,
            Some(collection) => {
                let (collection, parameters) = self.keyed(collection)?;
                let each = self.closure(&parameters, one)?;
                terraform("Import")
                    .item("for_each")
                    .call(vec![collection, each])
            }
        };
        let provider = provider.flatten().map(|it| Link::new("provider", vec![it]));
        Ok(call("import", vec![import.chain(provider)], None))
    }

    pub(super) fn check(&mut self, block: &Block) -> Outcome<Call> {
        let body = &block.body;
        body.allow(&[], &["assert", "data"])?;
        let asserts = |this: &mut Self| {
            let mut check = None;
            for assertion in body.blocks().filter(|block| block.kind == "assert") {
                let arguments = this.condition(&assertion.body)?;
                check = Some(match check {
                    None => terraform("Check").item("new").call(arguments),
                    Some(check) => Code::method(check, "assert", arguments),
                });
            }
            check.ok_or_else(|| body.at.mistake("a check needs an `assert` block"))
        };
        let data: Vec<&Item> = body.items.iter().filter(|it| it.name() == "data").collect();
        let check = match data[..] {
            [] => asserts(self)?,
            [Item::Block(data)]
                if data.labels.len() == 2
                    && data
                        .body
                        .get("count")
                        .or(data.body.get("for_each"))
                        .is_none() =>
            {
                let source = self.instances(data)?;
                let name = format!("data.{}", data.labels.join("."));
                let each =
                    self.closure(&[Parameter::new(name, &data.labels[1], source.ty)], asserts)?;
                (terraform("Check").item("with_data")).call(vec![
                    quoted(&data.labels[1]),
                    source.code,
                    each,
                ])
            }
            _ => {
                return Err(body
                    .at
                    .mistake("a check can hold one instance of one data source"));
            }
        };
        Ok(call("check", vec![quoted(&block.labels[0]), check], None))
    }
}

fn starts_with(path: &Node, word: &str) -> bool {
    match &path.kind {
        Kind::Attribute(base, _) | Kind::Index(base, _) => starts_with(base, word),
        other => matches!(other, Kind::Name(name) if name == word),
    }
}
