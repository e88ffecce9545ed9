//! The patches that Ironform itself has for Azure's schemas.

use serde::Deserialize;

use super::patch;
use crate::config::{Patch, Source};
use crate::error::Result;
use crate::model::{Family, Model};

#[derive(Deserialize)]
struct Corrections {
    patch: Vec<Patch>,
}

/// Unlike a user's patch, a correction that matches nothing or changes nothing is no fault.
pub(crate) fn apply(model: &mut Model, source: &Source) -> Result<()> {
    if !source.corrections {
        return Ok(());
    }
    if model.family != Family::Azure {
        return Err(source
            .error("corrections", "only Azure's schemas have corrections")
            .help("remove this key"));
    }
    let corrections: Corrections = toml_edit::de::from_str(include_str!("azure_corrections.toml"))
        .expect("generating the pinned Azure crate reads this file");
    let own = Source {
        patches: corrections.patch,
        ..Source::default()
    };
    patch::apply(model, &own, &mut Vec::new()).map(drop)
}
