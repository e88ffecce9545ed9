//! Writing one value as YAML.

use super::yaml;
use crate::check::{Findings, Format, Walk};
use crate::tree::{Cause, Error, Op, Result};
use crate::typed::Type;

/// Writes any generated value as one YAML document, such as a kustomization or Helm's values.
///
/// An expression or a broken rule of the schema is an error. Whole objects belong in a
/// [`Chart`](super::Chart), which also knows the API server's rules.
///
/// ```
/// use ironform::Dynamic;
///
/// let values = Dynamic::from(serde_json::json!({"country": "no"}));
/// assert_eq!(ironform::kubernetes::to_yaml(&values)?, "country: \"no\"\n");
/// # Ok::<(), ironform::Error>(())
/// ```
pub fn to_yaml<T: Type>(value: &T) -> Result<String> {
    let term = value.to_term();
    let mut findings = Findings::default();
    findings.walk().term(&term, &mut PlainYaml);
    Error::check(findings.finish())?;
    let mut text = String::new();
    yaml::print(&term, &mut text);
    Ok(text)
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
