//! A diagnostic as rustc would print it, and as an annotation for GitHub Actions.

use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::paths;
use crate::run::estate::Diagnostic;

/// As in ``google_compute_disk.data, field `size`, in prod/db``.
fn subject(diagnostic: &Diagnostic) -> String {
    let words = [
        diagnostic.address.clone(),
        diagnostic.field.as_ref().map(|it| format!("field `{it}`")),
        diagnostic.part.as_ref().map(|it| format!("in {it}")),
    ];
    Vec::from_iter(words.into_iter().flatten()).join(", ")
}

pub(super) fn as_rustc(diagnostic: &Diagnostic, colour: bool) -> String {
    let level = if diagnostic.is_error() {
        Level::ERROR
    } else {
        Level::WARNING
    };
    let mut title = level.primary_title(&diagnostic.message);
    if let Some(name) = &diagnostic.name {
        title = title.id(name);
    }
    let mut group = Group::with_title(title);
    let subject = subject(diagnostic);
    let mut notes = diagnostic.notes.clone();
    match (diagnostic.location.as_ref()).map(|it| (it, it.source.as_deref())) {
        Some((location, Some(line))) => {
            let rest = line.get(location.offset..).unwrap_or_default();
            let start = line.len() - rest.len();
            let word = rest.find(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
            let mark = AnnotationKind::Primary.span(start..start + word.unwrap_or(rest.len()));
            let snippet = Snippet::source(line)
                .line_start(location.line)
                .path(&location.file);
            group = group.element(snippet.annotation(mark.label(subject)));
        }
        other => {
            if let Some((it, _)) = other {
                group = group.element(Origin::path(&it.file).line(it.line).char_column(it.column));
            }
            notes.splice(0..0, (!subject.is_empty()).then_some(subject));
        }
    }
    notes.extend(
        diagnostic
            .written
            .iter()
            .map(|it| format!("written at {it}")),
    );
    let notes = notes.into_iter().map(|it| Level::NOTE.message(it));
    let help = diagnostic.help.iter().map(|it| Level::HELP.message(it));
    let renderer = if colour {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    let mut text = renderer.render(&[group.elements(notes.chain(help))]);
    // The column that it worked out is that of the line as it is shown, with its secrets hidden.
    if let Some(it) = &diagnostic.location {
        let place = format!("{}:{}:", it.file, it.line);
        if let Some(start) = text.find(&place).map(|at| at + place.len()) {
            let digits = text[start..].bytes().take_while(u8::is_ascii_digit).count();
            text.replace_range(start..start + digits, &it.column.to_string());
        }
    }
    text + "\n\n"
}

pub(super) fn as_annotation(diagnostic: &Diagnostic) -> String {
    let data = |text: &str| {
        text.replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A")
    };
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let place = diagnostic.location.as_ref().map(|it| {
        let file = property(&paths::relative(&repository(), Path::new(&it.file)));
        format!("file={file},line={},col={},", it.line, it.column)
    });
    let lines = [subject(diagnostic), diagnostic.message.clone()].into_iter();
    let lines = lines
        .chain(diagnostic.notes.clone())
        .chain(diagnostic.help.clone());
    let body = Vec::from_iter(lines.filter(|it| !it.is_empty())).join("\n");
    let level = if diagnostic.is_error() {
        "error"
    } else {
        "warning"
    };
    let title = property(diagnostic.name.as_ref().unwrap_or(&diagnostic.message));
    format!(
        "::{level} {}title={title}::{}\n",
        place.unwrap_or_default(),
        data(&body)
    )
}

/// GitHub takes an annotation's file from the root of the repository.
fn repository() -> PathBuf {
    let here = paths::absolute(Path::new("."));
    let root = here.ancestors().find(|it| it.join(".git").exists());
    root.unwrap_or(&here).to_owned()
}
