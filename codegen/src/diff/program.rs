//! What one trial of the user's program showed.

use serde::Deserialize;

use super::walk::Step;

#[derive(Debug, Default)]
pub(crate) struct Trial {
    pub compiles: bool,
    /// It ran to its end.
    pub succeeds: bool,
    pub subjects: Vec<Subject>,
    pub failures: Vec<Failure>,
}

/// A resource, an object, or anything else that is written.
#[derive(Debug)]
pub(crate) struct Subject {
    /// The stack, the chart or the template that it is in.
    pub part: String,
    pub address: String,
    pub at: String,
    pub usage: Usage,
}

impl Subject {
    pub fn is_module_call(&self) -> bool {
        self.address.split('.').next() == Some("module")
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Usage {
    /// Such as `data.google_project`, `provider google`, `apps/v1 Deployment` or `chart podinfo`.
    #[serde(rename = "type")]
    pub schema_type: String,
    pub raw: bool,
    /// Each field, with a fingerprint of its value and whether that is an expression.
    pub sets: Vec<(Vec<Step>, String, bool)>,
    /// Each address in the same part, with a field there. Or a provider's function.
    pub reads: Vec<(String, Vec<Step>)>,
    /// The words of raw code that may start with an address.
    pub raw_reads: Vec<String>,
}

/// An error of the compiler's, or one of writing.
#[derive(Debug, PartialEq)]
pub(crate) struct Failure {
    pub at: Option<String>,
    /// It quotes no value.
    pub summary: String,
    pub about: About,
}

#[derive(Debug, PartialEq)]
pub(crate) enum About {
    /// All that the compiler said, which names the types, and the code that it points at.
    Code { said: String, code: String },
    /// An address, and the path of a field in it.
    Field { subject: String, path: String },
}
