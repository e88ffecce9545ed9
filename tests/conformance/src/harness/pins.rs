//! The versions that `schemas/ironform.toml` pins, so that no check has to follow an upgrade by hand.

use anyhow::Context as _;

use super::Result;

const PINS: &str = include_str!("../../../../schemas/ironform.toml");

/// The version of a source, such as `google` or `k8s`.
pub fn version(source: &str) -> Result<&'static str> {
    let table = PINS.split_once(&format!("[[source]]\nname = \"{source}\"\n"));
    let rest = table.and_then(|(_, table)| table.split_once("\nversion = \""));
    let version = rest.and_then(|(_, rest)| rest.split('"').next());
    version.with_context(|| format!("schemas/ironform.toml has no version for {source}"))
}

/// `text` with the providers' versions in place of `PINNED-google` and `PINNED-kubernetes`.
pub fn fill_in(text: &str) -> Result<String> {
    let mut text = text.to_owned();
    for provider in ["google", "kubernetes"] {
        text = text.replace(&format!("PINNED-{provider}"), version(provider)?);
    }
    Ok(text)
}

/// What CDKTF wrote for the corpus, with the pinned providers in place of those that it had.
pub fn in_cdktf_stack(stack: &str) -> Result<String> {
    let mut stack = stack.to_owned();
    for (provider, had) in [("google", "6.13.0"), ("kubernetes", "2.37.1")] {
        let [old, new] = [had, version(provider)?].map(|it| format!("\"version\": \"{it}\""));
        stack = stack.replace(&old, &new);
    }
    Ok(stack)
}
