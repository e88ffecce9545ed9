//! Terraform provider schemas, as `providers schema -json` dumps them.

mod dump;
mod lower;

use std::collections::BTreeMap;

use crate::error::{Error, Place, Result};
use crate::input::SourceFile;
use crate::model::{Address, Definition, Family, Model, Provider, Role, short_source};

/// `provider` picks one from a dump of several, by name or source.
pub(crate) fn read(
    file: &SourceFile,
    provider: Option<&str>,
    version: Option<&str>,
) -> Result<Model> {
    let dump: dump::Dump = file.json().or_else(|error| {
        // A format of the future is the likelier cause of a layout that does not fit.
        check_format(
            file,
            &file
                .json::<dump::Version>()
                .map_err(|_| error.clone())?
                .format_version,
        )?;
        Err(error)
    })?;
    check_format(file, &dump.format_version)?;

    let place = file.place().child("provider_schemas");
    let (address, schemas) = choose(dump.provider_schemas, provider, &place)?;
    let place = place.child(&address);
    let source = short_source(&address);
    let name = local_name(source);
    // The dump's public host is only that of the tool that made it, but the user's is a choice.
    let host = provider.map_or("", |given| {
        &given[..given.len() - short_source(given).len()]
    });
    let mut model = Model::new(Family::Terraform(Provider {
        name: name.to_owned(),
        source: format!("{}{source}", host.to_lowercase()),
        version: version.map(str::to_owned),
    }));

    let configuration = Address {
        namespace: Vec::new(),
        name: "Provider".to_owned(),
        owns_namespace: false,
    };
    let configuration = definition(
        schemas.provider,
        configuration,
        Role::ProviderConfiguration,
        place.child("provider"),
    );
    model
        .definitions
        .insert("provider".to_owned(), configuration);

    let sections = [
        (
            "resource_schemas",
            None,
            Role::Resource as fn(String) -> Role,
            schemas.resource_schemas,
        ),
        (
            "data_source_schemas",
            Some("data"),
            Role::DataSource,
            schemas.data_source_schemas,
        ),
        (
            "ephemeral_resource_schemas",
            Some("ephemeral"),
            Role::EphemeralResource,
            schemas.ephemeral_resource_schemas,
        ),
    ];
    for (section, prefix, role, schemas) in sections {
        for (type_name, schema) in schemas {
            let short = short_name(&type_name);
            let definition = Definition {
                service: short.split('_').next().map(str::to_owned),
                ..definition(
                    schema,
                    resource_address(prefix, short),
                    role(type_name.clone()),
                    place.child(section).child(&type_name),
                )
            };
            let id = match prefix {
                Some(prefix) => format!("{prefix}.{type_name}"),
                None if type_name == "provider" => "resource.provider".to_owned(),
                None => type_name,
            };
            model.definitions.insert(id, definition);
        }
    }
    for (name, function) in schemas.functions {
        let function = lower::function(function)
            .map_err(|error| error.below(&place.child("functions").child(&name)))?;
        model.functions.insert(name, function);
    }
    Ok(model)
}

fn check_format(file: &SourceFile, format: &str) -> Result<()> {
    if format.split('.').next() == Some("1") {
        return Ok(());
    }
    let message = format!("format version {format} is not supported");
    Err(Error::at(file.place().child("format_version"), message)
        .help("this release reads 1.x, which OpenTofu and Terraform 1.1 and later write"))
}

fn choose(
    mut providers: BTreeMap<String, dump::Provider>,
    wanted: Option<&str>,
    place: &Place,
) -> Result<(String, dump::Provider)> {
    let sources: Vec<&str> = providers
        .keys()
        .map(|address| short_source(address))
        .collect();
    let listed = sources.join("`, `");
    // One configuration can take the same provider from both public registries.
    let is_exact = |address: &String| wanted.is_some_and(|it| it.eq_ignore_ascii_case(address));
    if providers.keys().any(is_exact) {
        providers.retain(|address, _| is_exact(address));
    }
    providers.retain(|address, _| {
        let source = short_source(address);
        wanted.is_none_or(|wanted| {
            [source, local_name(source)]
                .iter()
                .any(|name| name.eq_ignore_ascii_case(short_source(wanted)))
        })
    });
    let (message, help) = match (providers.pop_first(), wanted) {
        (Some(only), _) if providers.is_empty() => return Ok(only),
        (None, _) if listed.is_empty() => (
            "this dump holds no provider".to_owned(),
            "run `init` in a configuration that requires the provider, then dump it again",
        ),
        (None, Some(wanted)) => (
            format!("this dump holds `{listed}`, but not `{wanted}`"),
            "correct `provider`",
        ),
        _ => (
            format!("this dump holds several providers: `{listed}`"),
            "name one with `provider`",
        ),
    };
    Err(Error::at(place.clone(), message).help(help))
}

fn local_name(source: &str) -> &str {
    source.rsplit('/').next().unwrap_or(source)
}

/// Without the first word, which names the provider (also where that is `google-beta`).
fn short_name(type_name: &str) -> &str {
    match type_name.split_once('_') {
        Some((_, rest)) if !rest.is_empty() => rest,
        _ => type_name,
    }
}

fn resource_address(prefix: Option<&str>, short: &str) -> Address {
    let is_taken =
        prefix.is_none() && ["data", "ephemeral", "functions", "provider"].contains(&short);
    let own = if is_taken {
        format!("{short}_resource")
    } else {
        short.to_owned()
    };
    Address {
        namespace: prefix.map(str::to_owned).into_iter().chain([own]).collect(),
        name: short.to_owned(),
        owns_namespace: true,
    }
}

fn definition(schema: dump::Schema, address: Address, role: Role, place: Place) -> Definition {
    let (docs, body) = lower::block(schema.block);
    Definition {
        address,
        service: None,
        role: Some(role),
        docs,
        body: body.map_err(|error| error.below(&place)),
        place,
        rules: Vec::new(),
        warnings: Vec::new(),
    }
}
