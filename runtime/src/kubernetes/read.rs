//! Reading manifests.

use std::io::Read;
use std::path::Path;

use super::entry::Identity;
use super::yaml;
use super::yaml::{MAX_TEXT_MIB, Position, Repeats, SyntaxError, TYPE_FIELDS};
use crate::tree::{Cause, Error, Field, Kind, Place, Presence, Problem, Result, Step, Term};
use crate::typed::{Mode, ReadError, Type};

/// There is a limit because the object is read again for each problem.
const MAX_PROBLEMS_PER_OBJECT: usize = 20;
const KEEPING_OTHER_KEYS: &str = ". To keep keys that the schema does not list, give its source in \
    ironform.toml a `[[source.patch]]` with a `name`, `definition = \"*\"` and \
    `additional_properties = true`, and run `ironform generate`. For a Helm chart's values, use \
    `ironform add chart`, which keeps them";

/// Reads every object in a text, as `kubectl` would: YAML or JSON, any number of documents, and
/// the items of a `List`.
///
/// `T` is a generated kind, a generated crate's `Object` enum for a mix of kinds, or
/// [`Dynamic`](crate::Dynamic) for documents without a type.
///
/// An unknown field or a wrong type is an error with its line and path. For what a server sent,
/// use serde instead, which keeps the fields that it does not know.
///
/// ```
/// use ironform::Dynamic;
///
/// let documents: Vec<Dynamic> = ironform::kubernetes::from_yaml("mode: 0644\n---\nsafe: yes")?;
/// assert_eq!(format!("{documents:?}"), r#"[{"mode": 420}, {"safe": true}]"#);
/// # Ok::<(), ironform::Error>(())
/// ```
pub fn from_yaml<T: Type>(text: &str) -> Result<Vec<T>> {
    read_typed(Source { text, file: None })
}

/// Reads a file as [`from_yaml`] reads a text, and names it in errors.
pub fn from_yaml_file<T: Type>(path: impl AsRef<Path>) -> Result<Vec<T>> {
    let path = path.as_ref();
    read_typed(Source {
        text: &read_text(path)?,
        file: Some(path),
    })
}

pub(super) fn read_text(path: &Path) -> Result<String> {
    let unreadable = |cause| Error::io("read", path, cause);
    let limit = (MAX_TEXT_MIB as u64) << 20;
    let file = std::fs::File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    let mut bytes = Vec::new();
    if size <= limit {
        // A pipe reports a size of zero, so the reading itself is limited too.
        (file.take(limit + 1).read_to_end(&mut bytes)).map_err(unreadable)?;
    }
    if size.max(bytes.len() as u64) > limit {
        let cause = format!("it is larger than the limit of {MAX_TEXT_MIB} MiB; split it");
        return Err(Error::io("read", path, cause));
    }
    String::from_utf8(bytes).map_err(|cause| {
        let valid = &cause.as_bytes()[..cause.utf8_error().valid_up_to()];
        let line = valid.split(|byte| *byte == b'\n').count();
        Problem::new(
            Cause::InvalidInput,
            "this is not UTF-8 text; save the file as UTF-8",
        )
        .located(Place::in_text(Some(path), line, None))
        .into()
    })
}

#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub text: &'a str,
    pub file: Option<&'a Path>,
}

impl Source<'_> {
    pub fn place(self, position: Position) -> Place {
        Place::in_text(self.file, position.line, Some(position.column))
    }

    /// Calls `each` with every object, and gathers the mistakes that it returns. A list such as
    /// `PodList` gives its items instead, unless that list's own kind is the `wanted` one.
    pub fn objects(
        self,
        wanted: Option<&str>,
        each: &mut dyn FnMut(Term, Position) -> Vec<ReadError>,
    ) -> Result<()> {
        self.objects_with(Repeats::AreMistakes, wanted, each)
    }

    pub fn objects_with(
        self,
        repeats: Repeats,
        wanted: Option<&str>,
        each: &mut dyn FnMut(Term, Position) -> Vec<ReadError>,
    ) -> Result<()> {
        let mut problems = Vec::new();
        let parsed = yaml::parse(self.text, repeats, &mut |document| {
            yaml::unlist(&document, None, wanted, &mut |node, term| {
                let subject = Identity::of(&term).to_string();
                let errors = match yaml::malformed_list(node) {
                    Some(error) if wanted != Some("List") => vec![error],
                    _ => each(term, node.position),
                };
                problems.extend(errors.into_iter().map(|error| {
                    Problem::new(Cause::InvalidInput, error.message)
                        .about(&subject)
                        .in_field(&error.path)
                        .located(self.place(node.locate(&error.path.0)))
                }));
            });
        });
        if let Err(SyntaxError { position, message }) = parsed {
            problems.push(Problem::new(Cause::InvalidInput, message).located(self.place(position)));
        }
        Error::check(problems)
    }
}

