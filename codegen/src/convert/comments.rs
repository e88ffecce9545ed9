//! The comments of an original, each at the start of the block, the argument or the item that it describes.

use std::collections::{BTreeSet, HashSet};
use std::ops::RangeInclusive;

use super::rust::Remark;
use crate::input::hcl::{At, Block, Body, Comment, Item, Node};

/// From the start of something to the start of its last part.
pub(super) type Span = RangeInclusive<At>;

/// A comment at the top that has more lines is about the file, and not the heading of what follows.
const LONGEST_HEADING: usize = 2;

#[derive(Default)]
pub(super) struct Comments {
    /// In the order of their subjects.
    all: Vec<Comment>,
}

pub(super) fn node_span(node: &Node) -> Span {
    let mut starts = BTreeSet::new();
    add_node(node, &mut starts);
    span(node.at, &starts)
}

pub(super) fn body_span(body: &Body) -> Span {
    let mut starts = BTreeSet::from([body.at]);
    body.items.iter().for_each(|it| add_item(it, &mut starts));
    span(body.at, &starts)
}

pub(super) fn item_span(item: &Item) -> Span {
    let mut starts = BTreeSet::new();
    add_item(item, &mut starts);
    span(item.at(), &starts)
}

fn span(start: At, starts: &BTreeSet<At>) -> Span {
    // An override file may have lent it a setting.
    let own = || starts.iter().filter(|it| it.file == start.file);
    *own().next().unwrap_or(&start)..=*own().next_back().unwrap_or(&start)
}

fn add_node(node: &Node, starts: &mut BTreeSet<At>) {
    starts.insert(node.at);
    (node.children().into_iter()).for_each(|it| add_node(it, starts));
}

fn add_item(item: &Item, starts: &mut BTreeSet<At>) {
    starts.insert(item.at());
    match item {
        Item::Attribute(attribute) => add_node(&attribute.value, starts),
        Item::Block(block) => block.body.items.iter().for_each(|it| add_item(it, starts)),
    }
}

impl Comments {
    /// Each subject must be the start of an item or of an expression.
    pub fn new(mut all: Vec<Comment>) -> Self {
        all.sort_by_key(|it| it.subject);
        Self { all }
    }

    /// Adds those of a module's next file, which has `length` bytes, and gives the one that is about
    /// the whole file.
    pub fn add(&mut self, mut own: Vec<Comment>, blocks: &[Block], length: usize) -> Vec<Remark> {
        own.retain(|it| !it.lines.is_empty());
        let mut starts = BTreeSet::new();
        for Block { body, .. } in blocks.iter().filter(|_| !own.is_empty()) {
            starts.insert(body.at);
            body.items.iter().for_each(|it| add_item(it, &mut starts));
        }
        let has_headings = own.iter().skip(1).any(|it| it.stands_apart);
        let is_header = |it: &Comment| {
            let is_about_all =
                it.stands_apart && (it.lines.len() > LONGEST_HEADING || !has_headings);
            (starts.first())
                .is_none_or(|&first| it.subject < first || it.subject == first && is_about_all)
        };
        let has_header = own.first().is_some_and(is_header);
        let header = own.drain(..usize::from(has_header));
        let header = header.map(|it| remark(usize::MAX, &it)).collect();
        for comment in own.iter_mut().filter(|it| it.subject.offset < length) {
            let start = starts.range(..=comment.subject).next_back();
            let start = *start.unwrap_or(&comment.subject);
            // Each local value becomes a statement by itself.
            let locals = (blocks.iter()).find(|it| it.body.at == start && it.kind == "locals");
            comment.subject = (locals.and_then(|it| it.body.items.first())).map_or(start, Item::at);
        }
        self.all.extend(Self::new(own).all);
        header
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Those in `span`, except for the ones whose numbers `placed` adds to a set.
    pub fn within(&self, span: Span, placed: impl FnOnce(&mut HashSet<usize>)) -> Vec<Remark> {
        let start = self.all.partition_point(|it| it.subject < *span.start());
        let end = self.all.partition_point(|it| it.subject <= *span.end());
        let mut numbers = HashSet::new();
        if start < end {
            placed(&mut numbers);
        }
        let left = (start..end).filter(|number| !numbers.contains(number));
        left.map(|it| remark(it, &self.all[it])).collect()
    }

    /// The same, in the whole of a file.
    pub fn in_file(&self, file: usize, placed: impl FnOnce(&mut HashSet<usize>)) -> Vec<Remark> {
        let [start, end] = [0, usize::MAX].map(|offset| At { file, offset });
        self.within(start..=end, placed)
    }

    /// The first line of the heading above what starts here, if it has one.
    pub fn heading(&self, at: At) -> Option<String> {
        let all = self.within(at..=at, |_| {}).into_iter();
        let mut lines = all.filter(|it| it.stands_apart).flat_map(|it| it.lines);
        lines.find(|it| it.contains(char::is_alphanumeric))
    }
}

fn remark(number: usize, comment: &Comment) -> Remark {
    Remark {
        number,
        lines: comment.lines.clone(),
        stands_apart: comment.stands_apart,
    }
}
