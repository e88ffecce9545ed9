//! Azure: templates judged by Bicep, azapi stacks by OpenTofu, and Microsoft's own schemas.

mod azapi;
mod schemas;
mod templates;

use super::Check;

pub const CHECKS: &[Check] = &[
    Check::new(
        "azure-templates",
        "Bicep reports nothing on the example templates",
        templates::examples,
    ),
    Check::new(
        "azure-spoiled",
        "Bicep reports each fault put into a template on purpose",
        templates::spoiled,
    ),
    Check::new(
        "azure-azapi",
        "OpenTofu reads the azapi stacks in both formats, and their bodies are the ARM ones",
        azapi::bodies,
    ),
    Check::new(
        "azure-rest-specs",
        "the REST specs compile with the usual names, and their PUT examples survive a round trip",
        schemas::rest_specs,
    )
    .needs_corpus(),
    Check::new(
        "azure-all-types",
        "all of Azure's resource types generate",
        schemas::generate_all,
    )
    .needs_corpus(),
    Check::new(
        "azure-compile-all",
        "all of Azure's resource types compile with no warning",
        schemas::compile_all,
    )
    .needs_corpus()
    .long(),
];
