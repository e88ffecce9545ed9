//! Keeps the pages that name a pinned provider's version in step with the pin. Tests run those pages.

use std::path::Path;
use std::{fs, io};

const PROVIDERS: [&str; 2] = ["google", "kubernetes"];
const PAGES: [&str; 3] = ["README.md", "docs/bindings.md", "docs/projects.md"];

/// Rewrites the pages for each provider whose version differs between two texts of `ironform.toml`.
pub fn follow(root: &Path, old_pins: &str, new_pins: &str) -> io::Result<()> {
    for page in PAGES.map(|page| root.join(page)) {
        let before = fs::read_to_string(&page)?;
        let mut text = before.clone();
        for provider in PROVIDERS {
            let versions = version(old_pins, provider).zip(version(new_pins, provider));
            let Some((old, new)) = versions else {
                continue;
            };
            for lead in leads(provider) {
                text = text.replace(&format!("{lead}{old}"), &format!("{lead}{new}"));
            }
        }
        if text != before {
            fs::write(&page, text)?;
        }
    }
    Ok(())
}

/// What stands before the pin in a page. Any other mention is of that very version, and stays.
fn leads(provider: &str) -> [String; 4] {
    [
        format!("add provider hashicorp/{provider} "),
        format!("`hashicorp/{provider}` "),
        format!("The {provider} provider "),
        format!("\"hashicorp/{provider}\"\n      version = \""),
    ]
}

fn version<'a>(pins: &'a str, source: &str) -> Option<&'a str> {
    let (_, table) = pins.split_once(&format!("[[source]]\nname = \"{source}\"\n"))?;
    table.split_once("\nversion = \"")?.1.split('"').next()
}
