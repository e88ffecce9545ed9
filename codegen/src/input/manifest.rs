//! Kubernetes manifests, through the runtime's own reader and printer, which give `yes` or `0644` the
//! meaning that `kubectl` does.

include!(concat!(env!("OUT_DIR"), "/yaml.rs"));

use shared::{Position, Repeats, SyntaxError};

use super::SourceFile;
use crate::error::{Error, Result};
use crate::tree::Term;

/// Every document of the file, with the items of a `List` in its place.
pub(crate) fn objects(file: &SourceFile) -> Result<Vec<Term>> {
    let placed = |at: Position, message| Error::at(file.place().at(at.line, at.column), message);
    let mut objects = Vec::new();
    let parsed = shared::parse(&file.text, Repeats::AreMistakes, &mut |document| {
        shared::unlist(&document, None, None, &mut |node, term| {
            objects.push(match shared::malformed_list(node) {
                Some(error) => Err(placed(node.locate(&error.path.0), error.message)),
                None => Ok(term),
            });
        });
    });
    let objects = objects.into_iter().collect::<Result<_>>()?;
    parsed.map_err(|SyntaxError { position, message }| placed(position, message))?;
    Ok(objects)
}

pub(crate) fn to_yaml(object: &Term) -> String {
    let mut text = String::new();
    shared::print(object, &mut text);
    text
}
