//! Which changes matter to one program.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Diff;
use super::change::{Change, Class, Difference, Impact, NewError};
use super::program::{About, Failure, Subject, Trial};
use super::uses::Uses;
use crate::config::Source;
use crate::model::Model;
use crate::passes::name::NamedModel;

impl Diff {
    /// Adds what the program uses of `old`, and how a trial with the new crate differs.
    pub(crate) fn assess(&mut self, old: (&Source, &Model), before: &Trial, after: Trial) {
        let schema = NamedModel::new(old.1);
        let mut uses = Uses::of(&schema, &old.0.crate_name, before);
        for change in &mut self.changes {
            let lines = Vec::from_iter(uses.lines_of(change).iter().map(|it| it.to_string()));
            // An empty list says that the change affects nothing.
            change.used_at = Some(lines).filter(|it| uses.is_traced || !it.is_empty());
        }
        let mut errors = Vec::new();
        for failure in &after.failures {
            let change = match &failure.about {
                About::Code { said, code } => self.named_in(said, code, failure),
                About::Field { subject, path } => {
                    self.about_field(before, subject, path, &mut uses)
                }
            };
            // The compiler also knows of what is named in Rust and never written.
            if let (Some(position), Some(at)) = (change, &failure.at) {
                let used_at = self.changes[position].used_at.get_or_insert_default();
                used_at.extend((!used_at.contains(at)).then(|| at.clone()));
            }
            errors.push(NewError {
                at: failure.at.clone(),
                message: failure.summary.clone(),
                change,
            });
        }
        self.impact = Some(Impact {
            compiles: after.compiles,
            writes: after.succeeds,
            is_traced: uses.is_traced,
            errors,
            written_differently: match after.succeeds {
                true => differences(before, &after, &mut uses),
                false => Vec::new(),
            },
        });
    }

    /// The change whose Rust name a compiler's error has. One that the program is known to use, and
    /// in the same file, goes before any other.
    fn named_in(&self, said: &str, code: &str, failure: &Failure) -> Option<usize> {
        let has_word = |text: &str, word: &str| {
            let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
            words.any(|it| {
                [
                    it,
                    it.trim_end_matches("_with"),
                    it.trim_end_matches("Builder"),
                    it.trim_end_matches("Handle"),
                ]
                .contains(&word)
            })
        };
        let file = |at: &str| at.split(':').next().map(str::to_owned);
        let score = |change: &Change| {
            let places = [&change.at].into_iter().chain(&change.also_at);
            let fits = places.filter_map(|place| {
                let mut names = place
                    .rust_path
                    .rsplit("::")
                    .map(|it| it.trim_start_matches("r#"));
                let (name, owner) = (names.next()?, names.next().unwrap_or_default());
                let is_whole = change.is_about_definition();
                let in_headline = has_word(&failure.summary, name)
                    || (is_whole && has_word(&failure.summary, owner));
                let has_owner = has_word(said, owner);
                ((in_headline || has_word(code, name)) && (has_owner || change.is_used()))
                    .then_some((in_headline, has_owner))
            });
            let mut used_at = change.used_at.iter().flatten();
            let is_near = used_at.any(|at| file(at) == failure.at.as_deref().and_then(file));
            Some((fits.max()?, is_near, change.is_used()))
        };
        let breaking = self
            .changes
            .iter()
            .enumerate()
            .filter(|(_, it)| it.breaks.rust);
        let scored = breaking.filter_map(|(position, change)| Some((score(change)?, position)));
        scored.max().map(|(_, position)| position)
    }

    /// The change of the deepest field on the path of an error of writing.
    fn about_field(
        &self,
        before: &Trial,
        subject: &str,
        path: &str,
        uses: &mut Uses<'_, '_>,
    ) -> Option<usize> {
        let subject = before.subjects.iter().find(|it| it.address == subject)?;
        let is_at = |place: &String, change: &Change| {
            let mut places = [&change.at].into_iter().chain(&change.also_at);
            change.breaks.anything() && places.any(|it| it.schema_path == *place)
        };
        let places = uses.places_on(subject, path);
        let mut deepest = places.iter().rev();
        let found = deepest.find_map(|place| self.changes.iter().position(|it| is_at(place, it)));
        found.or_else(|| {
            let is_cause = |it: &Change| {
                it.breaks.anything() && it.used_at.iter().flatten().any(|at| *at == subject.at)
            };
            (self.changes.iter().position(is_cause)).or(self
                .changes
                .iter()
                .position(|it| it.class == Class::RulesLearnt))
        })
    }
}

fn differences(before: &Trial, after: &Trial, uses: &mut Uses<'_, '_>) -> Vec<Difference> {
    /// Several blocks can have one address, such as `moved`.
    fn by_address(trial: &Trial) -> BTreeMap<(&str, &str), Vec<&Subject>> {
        let mut all: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for subject in &trial.subjects {
            all.entry((&*subject.part, &*subject.address))
                .or_default()
                .push(subject);
        }
        all
    }
    let (old, new) = (by_address(before), by_address(after));
    let mut found = Vec::new();
    for key in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        let mut fields = BTreeSet::new();
        let state = match (old.get(key), new.get(key)) {
            (Some(old), Some(new)) => {
                let mut counts = HashMap::new();
                for (subjects, sign) in [(old, 1), (new, -1)] {
                    for (path, fingerprint, _) in subjects.iter().flat_map(|it| &it.usage.sets) {
                        *counts.entry((path, fingerprint)).or_insert(0) += sign;
                    }
                }
                counts.retain(|_, count| *count != 0);
                fields.extend(counts.keys().map(|(path, _)| uses.field_name(old[0], path)));
                // A module's address may hold its version, which is bound to differ.
                if old[0].usage.schema_type != new[0].usage.schema_type && !old[0].is_module_call()
                {
                    fields.insert("apiVersion".to_owned());
                }
                if fields.is_empty() {
                    continue;
                }
                fields.remove("");
                "changed"
            }
            (Some(_), None) => "removed",
            _ => "added",
        };
        let (part, address) = (key.0.to_owned(), key.1.to_owned());
        found.push(Difference {
            part,
            address,
            state,
            fields,
        });
    }
    found
}

impl Change {
    /// Whether it is about a resource or a named type as a whole, which a `use` names by its module.
    fn is_about_definition(&self) -> bool {
        use Class::{ApiVersionChanged, ApiVersionRemoved, ResourceRemoved, TypeRemoved};
        matches!(
            self.class,
            ResourceRemoved | ApiVersionRemoved | ApiVersionChanged | TypeRemoved
        )
    }
}