fn read_typed<T: Type>(source: Source<'_>) -> Result<Vec<T>> {
    let [api_version, kind] = TYPE_FIELDS.map(|name| constant(T::KIND, name));
    let mut objects = Vec::new();
    source.objects(kind, &mut |term, _| {
        if let Err(error) =
            check_type(&term, "kind", kind).and(check_type(&term, "apiVersion", api_version))
        {
            return vec![error];
        }
        match T::read(&term, Mode::Strict) {
            Ok(object) => {
                objects.push(object);
                Vec::new()
            }
            Err(first) => {
                // A server would refuse the field. Other schemas, such as Helm's, are often partial.
                let is_object = kind.is_some() || term.get("apiVersion").is_some();
                let mut errors = all_errors(term, first, &|term| T::read(term, Mode::Strict).err());
                if let Some(error) = errors
                    .iter_mut()
                    .find(|it| it.is_unknown_field && !is_object)
                {
                    error.message += KEEPING_OTHER_KEYS;
                }
                errors
            }
        }
    })?;
    Ok(objects)
}

fn constant(ty: Kind, name: &str) -> Option<&'static str> {
    let Kind::Struct(fields) = ty else {
        return None;
    };
    match Field::find(fields(), name)?.presence {
        Presence::Constant(value) => Some(value),
        _ => None,
    }
}

/// Checks `apiVersion` or `kind`. That is done first, since in an object of another kind nearly
/// every field would be reported as unknown.
fn check_type(term: &Term, name: &str, expected: Option<&str>) -> Result<(), ReadError> {
    let (Some(expected), Term::Object(_)) = (expected, term) else {
        return Ok(());
    };
    let message = match term.get(name).and_then(Term::as_str) {
        Some(found) if found == expected => return Ok(()),
        Some(found) => format!("expected `{expected}`, found `{found}`"),
        None => format!("this is missing; expected `{expected}`"),
    };
    Err(ReadError::new(message).in_key(name))
}

/// Finds the mistakes after the `first`. Reading stops at a mistake, so this removes the faulty
/// field and reads the object again.
fn all_errors(
    mut term: Term,
    first: ReadError,
    read: &dyn Fn(&Term) -> Option<ReadError>,
) -> Vec<ReadError> {
    let mut errors: Vec<ReadError> = Vec::new();
    let mut next = Some(first);
    while let Some(error) = next.take() {
        let path = &error.path.0;
        if errors.len() + 1 < MAX_PROBLEMS_PER_OBJECT && take_out(&mut term, path).is_some() {
            next = read(&term);
        }
        // Removing a required field makes its parent faulty, which is not the author's mistake.
        if !errors
            .iter()
            .any(|earlier| earlier.path.0.starts_with(path))
        {
            errors.push(error);
        }
    }
    errors
}

/// Removes the value at `path`. Returns `None` if there was nothing to remove.
fn take_out(term: &mut Term, path: &[Step<'_>]) -> Option<()> {
    let (step, rest) = path.split_first()?;
    match (term, step) {
        (Term::Object(entries), Step::Key(key)) => {
            let index = entries.iter().position(|(name, _)| name == key)?;
            if !rest.is_empty() {
                return take_out(&mut entries[index].1, rest);
            }
            entries.remove(index);
            Some(())
        }
        (Term::List(items), Step::Index(index)) => {
            let item = items.get_mut(*index)?;
            if !rest.is_empty() {
                return take_out(item, rest);
            }
            // Null keeps the indexes of the other items.
            (std::mem::replace(item, Term::Null) != Term::Null).then_some(())
        }
        _ => None,
    }
}
