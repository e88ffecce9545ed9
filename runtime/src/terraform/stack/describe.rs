//! A stack in the record of a run.

use super::{Content, Entry, Site, Stack};
use crate::output::record::{Part, Secrets, Subject};
use crate::terraform::document::Body;
use crate::tree::with_room;

impl Stack {
    /// `finished` is this stack as it is written.
    pub(super) fn describe(&self, finished: &Stack, site: Site<'_>, file: &str) -> Part {
        let mut part = Part::new("stack", site.folder);
        part.set("file", Some(file));
        part.set("workspace", site.workspace);
        let local_file = self.state(site).and_then(|state| state.local_file);
        part.set_path("local_state", local_file.as_deref());
        (part.provides, part.needs) = (self.provides(site), self.needs(site));
        // Without room nothing is written, so no record is needed either.
        let subjects = with_room(|| {
            let mut usages = finished.usages().into_iter();
            let describe = |entry: &Entry| entry.describe(usages.next());
            finished.entries.iter().map(describe).collect()
        });
        part.subjects = subjects.unwrap_or_default();
        part
    }
}

impl Entry {
    fn describe(&self, usage: Option<serde_json::Value>) -> Subject {
        let mut secrets = Secrets::default();
        match &self.content {
            Content::Body(body) | Content::Variable { body, .. } | Content::Provider(body, _) => {
                search(body, &mut secrets);
            }
            Content::Local(value) => secrets.search(value),
            Content::Resource(parts) => search(&parts.body(parts.arguments()), &mut secrets),
            Content::Output(settings) => search(&settings.body(), &mut secrets),
        }
        Subject {
            address: self.subject(),
            at: self.caller.into(),
            block: [&[self.kind.to_string()], &self.labels[..]].concat(),
            secrets,
            usage,
        }
    }
}

/// A block's step is its name, then its labels, and then its position if it is one of a list.
fn search(body: &Body, secrets: &mut Secrets) {
    for attribute in body.attributes() {
        secrets.search_below(&*attribute.name, &attribute.value);
    }
    let depth = secrets.path.len();
    let (mut previous, mut index) = ("", 0);
    for block in body.blocks() {
        index = if previous == block.kind { index + 1 } else { 0 };
        previous = &block.kind;
        let is_dynamic = block.kind == "dynamic";
        secrets.path.extend((!is_dynamic).then(|| previous.into()));
        (secrets.path).extend(block.labels.iter().map(|label| label.as_str().into()));
        (secrets.path).extend((block.repeats && !is_dynamic).then(|| index.into()));
        search(&block.body, secrets);
        secrets.path.truncate(depth);
    }
}
