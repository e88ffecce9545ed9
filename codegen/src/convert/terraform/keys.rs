//! Where the catalog has the generated types of a module's providers.

use crate::convert::catalog::Key;
use crate::input::hcl::Block;
use crate::input::hcl::requirements::{Providers, local_name};
use crate::model::short_source;

impl Providers {
    /// Generated code calls a provider by the last part of its source, so another name is untyped.
    pub(super) fn key_in(&self, name: &str, id: &str) -> Option<Key> {
        let source = short_source(&self.source(name)).to_lowercase();
        (source.rsplit('/').next() == Some(name)).then(|| Key::Terraform(source, id.to_owned()))
    }

    /// The type of a resource or of a provider's configuration.
    pub(super) fn key(&self, block: &Block) -> Option<Key> {
        if block.kind == "configuration_aliases" {
            return self.key_in(block.labels.first()?, "provider");
        }
        let name = local_name(block)?;
        match &*block.kind {
            "provider" => self.key_in(&name, "provider"),
            "resource" => self.key_in(&name, &block.labels[0]),
            kind => self.key_in(&name, &format!("{kind}.{}", block.labels[0])),
        }
    }
}
