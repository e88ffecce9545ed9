//! Puts each comment beside the code for what it describes. The innermost part gets it first, and
//! what no part has taken goes to the one around it.

use super::Translator;
use crate::convert::comments::{Span, item_span, node_span};
use crate::convert::rust::{Code, Link, Remark};
use crate::input::hcl::{Item, Node};

impl Translator<'_> {
    /// The comments in `span` that are neither in this code nor in a statement before it.
    pub fn remarks<'k>(
        &self,
        span: impl FnOnce() -> Span,
        codes: impl IntoIterator<Item = &'k Code>,
    ) -> Vec<Remark> {
        if self.comments.is_empty() {
            return Vec::new();
        }
        self.comments.within(span(), |placed| {
            codes.into_iter().for_each(|it| it.remarks(placed));
            self.statements.iter().for_each(|it| it.remarks(placed));
        })
    }

    /// Gives the first of these calls the comments in `span` that none of them has.
    pub fn remark_on(&self, span: impl FnOnce() -> Span, links: &mut [Link]) {
        let mut own = self.remarks(span, links.iter().flat_map(|it| &it.arguments));
        let given = || links.iter().flat_map(|it| &it.remarks);
        own.retain(|remark| given().all(|it| it.number != remark.number));
        if let Some(first) = links.first_mut() {
            first.remarks.extend(own);
            first.remarks.sort_by_key(|it| it.number);
        }
    }

    /// The calls for an argument or a block, with its comments.
    pub fn remarked(&self, item: &Item, links: impl IntoIterator<Item = Link>) -> Vec<Link> {
        let mut links = Vec::from_iter(links);
        self.remark_on(|| item_span(item), &mut links);
        links
    }

    /// The code for an item of a list, or for a key and its value, with its comments.
    pub(super) fn remarked_item(&self, key: Option<&Node>, value: &Node, code: Code) -> Code {
        let span = || {
            let own = node_span(value);
            key.map_or(*own.start(), |it| it.at)..=*own.end()
        };
        let remarks = self.remarks(span, [&code]);
        code.remarked(remarks)
    }
}
