//! The patterns, formats, lengths and alphabets that a string may have.

use std::collections::BTreeSet;

use regex_lite::Regex;
use serde_json::{Value, json};

use super::evidence::Evidence;
use super::guess::Alternatives;
use super::hypothesis::Hypothesis;
use super::message::{self, mentions};
use super::samples::{self, MARKS, NAMES, NUMBERS, SEPARATORS, SPECIAL_WORDS};
use super::{formats, guess_number};
use crate::model::Test;

/// A longer string is not tried.
const LONGEST: f64 = 20_000.0;

/// So many of the values that a field's description shows are tried.
const DESCRIBED_TRIED: usize = 6;

/// So many near misses are tried for a pattern that a stock validator shows.
const NEAR_STOCK_TRIED: usize = 6;

pub(super) fn hypotheses(
    messages: &BTreeSet<String>,
    described: &[String],
    evidence: &Evidence,
) -> Vec<Alternatives> {
    let accepted = evidence.accepted().filter_map(Value::as_str);
    let base = accepted
        .filter(|it| (3..100).contains(&it.len()))
        .find(|it| !SPECIAL_WORDS.contains(it));
    let mut all: Vec<Alternatives> = Vec::new();
    let mut seen = BTreeSet::new();
    let mut prose = Vec::new();
    for text in messages {
        let (pattern, is_stock) = (message::pattern(text), message::is_stock(text));
        let formats: Vec<_> = formats::mentioned(text).collect();
        if pattern.is_none() && formats.is_empty() {
            prose.push(text);
        }
        let fresh = formats
            .into_iter()
            .filter(|it| seen.insert(it.name.to_owned()));
        let of_formats = fresh.map(|format| {
            let test = Test::Format(format.name.to_owned());
            let hypothesis = Hypothesis::of_text(test, |it| !(format.is_valid)(it));
            let samples = format.samples.iter().copied();
            let valid = samples.clone().filter(|it| (format.is_valid)(it));
            hypothesis.accepting(valid).trying(samples)
        });
        all.push(of_formats.collect());
        let readings = match pattern {
            Some(pattern) if is_stock => vec![pattern],
            Some(pattern) => readings(&pattern),
            None => implied_patterns(text),
        };
        if readings.first().is_some_and(|it| seen.insert(it.clone())) {
            all.push(
                readings
                    .iter()
                    .filter_map(|it| matches(it, is_stock, evidence))
                    .collect(),
            );
        }
    }
    all.extend(lengths(&prose, base));
    if let Some(base) = base {
        all.extend(alphabet(&prose, base, evidence));
    }
    let described = described.iter().take(DESCRIBED_TRIED).map(String::as_str);
    let specials = SPECIAL_WORDS.into_iter().chain(described);
    let finish = |hypothesis: Hypothesis| {
        let mut hypothesis = hypothesis.trying(specials.clone());
        hypothesis.exceptions.push(json!(""));
        hypothesis
    };
    let mut all: Vec<Alternatives> = (all.into_iter())
        .map(|alternatives| alternatives.into_iter().map(finish).collect())
        .collect();
    // This also finds a first accepted value for the others to build on.
    let mut filled = Hypothesis::of_text(Test::MinLength(1), str::is_empty).trying([""]);
    if base.is_none() {
        filled.probes.extend(NAMES.map(Value::from));
    }
    all.push(vec![filled]);
    if base.is_none() && evidence.accepts(&json!("")) == Some(true) && !prose.is_empty() {
        all.push(vec![
            Hypothesis::of_text(Test::MinLength(0), |_| false).accepting(NAMES),
        ]);
    }
    all
}

/// A message may show a pattern without the anchors that the validator has, or one for only the
/// last part of a name.
fn readings(pattern: &str) -> Vec<String> {
    if pattern.starts_with('^') || pattern.ends_with('$') {
        return vec![pattern.to_owned()];
    }
    vec![
        format!("^(?:{pattern})$"),
        format!("(?:^|/)(?:{pattern})$"),
        pattern.to_owned(),
    ]
}

