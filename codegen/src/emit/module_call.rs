//! What makes a struct a call of a Terraform module.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::package::code_span;
use super::type_file::{Subject, TypeFile};
use crate::model::{Family, MODULE_OUTPUTS, ModuleSource, Role, TerraformModule, Type};
use crate::passes::name::Member;

/// Whether the file is that of a module's outputs, which a program only refers to.
pub(super) fn is_outputs(file: &TypeFile<'_, '_>) -> bool {
    matches!(file.scope.krate.model.family, Family::Module(_))
        && matches!(file.subject, Subject::Definition(placed, _) if placed.id == MODULE_OUTPUTS)
}

/// The handle of a module's inputs, if the file is theirs. Its accessors are the outputs, since an
/// input cannot be read back, and may have an output's name with another type.
pub(super) fn handle(file: &TypeFile<'_, '_>, handle: &Ident) -> Option<TokenStream> {
    let Subject::Definition(placed, _) = file.subject else {
        return None;
    };
    (placed.definition.role == Some(Role::ModuleCall)).then(|| {
        let member = Member {
            name: String::new(),
            nested: Vec::new(),
        };
        let outputs = (file.scope).type_of(&Type::Named(MODULE_OUTPUTS.to_owned()), &member);
        let name = &file.name;
        quote!(module_handle!(#name, #handle, #outputs);)
    })
}

pub(super) fn implementation(name: &Ident, module: &TerraformModule) -> TokenStream {
    let source = match &module.source {
        ModuleSource::Folder(path) => {
            quote!(Folder(env!("CARGO_MANIFEST_DIR"), env!("CARGO_PKG_NAME"), #path))
        }
        ModuleSource::Registry { address, version } => quote!(Registry(#address, #version)),
        ModuleSource::Url { address, .. } => quote!(Url(#address)),
    };
    let providers = module.providers.iter().map(|(name, provider)| {
        let usual = provider
            .source
            .rsplit('/')
            .next()
            .unwrap_or(name)
            .to_lowercase();
        quote!((#name, #usual))
    });
    let (aliases, configures_providers) = (module.aliases(), module.configures_providers);
    quote! {
        terraform_module!(
            #name,
            #source,
            providers = [#(#providers),*],
            aliases = [#(#aliases),*],
            configures_providers = #configures_providers
        );
    }
}

/// Sentences that say what a call needs besides its inputs.
pub(super) fn identity(module: &TerraformModule) -> String {
    let mut text =
        "A call of the module. The handle that adding it gives has its outputs.".to_owned();
    for provider in module.providers.values() {
        let needed = format!("{} {}", provider.source, provider.version);
        text += &format!(" It needs the provider {}.", code_span(needed.trim_end()));
    }
    for alias in module.aliases() {
        text += &format!(" Pass it {} with `provider_as`.", code_span(&alias));
    }
    text
}
