//! Puts the modules of a copied crate that have no folder of their own into their parents' files.
//!
//! Nobody edits such a copy, and its hundreds of files would be most of those in a project.

use std::collections::BTreeMap;

use crate::write::MARKER;

/// `files` are a crate's, by their paths in it.
pub(super) fn folded(mut files: BTreeMap<String, String>) -> BTreeMap<String, String> {
    let parents: Vec<String> = files
        .keys()
        .filter(|it| it.ends_with(".rs"))
        .cloned()
        .collect();
    let folder_of = |name: &str| {
        let stem = name.trim_end_matches(".rs");
        let own = stem.strip_suffix("/mod").or(stem.strip_suffix("/lib"));
        format!("{}/", own.unwrap_or(stem))
    };
    for parent in &parents {
        let Some(text) = files.remove(parent) else {
            continue;
        };
        let mut whole = String::new();
        for line in text.split_inclusive('\n') {
            let child = declared(line).map(|name| format!("{}{name}.rs", folder_of(parent)));
            let is_leaf = |child: &String| {
                let folder = folder_of(child);
                !parents.iter().any(|it| it.starts_with(&folder))
            };
            match child.filter(is_leaf).and_then(|child| files.remove(&child)) {
                Some(inner) => {
                    let inner = inner
                        .strip_prefix(&format!("// {MARKER}"))
                        .unwrap_or(&inner);
                    let start = line.trim_end().trim_end_matches(';');
                    whole += &format!("{start} {{\n{}\n}}\n", inner.trim());
                }
                None => whole += line,
            }
        }
        files.insert(parent.clone(), whole);
    }
    files
}

/// The file's stem, if the line is such as `pub(crate) mod print;`.
fn declared(line: &str) -> Option<&str> {
    let (visibility, name) = line.trim_end().strip_suffix(';')?.split_once("mod ")?;
    (visibility.is_empty() || visibility.starts_with("pub")).then(|| name.trim_start_matches("r#"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_module_with_a_folder_keeps_its_file() {
        let files = [
            ("src/lib.rs", "pub mod a;\r\n// mod b;\nmod r#in;\n"),
            ("src/a.rs", "pub(crate) mod b;\n"),
            ("src/a/b.rs", "struct B;\n"),
            ("src/in.rs", "// Last."),
        ];
        let files = folded(files.map(|(name, text)| (name.into(), text.into())).into());
        assert_eq!(Vec::from_iter(files.keys()), ["src/a.rs", "src/lib.rs"]);
        assert_eq!(files["src/a.rs"], "pub(crate) mod b {\nstruct B;\n}\n");
        let root = "pub mod a;\r\n// mod b;\nmod r#in {\n// Last.\n}\n";
        assert_eq!(files["src/lib.rs"], root);
    }
}
