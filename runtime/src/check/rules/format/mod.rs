//! Well-known formats of text. Each accepts at least what the real tool does.

mod openapi;
mod provider;

/// What `text` should have been, such as "an IP address", unless it is of the format of that name.
/// A format that is not known passes.
pub(super) fn refusal(name: &str, text: &str) -> Option<&'static str> {
    let (is_valid, description) = provider::format(name).or_else(|| openapi::format(name))?;
    (!is_valid(text)).then_some(description)
}

/// A test, and the words for what passes it.
type Format = (fn(&str) -> bool, &'static str);
