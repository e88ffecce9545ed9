//! Finds the numbers that must be whole, which a schema does not tell from the others.
//!
//! That is a part of the field's type, so the complaint is the plugin library's own, and comes before
//! any validator's. It may name no field, but it quotes the value, so each field gets another.

use serde_json::json;

use super::interview::Interview;
use super::message;
use super::outline::Element;
use super::survey::Site;
use super::trial::Aspect;
use crate::error::Result;
use crate::model::{Rule, Test};

/// The SDK's words, and the framework's.
const COMPLAINTS: [&str; 2] = ["must be a whole number", "is not an integer"];

/// The rules, each with the index of its outline.
pub(super) fn learn(interview: &mut Interview<'_>) -> Result<Vec<(usize, Rule)>> {
    let outlines = interview.outlines;
    let mut sites = Vec::new();
    for (index, outline) in outlines.iter().enumerate() {
        let nodes = outline.nodes.iter().enumerate();
        let numbers = nodes.filter(|(_, node)| node.element == Element::Number);
        sites.extend(numbers.map(|(node, _)| Site {
            outline: index,
            node,
            aspect: Aspect::Value,
            is_unnamed: false,
        }));
    }
    let fraction = |site: &Site| site.node as f64 + 0.5;
    let questions = sites.iter().map(|it| it.question(json!(fraction(it)), 0));
    let answers = interview.ask(&questions.collect::<Vec<_>>())?;
    let rules = sites.iter().zip(answers).filter_map(|(site, answer)| {
        answer?.errors.iter().find(|text| {
            COMPLAINTS.iter().any(|words| text.contains(words))
                && message::numbers(text).contains(&fraction(site))
        })?;
        let at = outlines[site.outline].nodes[site.node].element_pointer();
        Some((site.outline, Rule::new(at, Test::MultipleOf(1.into()))))
    });
    Ok(rules.collect())
}
