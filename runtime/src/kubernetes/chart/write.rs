//! Writing a chart to a file or a folder.

use std::borrow::Cow;
use std::path::Path;

use super::Chart;
use super::finish::Objects;
use crate::kubernetes::entry::{Entry, Identity, schema_type};
use crate::kubernetes::{folder, yaml};
use crate::output::usage::{Usage, trial};
use crate::output::{Changes, Prepared, record};
use crate::tree::Result;

impl Chart {
    /// Writes all the objects to one file. With an error, the file stays as it was.
    /// [Warnings](Self::warnings) go to standard error.
    #[track_caller]
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        self.prepare_file(path.as_ref()).store()
    }

    /// Writes a file for each object, named so that `kubectl apply -f` takes them in order.
    ///
    /// The folder belongs to this chart: files that an earlier call wrote for objects that are
    /// gone are removed. No other file is touched.
    #[track_caller]
    pub fn write_dir(&self, path: impl AsRef<Path>) -> Result<()> {
        self.prepare_folder(path.as_ref()).store()
    }

    pub(crate) fn context_name(&self) -> Option<&str> {
        self.context.as_deref()
    }

    fn prepare_file(&self, file: &Path) -> Prepared<'_> {
        self.prepare(file, &|objects, changes| {
            changes.write(file, one_text(objects));
            Ok(())
        })
    }

    pub(crate) fn prepare_folder(&self, path: &Path) -> Prepared<'_> {
        self.prepare(path, &|objects, changes| {
            folder::list_changes(path, &mut objects.iter().map(|it| &it.term), changes)
        })
    }

    fn prepare(
        &self,
        path: &Path,
        list: &dyn Fn(&Objects<'_>, &mut Changes) -> Result<()>,
    ) -> Prepared<'_> {
        let (objects, problems) = self.sorted();
        let (own, changes) = ((&self.author, &self.policy), Changes::to(path));
        Prepared {
            record: record::is_wanted().then(|| self.describe(path, &objects)),
            ..Prepared::new(own, problems, changes, &mut |it| list(&objects, it))
        }
    }

    fn describe(&self, path: &Path, objects: &Objects<'_>) -> record::Part {
        let mut part = record::Part::new("chart", path);
        part.set("context", self.context_name());
        let trial = trial();
        for object in objects {
            let mut secrets = record::Secrets::default();
            secrets.search(&object.term);
            let address = Identity::of(&object.term).to_string();
            let usage = trial.as_ref().map(|salt| {
                let mut usage = Usage::new(salt, &address, &|_| None);
                usage.schema_type = schema_type(&object.term);
                usage.set(&object.term, &mut Vec::new());
                usage.into_json()
            });
            part.subjects.push(record::Subject {
                address,
                usage,
                at: object.added_at.clone(),
                block: Vec::new(),
                secrets,
            });
        }
        part
    }
}

pub(super) fn one_text(objects: &[Cow<'_, Entry>]) -> String {
    let mut text = String::new();
    for object in objects {
        if !text.is_empty() {
            text.push_str("---\n");
        }
        yaml::print(&object.term, &mut text);
    }
    text
}
