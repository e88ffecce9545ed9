//! References, and the attributes and indices that follow them.

use super::{Declared, Translator, Typed};
use crate::convert::rust::{Link, quoted, terraform, word};
use crate::convert::types::Ty;
use crate::input::hcl::{Kind, Node, Outcome};
use crate::model::Syntax;

const BUILT_IN: [(&str, &str); 4] = [
    ("path.module", "path_module"),
    ("path.root", "path_root"),
    ("path.cwd", "path_cwd"),
    ("terraform.workspace", "workspace"),
];

/// The data source and the output in `data.terraform_remote_state.network.outputs.range`.
pub(in crate::convert) fn remote_output(node: &Node) -> Option<(String, &str)> {
    let (outputs, name) = match &node.kind {
        Kind::Attribute(base, name) => (base, &**name),
        Kind::Index(base, index) => (base, index.text()?),
        _ => return None,
    };
    match outputs.words()?[..] {
        ["data", ty @ "terraform_remote_state", label, "outputs"] => {
            Some((format!("data.{ty}.{label}"), name))
        }
        _ => None,
    }
}

impl Translator<'_> {
    pub(super) fn path(&mut self, node: &Node) -> Outcome<Typed> {
        if let Some(root) = self.root(node)? {
            return Ok(root);
        }
        match &node.kind {
            Kind::Attribute(base, name) => {
                let owner = self.infer(base)?;
                self.attribute(owner, name, node)
            }
            Kind::Index(base, index) => {
                let is_first = matches!(&index.kind, Kind::Number(n) if n.as_i64() == Some(0));
                let collection = match self
                    .block_or_value(base, is_first.then_some(Syntax::OneItemListBlock))?
                {
                    Ok(block) => return Ok(block),
                    Err(collection) => collection,
                };
                self.index(collection, index)
            }
            _ => Err(self.undeclared(node)),
        }
    }

    /// Terraform holds a block that can appear at most once as a list or a set of one, but its
    /// accessor gives the block itself: `a.metadata[0]` is `a.metadata()`. So this returns the block if
    /// `node` is a field of that `syntax`, and otherwise the node's whole value.
    pub(super) fn block_or_value(
        &mut self,
        node: &Node,
        syntax: Option<Syntax>,
    ) -> Outcome<Result<Typed, Typed>> {
        let (Kind::Attribute(base, name), Some(syntax)) = (&node.kind, syntax) else {
            return self.infer(node).map(Err);
        };
        if self.is_root(node) {
            return self.infer(node).map(Err);
        }
        let owner = self.infer(base)?;
        match self.block(&owner, name, &[syntax]) {
            Some(block) => Ok(Ok(block)),
            None => self.attribute(owner, name, node).map(Err),
        }
    }

    fn block(&mut self, owner: &Typed, name: &str, syntaxes: &[Syntax]) -> Option<Typed> {
        let Ty::Struct(id) = owner.ty else {
            return None;
        };
        let type_def = self.catalog.accessors(id);
        let field = type_def
            .field(name)
            .filter(|it| syntaxes.contains(&it.syntax))?;
        self.tally.uses_deprecated |= field.is_deprecated;
        Some(
            owner
                .clone()
                .method(&field.method, Vec::new(), field.ty.clone()),
        )
    }

    /// For `ignore_changes`, where a block's accessor stands for the whole field.
    pub fn field_path(&mut self, node: &Node) -> Outcome<Typed> {
        if let Kind::Attribute(base, name) = &node.kind {
            let owner = self.infer(base)?;
            let syntaxes = [Syntax::OneItemListBlock, Syntax::OneItemSetBlock];
            return (self.block(&owner, name, &syntaxes))
                .map_or_else(|| self.attribute(owner, name, node), Ok);
        }
        self.infer(node)
    }

    fn bound(&self, node: &Node) -> Option<&Typed> {
        let words = node.words()?;
        let (whole, first) = (words.join("."), words[0]);
        let found = (self.scope.iter()).rfind(|(name, _)| *name == whole || name == first)?;
        (found.0 == whole).then_some(&found.1)
    }

    /// Whether it starts with a name of a closure's parameter.
    fn is_local(&self, node: &Node) -> bool {
        let words = node.words().unwrap_or_default();
        (self.scope.iter()).any(|(name, _)| words.starts_with(&name.split('.').collect::<Vec<_>>()))
    }

    fn remote(&self, node: &Node) -> Option<&Typed> {
        let (address, name) = remote_output(node).filter(|_| !self.is_local(node))?;
        match self.declared.get(&format!("{address}.outputs.{name}"))? {
            Declared::Remote(output) => Some(output),
            _ => None,
        }
    }

    fn is_root(&self, node: &Node) -> bool {
        self.bound(node).or(self.remote(node)).is_some()
            || (!self.is_local(node) && node.declaration().is_some())
    }

    fn root(&mut self, node: &Node) -> Outcome<Option<Typed>> {
        if let Some(bound) = self.bound(node).or(self.remote(node)) {
            return Ok(Some(bound.clone()));
        }
        let Some(words) = node.words().filter(|_| !self.is_local(node)) else {
            return Ok(None);
        };
        let Some(address) = node.declaration().filter(|_| words[0] != "self") else {
            let is_word = words.len() == 1 && (self.takes_any_word || words[0] == "self");
            return Ok(is_word.then(|| self.raw(words[0])));
        };
        if let Some((_, function)) = BUILT_IN.iter().find(|(name, _)| *name == address) {
            let function = terraform(&format!("functions::{function}"));
            return Ok(Some(Typed::owned(function.call(Vec::new()), Ty::String)));
        }
        match self.declared.get(&address) {
            Some(Declared::Handle(handle)) => Ok(Some(handle.clone())),
            None if address == "tofu.workspace" => {
                let name = self.raw(&address);
                Ok(Some(self.cast(name, &Ty::String)))
            }
            None if !self.takes_any_word && !["terraform", "tofu"].contains(&words[0]) => {
                Err(self.undeclared(node))
            }
            _ => Ok(Some(self.raw(&address))),
        }
    }

    fn undeclared(&self, node: &Node) -> crate::input::hcl::Fault {
        let name = node.address().unwrap_or_default();
        (node.at.mistake(format!("`{name}` is not declared")))
            .help("if another file declares it, convert their whole folder")
            .suggest(&name, self.declared.keys().map(String::as_str))
    }

    pub(super) fn attribute(&mut self, owner: Typed, name: &str, node: &Node) -> Outcome<Typed> {
        let mut ty = Ty::Dynamic;
        match &owner.ty {
            Ty::Map(item) => {
                let item = (**item).clone();
                return Ok(owner.method("get", vec![quoted(name)], item));
            }
            Ty::Module => {
                let output = Link {
                    ty: Some(word("Dynamic")),
                    ..Link::new("output", vec![quoted(name)])
                };
                return Ok(Typed::owned(owner.code.chain([output]), ty));
            }
            Ty::Struct(id) => {
                let type_def = self.catalog.accessors(*id);
                match type_def.field(name).map(|field| (field, field.syntax)) {
                    Some((field, Syntax::OneItemListBlock)) => ty = field.ty.clone().list(),
                    Some((field, Syntax::OneItemSetBlock)) => ty = field.ty.clone().set(),
                    Some((field, _)) if !field.is_write_only => {
                        self.tally.uses_deprecated |= field.is_deprecated;
                        return Ok(owner.method(&field.method, Vec::new(), field.ty.clone()));
                    }
                    None if !self.may_fail && type_def.is_closed() => {
                        let message = format!("`{}` has no attribute `{name}`", type_def.name());
                        let names = type_def.fields.iter().map(|field| &*field.wire);
                        return Err(node.at.mistake(message).suggest(name, names));
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        let owner = self.cast(owner, &Ty::Dynamic);
        Ok(self.cast(
            owner.method("attribute", vec![quoted(name)], Ty::Dynamic),
            &ty,
        ))
    }

    pub(super) fn index(&mut self, collection: Typed, index: &Node) -> Outcome<Typed> {
        if let (Ty::Struct(_) | Ty::Module, Some(name)) = (&collection.ty, index.text()) {
            return self.attribute(collection, name, index);
        }
        let key = self.infer(index)?;
        let (collection, is_position) = match collection.ty {
            Ty::List(_) => (collection, true),
            Ty::Map(_) => (collection, false),
            _ => (self.cast(collection, &Ty::Dynamic), key.ty.is_numeric()),
        };
        let (method, ty) = match is_position {
            true => ("at", Ty::Number),
            false => ("get", Ty::String),
        };
        let item = collection.ty.item();
        Ok(collection.method(method, vec![self.fit(key, &ty).argument()], item))
    }
}
