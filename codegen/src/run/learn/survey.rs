//! The first rounds: gives every field values that cannot be right, to find those that mind.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::evidence::Evidence;
use super::interview::{Answer, Company, Interview, Question};
use super::outline::{Collection, Element, Node, NodeId, Outline};
use super::path;
use super::trial::{Aspect, Content};
use crate::error::Result;

/// Longer than nearly every limit.
const LONG: usize = 1100;

/// One aspect of one field.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Site {
    pub outline: usize,
    pub node: NodeId,
    pub aspect: Aspect,
    /// Its errors do not name it, so it is asked about in blocks of its own.
    pub is_unnamed: bool,
}

impl Site {
    pub fn question(self, value: Value, lane: usize) -> Question {
        Question {
            outline: self.outline,
            focus: self.node,
            set: vec![(self.node, Content::Probe(self.aspect, value))],
            unset: Vec::new(),
            company: match self.aspect {
                _ if self.is_unnamed => Company::Alone,
                // Copies of a block would repeat the questions inside it.
                Aspect::Count => Company::Lane(usize::MAX),
                _ => Company::Lane(lane),
            },
        }
    }

    /// The errors of an answer that are about this aspect, in words that fit any such field.
    pub fn errors(self, outlines: &[Outline<'_>], answer: &Answer) -> Vec<String> {
        let is_of_count = |text: &str| {
            ["list items", "must contain at"]
                .iter()
                .any(|it| text.contains(it))
                && ["item", "element"].iter().any(|it| text.contains(it))
        };
        (answer.errors.iter())
            .filter(|text| self.aspect != Aspect::Count || is_of_count(text))
            .map(|text| path::anonymous(&outlines[self.outline], self.node, text))
            .collect()
    }
}

/// The sites that refused something, with what they said. Meanwhile the interview hears of
/// combinations.
pub(super) fn survey(interview: &mut Interview<'_>) -> Result<BTreeMap<Site, Evidence>> {
    let outlines = interview.outlines;
    let (mut probes, mut bare) = (Vec::new(), Vec::new());
    for (index, outline) in outlines.iter().enumerate() {
        for (id, node) in outline.nodes.iter().enumerate() {
            let site = |aspect| Site {
                outline: index,
                node: id,
                aspect,
                is_unnamed: false,
            };
            // Lane 0 has all fields together, to show conflicts. The others part neighbours, to
            // show which of them need each other.
            let apart = 1 + id % 3;
            for (aspect, value, is_apart) in absurdities(node) {
                probes.push((site(aspect), value, if is_apart { apart } else { 0 }));
            }
            let question = |unset, lane| Question {
                outline: index,
                focus: id,
                set: vec![(id, Content::Set)],
                unset,
                company: Company::Lane(lane),
            };
            if node.element == Element::Struct {
                let children = node.children.iter().copied();
                let optional = children.filter(|&it| !outline.nodes[it].is_required);
                bare.push(question(optional.collect(), 4));
            }
            if !matches!(node.element, Element::Text | Element::Number) {
                bare.extend([question(Vec::new(), 0), question(Vec::new(), apart)]);
            }
        }
    }

    let asked = (probes.iter()).map(|(site, value, lane)| site.question(value.clone(), *lane));
    let answers = interview.ask(&asked.chain(bare).collect::<Vec<_>>())?;
    let mut found: BTreeMap<Site, Evidence> = BTreeMap::new();
    let mut suspects = Vec::new();
    for ((site, value, _), answer) in probes.into_iter().zip(answers) {
        let Some(answer) = answer else { continue };
        if answer.is_suspect && site.aspect != Aspect::Count {
            let is_unnamed = true;
            suspects.push((Site { is_unnamed, ..site }, value));
        } else {
            (found.entry(site).or_default()).record(value, site.errors(outlines, &answer));
        }
    }
    found.retain(|_, evidence| evidence.refusals().next().is_some());

    suspects.retain(|(site, _)| {
        let is_unnamed = false;
        !found.contains_key(&Site {
            is_unnamed,
            ..*site
        })
    });
    let asked = (suspects.iter()).map(|(site, value)| site.question(value.clone(), 0));
    let answers = interview.ask(&asked.collect::<Vec<_>>())?;
    for ((site, value), answer) in suspects.into_iter().zip(answers) {
        if let Some(answer) = answer.filter(|it| !it.errors.is_empty()) {
            (found.entry(site).or_default()).record(value, site.errors(outlines, &answer));
        }
    }
    Ok(found)
}

/// What to try on a field, and whether apart from its neighbours.
fn absurdities(node: &Node<'_>) -> Vec<(Aspect, Value, bool)> {
    let nonsense = || json!(format!("~Zq !{}~", "x".repeat(LONG)));
    let mut values = match node.element {
        Element::Text => vec![
            (Aspect::Value, nonsense(), false),
            (Aspect::Value, json!(""), true),
        ],
        Element::Number => vec![
            (Aspect::Value, json!(-1_987_654_321), false),
            (Aspect::Value, json!(1_987_654_321), true),
        ],
        _ => Vec::new(),
    };
    match (node.collection, node.element) {
        (Some(Collection::Map), Element::Text | Element::Number | Element::Bool) => {
            values.push((Aspect::Key, nonsense(), false));
        }
        _ if node.has_most => {}
        (Some(Collection::List | Collection::Set), Element::Text | Element::Number) => {
            values.push((Aspect::Count, json!(21), false));
        }
        // The framework keeps a block's limit out of the schema.
        (Some(Collection::List), Element::Struct) => values.push((Aspect::Count, json!(2), false)),
        _ => {}
    }
    values
}
