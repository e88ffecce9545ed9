//! The comments of a file in HCL's native syntax, as paragraphs that each describe something.

use std::ops::Range;

use super::tree::{At, Comment};

/// `ranges` are the bytes of each comment in `text`, in order.
pub(super) fn gathered(text: &str, file: usize, ranges: &[Range<usize>]) -> Vec<Comment> {
    let mut comments = Vec::new();
    let is_space = |range: Range<usize>| text.get(range).is_some_and(|it| it.trim().is_empty());
    let after_space = |offset: usize| text.len() - text[offset..].trim_start().len();
    let line_start = |offset: usize| text[..offset].rfind('\n').map_or(0, |it| it + 1);
    let has_gap = |from: usize, to: usize| text[from..to].matches('\n').count() > 1;
    for run in ranges.chunk_by(|a, b| is_space(a.end..b.start)) {
        let first_line = line_start(run[0].start);
        let trailing = match is_space(first_line..run[0].start) {
            true => 0,
            false => run.partition_point(|it| !text[run[0].start..it.start].contains('\n')),
        };
        let mut add = |offset, ranges: &[Range<usize>], stands_apart| {
            let lines = ranges.iter().flat_map(|it| words(&text[it.clone()]));
            let lines = lines.collect::<Vec<_>>().join("\n");
            let lines = lines.trim_matches('\n').lines();
            comments.push(Comment {
                subject: At { file, offset },
                lines: lines.map(str::to_owned).collect(),
                stands_apart,
            });
        };
        for comment in run[..trailing].chunks(1) {
            add(after_space(first_line), comment, false);
        }
        let next = after_space(run[run.len() - 1].end);
        for paragraph in run[trailing..].chunk_by(|a, b| !has_gap(a.end, b.start)) {
            let end = paragraph[paragraph.len() - 1].end;
            add(next, paragraph, has_gap(end, after_space(end)));
        }
    }
    comments
}

/// The lines of one comment, without its signs. A line of nothing but those is empty.
fn words(comment: &str) -> Vec<&str> {
    let (inside, sign) = match comment.strip_prefix("/*") {
        Some(rest) => (rest.trim_end_matches('/').trim_end_matches('*'), '*'),
        None if comment.starts_with('#') => (comment, '#'),
        None => (comment, '/'),
    };
    let lines = inside.lines().map(|line| {
        let line = line.trim().trim_start_matches(sign);
        line.strip_prefix(' ').unwrap_or(line)
    });
    lines.collect()
}
