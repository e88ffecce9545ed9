//! What differs between staging and production, and what all their stacks share.

use ironform::prelude::*;
use ironform::terraform::Block;
use ironform_provider_google as google;

pub const REGION: &str = "europe-west1";

pub struct Environment {
    pub name: &'static str,
    pub project: &'static str,
    pub domain: &'static str,
    pub is_production: bool,
}

impl Environment {
    /// An empty stack in this environment's project, with a state of its own.
    #[track_caller]
    pub fn stack(&self, name: &str) -> Stack {
        let mut stack = Stack::new();
        let state = Block::new()
            .attribute("bucket", format!("{}-state", self.project))
            .attribute("prefix", name);
        stack.backend("gcs", state);
        stack.provider(
            google::Provider::builder()
                .project(self.project)
                .region(REGION),
        );
        stack
    }
}
