//! The globs of `include`, of `exclude` and of a patch's `definition`.

use globset::{Glob, GlobMatcher};

/// A glob on definition ids. `*` crosses `.` and `/`, and an Azure id's `@version` may be left out.
pub(crate) struct IdGlob(GlobMatcher);

impl IdGlob {
    pub fn new(glob: &str) -> Result<Self, globset::Error> {
        Ok(Self(Glob::new(glob)?.compile_matcher()))
    }

    pub fn matches(&self, id: &str) -> bool {
        self.0.is_match(id)
            || (id.rsplit_once('@'))
                .is_some_and(|(name, version)| !version.contains('/') && self.0.is_match(name))
    }
}
