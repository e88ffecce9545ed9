//! Entries from files, as `kubectl create configmap --from-file` makes them.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use ironform::{Bytes, Map, Value};

use super::all_keys;
use crate::link::Notes;
use crate::{ConfigMap, Secret};

/// The most that the values of a ConfigMap or a Secret may have together.
const MOST_BYTES: usize = 1 << 20;

macro_rules! from_files {
    ($name:ident($text:ident, $binary:ident)) => {
        impl $name {
            /// Sets a key of the file's name to its bytes. The file is read now, and a relative
            /// path starts at the folder that the program runs in.
            #[track_caller]
            pub fn file(self, path: impl AsRef<Path>) -> Self {
                let path = path.as_ref();
                self.file_as(path.file_name().unwrap_or_default().to_string_lossy(), path)
            }

            /// Like [`file`](Self::file), with a key of your own.
            #[track_caller]
            pub fn file_as(mut self, key: impl Into<String>, path: impl AsRef<Path>) -> Self {
                let (key, object) = (key.into(), &self.core.object);
                let present = (&object.$text, &object.$binary);
                let bytes = content(&key, path.as_ref(), present, &mut self.core.notes);
                self.stored(key, bytes)
            }

            /// Calls [`file`](Self::file) for each file that is directly in the folder.
            #[track_caller]
            pub fn folder(self, path: impl AsRef<Path>) -> Self {
                self.folder_where(path, |_| true)
            }

            /// Like [`folder`](Self::folder), for the files whose names are `wanted`.
            #[track_caller]
            pub fn folder_where(
                mut self,
                path: impl AsRef<Path>,
                wanted: impl Fn(&str) -> bool,
            ) -> Self {
                for file in listed(path.as_ref(), &wanted, &mut self.core.notes) {
                    self = self.file(file);
                }
                self
            }
        }
    };
}
from_files!(ConfigMap(data, binary_data));
from_files!(Secret(string_data, data));

impl ConfigMap {
    fn stored(self, key: String, bytes: Vec<u8>) -> Self {
        match String::from_utf8(bytes) {
            Ok(text) => self.entry(key, text),
            Err(other) => self.binary_entry(key, Bytes(other.into_bytes())),
        }
    }
}

impl Secret {
    fn stored(self, key: String, bytes: Vec<u8>) -> Self {
        self.binary_entry(key, Bytes(bytes))
    }
}

/// The file's bytes. After a mistake there are none, and the key is still set, so that what refers
/// to it reports nothing more.
#[track_caller]
fn content(
    key: &str,
    path: &Path,
    (text, binary): (&Value<Map<String>>, &Value<Map<Bytes>>),
    notes: &mut Notes,
) -> Vec<u8> {
    let texts = text.get().into_iter().flat_map(|map| map.values());
    let binaries = binary.get().into_iter().flat_map(|map| map.values());
    let used: usize = (texts.filter_map(|it| Some(it.get()?.len())))
        .chain(binaries.filter_map(|it| Some(it.get()?.0.len())))
        .sum();
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|it| it.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes));
    let file = path.display();
    notes.report(match read {
        _ if path.is_dir() => format!("{file} is a folder; give it to `folder`"),
        Err(cause) => cannot_read(path, &cause),
        Ok(_) if all_keys(text, binary).is_some_and(|keys| keys.contains(&key)) => {
            format!("it has the key `{key}` already; give {file} another with `file_as`")
        }
        Ok(size) if used + size > MOST_BYTES => {
            format!("with {file} it would hold more than 1 MiB, which is the limit; split it, or use a volume")
        }
        Ok(_) => return bytes,
    });
    Vec::new()
}

/// The wanted files of a folder, by name. A link counts as what it leads to.
#[track_caller]
fn listed(folder: &Path, wanted: &dyn Fn(&str) -> bool, notes: &mut Notes) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut files: Vec<_> = (entries.iter().flatten())
        .filter(|entry| wanted(&entry.file_name().to_string_lossy()))
        .map(fs::DirEntry::path)
        // A link that leads nowhere stays, so that reading it says so.
        .filter(|path| path.is_file() || !path.exists())
        .collect();
    files.sort();
    match entries {
        Err(cause) => notes.report(cannot_read(folder, &cause)),
        Ok(_) if files.is_empty() => notes.report(format!(
            "{} has no file to take; the folders in it are not read, so name each of those",
            folder.display()
        )),
        Ok(_) => {}
    }
    files
}

fn cannot_read(path: &Path, cause: &io::Error) -> String {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    format!("cannot read {}: {cause}; check the path", path.display())
}
