//! Writing one value as YAML.

use std::fmt;
use std::panic::Location;
use std::path::Path;

use super::yaml;
use crate::check::{Findings, Format, Walk, WarningPolicy, warning_methods};
use crate::output::{Author, Changes, Prepared};
use crate::tree::{Cause, Op, Problem, Result, Term};
use crate::typed::Type;

/// Writes any generated value as one YAML document, such as a kustomization or Helm's values.
///
/// An expression or a missing field is an error. The broken rules of a JSON Schema are warnings,
/// which go to standard error; a [`YamlFile`] can waive or deny them. Whole objects belong in a
/// [`Chart`](super::Chart), which also knows the API server's rules.
///
/// ```
/// use ironform::Dynamic;
///
/// let values = Dynamic::from(serde_json::json!({"country": "no"}));
/// assert_eq!(ironform::kubernetes::to_yaml(&values)?, "country: \"no\"\n");
/// # Ok::<(), ironform::Error>(())
/// ```
#[track_caller]
pub fn to_yaml<T: Type>(value: &T) -> Result<String> {
    let file = YamlFile::new("", value);
    let warnings = file.policy.judge(file.problems())?;
    for warning in warnings.iter().filter(|it| it.cause() == Cause::BrokenRule) {
        eprintln!("{warning}\n");
    }
    Ok(file.text())
}

/// One value as a YAML file, with the same say over rules and warnings as a chart gives.
///
/// ```
/// use ironform::Dynamic;
/// use ironform::kubernetes::YamlFile;
///
/// let values = Dynamic::from(serde_json::json!({"replicas": 0}));
/// let mut file = YamlFile::new("values", &values);
/// file.waive("min /replicas", "values");
/// file.deny_warnings();
/// assert_eq!(file.to_yaml()?, "replicas: 0\n");
/// # Ok::<(), ironform::Error>(())
/// ```
pub struct YamlFile {
    subject: String,
    term: Term,
    made_at: &'static Location<'static>,
    policy: WarningPolicy,
    author: Author,
}

impl YamlFile {
    /// `subject` is what its problems call it.
    #[track_caller]
    pub fn new<T: Type>(subject: &str, value: &T) -> Self {
        Self {
            subject: subject.to_owned(),
            term: value.to_term(),
            made_at: Location::caller(),
            policy: WarningPolicy::default(),
            author: Author::default(),
        }
    }

    /// The text of the file.
    pub fn to_yaml(&self) -> Result<String> {
        self.policy.judge(self.problems()).map(|_| self.text())
    }

    /// With an error, the file stays as it was. [Warnings](Self::warnings) go to standard error.
    #[track_caller]
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, own) = (path.as_ref(), (&self.author, &self.policy));
        let list = &mut |changes: &mut Changes| {
            changes.write(path, self.text());
            Ok(())
        };
        Prepared::new(own, self.problems(), Changes::to(path), list).store()
    }

    warning_methods!();

    fn text(&self) -> String {
        let mut text = String::new();
        yaml::print(&self.term, &mut text);
        text
    }

    fn problems(&self) -> Vec<Problem> {
        let mut findings = Findings::default();
        findings.walk().term(&self.term, &mut PlainYaml);
        let own = |problem: Problem| problem.about(&self.subject).called_at(self.made_at);
        findings.finish().into_iter().map(own).collect()
    }
}

/// Leaves out the content, which may hold secrets that are not marked as such.
impl fmt::Debug for YamlFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("YamlFile").field("subject", &self.subject)).finish_non_exhaustive()
    }
}

/// Refuses every expression, since plain YAML can hold only data.
pub(super) struct PlainYaml;

impl<'t> Format<'t> for PlainYaml {
    fn operation(&mut self, _: &'t Op, walk: &mut Walk<'t, '_>) {
        walk.report(
            Cause::NotAllowed,
            "plain YAML cannot hold an expression; give a literal, or add the object to a `Stack`",
        );
    }
}
