//! The block for a call of a module that has a generated crate.

use std::path::Path;

use super::local_module::locate;
use super::provider::ProviderName;
use crate::output::route;
use crate::terraform::document::Body;
use crate::tree::{Cause, Key, ModuleSource, ModuleType, Term};

/// The arguments of a call, in a stack that is written to `folder`.
pub(super) fn arguments(
    module: &ModuleType,
    inputs: Body,
    providers: &[(Key, Term)],
    folder: &Path,
) -> Body {
    let text = |text: &str| Term::String(text.to_owned());
    let (source, version) = match module.source {
        ModuleSource::Folder(home, package, path) => {
            (local(&locate(home, package, path), folder), None)
        }
        ModuleSource::Registry(address, version) => (text(address), Some(text(version))),
        ModuleSource::Url(address) => (text(address), None),
    };
    super::module::call(source, version, providers.to_vec(), inputs)
}

/// The `source` of the module in the folder `module`.
fn local(module: &Path, folder: &Path) -> Term {
    let shown = module.display();
    match route(folder, module) {
        // Without a dot at its start, Terraform would take it for a registry's address.
        Ok(route) if route.starts_with("../") => Term::String(route),
        Ok(route) if route == ".." => Term::String("../".to_owned()),
        Ok(route) if !route.is_empty() || folder.as_os_str().is_empty() => {
            Term::String(format!("./{route}"))
        }
        Ok(_) => Term::mistake(
            Cause::NotAllowed,
            format!(
                "{shown} is the module's own folder, so it would call itself; write the stack to another"
            ),
            None,
        ),
        Err(cause) => Term::mistake(
            Cause::FileAccess,
            format!(
                "cannot find the module in {shown}: {cause}; if it has moved, run \
                 `ironform upgrade NAME latest --from FOLDER`"
            ),
            None,
        ),
    }
}

/// What the module calls the default configuration of this provider.
pub(super) fn name_for<'p>(module: &ModuleType, provider: &'p ProviderName) -> &'p str {
    let same = (module.providers.iter()).filter(|(_, usual)| *usual == provider.name);
    // A provider that only a called module uses may be listed under its source.
    let mut names = same.map(|(own, _)| *own).filter(|own| !own.contains('/'));
    match names.clone().any(|own| own == provider.name) {
        true => &provider.name,
        false => names.next().unwrap_or(&provider.name),
    }
}

/// Marks what Terraform would refuse in a whole call, given how the module gets its providers.
pub(super) fn check(module: &ModuleType, body: &mut Body) {
    let find = |name: &str| body.attributes().find(|it| it.name == name);
    let mut mistakes = Vec::new();
    for name in ["count", "for_each", "depends_on"] {
        if module.configures_providers && find(name).is_some() {
            let message =
                "this module has a `provider` block of its own, so a call cannot have this";
            mistakes.push((name, Cause::NotAllowed, message.to_owned()));
        }
    }
    for alias in module.aliases {
        if find("providers").is_none_or(|passed| passed.value.get(alias).is_none()) {
            let message = format!(
                "the module needs the configuration `{alias}`; pass one with \
                 `declare(…).provider_as({alias:?}, …)`"
            );
            mistakes.push(("providers", Cause::MissingField, message));
        }
    }
    for (name, cause, message) in mistakes {
        body.mistake(name, cause, message);
    }
}
