//! Writing one value as YAML.

use super::yaml;
use crate::tree::{Error, FieldPath, Op, Problem, REDACTED, Result, Term};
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
    Error::check(unwritable(&term))?;
    let mut text = String::new();
    yaml::print(&term, &mut text);
    Ok(text)
}

/// The flaws and the expressions in a value.
pub(super) fn unwritable(value: &Term) -> Vec<Problem> {
    const EXPRESSION: &str =
        "plain YAML cannot hold an expression; give a literal, or add the object to a `Stack`";
    let mut problems = Vec::new();
    let mut secret_at: Option<FieldPath<'_>> = None;
    value.walk(&mut FieldPath::default(), &mut |op, path| {
        let is_secret = (secret_at.as_ref()).is_some_and(|secret| path.0.starts_with(&secret.0));
        let (message, goes_on) = match op {
            Op::Sensitive(_) => {
                if !is_secret {
                    secret_at = Some(path.clone());
                }
                return true;
            }
            Op::Flawed { message, value } => {
                match value.as_ref().and_then(Term::as_str).filter(|_| is_secret) {
                    Some(secret) => (message.replace(&format!("`{secret}`"), REDACTED), true),
                    None => (message.clone(), true),
                }
            }
            _ => (EXPRESSION.to_owned(), false),
        };
        problems.push(Problem::new(message).in_field(path));
        goes_on
    });
    problems
}
