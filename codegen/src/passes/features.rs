//! Decides whether each service of a crate is a Cargo feature.

use crate::config::Source;
use crate::model::{Model, Role};

/// With more resources than this, a crate gets features unless its source says otherwise.
const FEATURES_ABOVE: usize = 200;

pub(crate) fn has_features(source: &Source, model: &Model) -> bool {
    (model.definitions.values()).any(|definition| definition.service.is_some())
        && source
            .features
            .unwrap_or(!source.by_use && resources(model) > FEATURES_ABOVE)
}

/// How many definitions can be used by themselves, the provider's configuration aside.
pub(crate) fn resources(model: &Model) -> usize {
    (model.definitions.values())
        .filter(|definition| !matches!(definition.role, None | Some(Role::ProviderConfiguration)))
        .count()
}