/// The patterns that a message puts in words.
fn implied_patterns(text: &str) -> Vec<String> {
    if mentions(text, &["octal"]) {
        return vec!["^0[0-7]*$".to_owned()];
    }
    if mentions(text, &["parseint", "atoi", "valid integer"]) {
        return vec!["^[+-]?[0-9]+$".to_owned(), "^[+-]?[0-9]+%?$".to_owned()];
    }
    if mentions(text, &["format hh:mm", "format hh:00"]) && !mentions(text, &["mm:", "mm-"]) {
        return vec![r"^\+?\d+:\d+$".to_owned()];
    }
    if mentions(text, &["be a domain"]) {
        return vec![r"\.".to_owned()];
    }
    let anchored = message::affix(text).map(|(affix, is_start)| match is_start {
        true => format!("^{}", regex_lite::escape(&affix)),
        false => format!("{}$", regex_lite::escape(&affix)),
    });
    anchored.into_iter().collect()
}

fn matches(pattern: &str, is_stock: bool, evidence: &Evidence) -> Option<Hypothesis> {
    let regex = Regex::new(pattern).ok()?;
    let mut examples = samples::matching(pattern);
    let padded = (examples.first()).map(|it| [format!("abc{it}"), format!("{it}abc")]);
    examples.extend(padded.into_iter().flatten());
    examples.extend(["12:00", "example.com"].map(str::to_owned));
    examples.retain(|it| !it.is_empty() && regex.is_match(it));
    let base = (examples.iter()).find(|it| evidence.accepts(&json!(it)) != Some(false))?;
    let mut near = samples::around(base);
    near.retain(|it| !regex.is_match(it));
    let stride = if is_stock {
        near.len().div_ceil(NEAR_STOCK_TRIED).max(1)
    } else {
        1
    };
    let near = near.into_iter().step_by(stride);
    let test = Test::Pattern(pattern.to_owned());
    let hypothesis = Hypothesis::of_text(test, move |it| !regex.is_match(it));
    Some(
        hypothesis
            .accepting(examples)
            .trying(near)
            .trying(NAMES)
            .trying(NUMBERS),
    )
}

fn lengths(prose: &[&String], base: Option<&str>) -> Vec<Alternatives> {
    let words = ["length", "char", "byte", "long", "short", "letters"];
    let limits = guess_number::mentioned(prose.iter().copied().filter(|it| mentions(it, &words)));
    let limits = limits.into_iter().filter(|it| (1.0..=LONGEST).contains(it));
    let limits: Vec<usize> = limits.map(|it| it as usize).collect();
    let Some(base) = base else {
        return Vec::new();
    };
    let plain = |length| samples::of_length(base, length);
    let is_stock = (prose.iter().filter(|it| mentions(it, &words))).all(|it| message::is_stock(it));
    let shapes = |length| match is_stock {
        true => vec![plain(length)],
        false => samples::shapes(base, length),
    };
    let (mut least, mut most) = (Vec::new(), Vec::new());
    for &limit in &limits {
        let (spelt, wide) = (limit as u64, |count: usize| "é".repeat(count));
        let beyond = limits
            .iter()
            .copied()
            .filter(|it| *it > limit)
            .chain([limit + 1]);
        let too_long: Vec<String> = beyond.flat_map(shapes).collect();
        let mut bytes = Hypothesis::of_text(Test::MaxLength(spelt), move |it| it.len() > limit);
        bytes.rule.bytes = true;
        let bytes = bytes
            .accepting([wide(limit / 2)])
            .trying([wide(limit / 2 + 1)]);
        let characters =
            Hypothesis::of_text(Test::MaxLength(spelt), move |it| it.chars().count() > limit);
        for hypothesis in [bytes, characters] {
            let edge = [plain(limit), samples::in_parts('.', limit)];
            most.push(hypothesis.accepting(edge).trying(too_long.clone()));
        }
        // The limit may be that of the last part alone, as in a Kubernetes label's key.
        let is_over = move |it: &str| it.rsplit('/').take(1).any(|it| it.chars().count() > limit);
        if limit < 100 && prose.iter().any(|it| it.contains("part")) {
            let last =
                Hypothesis::of_text(Test::NotPattern(format!("[^/]{{{}}}$", limit + 1)), is_over);
            let prefixed = [format!("example.com/{}", plain(limit + 1))];
            most.push(
                last.accepting([plain(limit)])
                    .trying(too_long)
                    .trying(prefixed),
            );
        }
        // A number that large is an upper limit.
        if !(2..=40).contains(&limit) {
            continue;
        }
        let characters =
            Hypothesis::of_text(Test::MinLength(spelt), move |it| it.chars().count() < limit);
        let mut bytes = Hypothesis::of_text(Test::MinLength(spelt), move |it| it.len() < limit);
        bytes.rule.bytes = true;
        for hypothesis in [characters, bytes] {
            let too_short = shapes(limit - 1)
                .into_iter()
                .chain([plain(1), wide(limit - 1)]);
            least.push(hypothesis.accepting([plain(limit)]).trying(too_short));
        }
    }
    vec![least, most]
}

