//! What `list` prints.

use serde_json::json;

use super::arguments::ListFormat;
use super::summary::{JSON_FORMAT, table};
use crate::run::estate::{Kind, Part, shown};

pub(super) fn render(parts: &[&Part], format: ListFormat) -> String {
    match format {
        ListFormat::Text => table(&Vec::from_iter(parts.iter().map(|it| row(it))), 0..0),
        ListFormat::Json => {
            let parts = parts.iter().map(
                |Part {
                     name, entry, after, ..
                 }| {
                    json!({
                        "name": name,
                        "kind": entry.kind,
                        "path": shown(&entry.path),
                        "after": after,
                        "workspace": entry.workspace,
                        "context": entry.context,
                        "gone": entry.gone,
                        "at": entry.at,
                    })
                },
            );
            format!(
                "{:#}\n",
                json!({"format": JSON_FORMAT, "parts": Vec::from_iter(parts)})
            )
        }
        ListFormat::Mermaid => mermaid(parts),
    }
}

fn row(
    Part {
        name, entry, after, ..
    }: &Part,
) -> Vec<String> {
    let remarks = [
        entry.gone.then(|| "gone from the program".to_owned()),
        entry.workspace.as_ref().map(|it| format!("workspace {it}")),
        entry.context.as_ref().map(|it| format!("context {it}")),
        (!after.is_empty()).then(|| format!("after {}", after.join(", "))),
    ];
    let remarks = Vec::from_iter(remarks.into_iter().flatten()).join("; ");
    vec![
        name.clone(),
        entry.kind.to_string(),
        shown(&entry.path),
        remarks,
    ]
}

/// An arrow leads from a part to one that comes after it.
fn mermaid(parts: &[&Part]) -> String {
    let mut text = "flowchart TD\n".to_owned();
    for (index, part) in parts.iter().enumerate() {
        let label: String = (part.name.chars())
            .map(|c| match c.is_alphanumeric() || "/-_. ".contains(c) {
                true => c.to_string(),
                false => format!("#{};", u32::from(c)),
            })
            .collect();
        let gone = if part.entry.gone { " (gone)" } else { "" };
        let (open, close) = match part.entry.kind {
            Kind::Stack => ("[", "]"),
            Kind::Chart => ("([", "])"),
            Kind::Template => ("[[", "]]"),
        };
        text += &format!("  p{index}{open}\"{label}{gone}\"{close}\n");
        for (from, earlier) in parts.iter().enumerate() {
            if part.after.contains(&earlier.name) {
                text += &format!("  p{from} --> p{index}\n");
            }
        }
    }
    text
}