/// For a validator that lists in words what a name may have: the characters that it refuses
/// anywhere, at the start, and at the end.
fn alphabet(prose: &[&String], base: &str, evidence: &Evidence) -> Vec<Alternatives> {
    let kinds = [
        "letters",
        "lowercase",
        "lower case",
        "alphanumeric",
        "alpha-numeric",
        "a-z",
    ];
    let said = |words: &[&str]| prose.iter().any(|it| mentions(it, words));
    if !said(&kinds) || !base.bytes().all(|it| it.is_ascii_alphanumeric()) {
        return Vec::new();
    }
    let inside = |it: char| samples::with_inside(base, &it.to_string());
    let accepted = || evidence.accepted().filter_map(Value::as_str);
    let is_refused = |it: &char| !accepted().any(|text| text.contains(*it));
    // These give a name its parts, so one place that refuses them says nothing of the others,
    // unless the message has the whole alphabet and they are not in it.
    let is_structural = |it: &char| match it {
        '_' => said(&["underscore"]),
        '-' | '.' | '/' | ':' | '@' if !said(&["only"]) => true,
        '-' => said(&["hyphen", "dash"]),
        '.' => said(&["dot", "period"]),
        '/' => said(&["slash"]),
        ':' => said(&["colon"]),
        _ => !it.is_ascii(),
    };
    let is_named = |it: &char| {
        let quoted = ["'", "\"", "`"].map(|quote| format!("{quote}{it}{quote}"));
        said(&[&quoted[0], &quoted[1], &quoted[2], &format!("({it})")])
    };
    let marks = MARKS
        .chars()
        .filter(|it| !is_structural(it) && !is_named(it));
    let mut refused: Vec<char> = marks.filter(is_refused).collect();
    let escaped = |&it: &char| {
        "\\[]^-"
            .contains(it)
            .then_some('\\')
            .into_iter()
            .chain([it])
    };
    let mut class: String = refused.iter().flat_map(escaped).collect();
    if said(&["lower", "a-z"]) && ('A'..='Z').all(|it| is_refused(&it)) {
        class += "A-Z";
        refused.extend(['A', 'Z']);
    }

    let forbid = |pattern: String, examples: Vec<String>| {
        let regex = Regex::new(&pattern).ok()?;
        // The same slips, in each part of a name that has several.
        let ends = examples.first().into_iter().chain(examples.last());
        let joined = ends.flat_map(|example| {
            let both = |it| {
                [
                    format!("{example}{it}{base}"),
                    format!("{base}{it}{example}"),
                ]
            };
            SEPARATORS.into_iter().flat_map(both).collect::<Vec<_>>()
        });
        let joined: Vec<String> = joined.collect();
        let hypothesis =
            Hypothesis::of_text(Test::NotPattern(pattern), move |it| regex.is_match(it));
        let hypothesis = hypothesis
            .trying(examples)
            .trying(joined)
            .trying(NAMES)
            .trying(NUMBERS);
        Some(vec![hypothesis.trying(samples::around(base))])
    };
    let mut all = vec![forbid(
        format!("[{class}]"),
        refused.into_iter().map(inside).collect(),
    )];
    if said(&["start", "begin", "first"]) {
        all.push(forbid(
            "^[0-9]".to_owned(),
            vec![format!("0{base}"), format!("9{base}")],
        ));
        all.push(forbid("^-".to_owned(), vec![format!("-{base}")]));
    }
    if said(&[" end", "trailing", "last"]) {
        all.push(forbid("-$".to_owned(), vec![format!("{base}-")]));
    }
    all.into_iter().flatten().collect()
}
