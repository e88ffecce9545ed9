//! The arguments after `--`, and which of the tool's commands each belongs to.

use std::path::Path;

use super::super::parts::Part;
use crate::error::{Error, Result};
use crate::paths;

/// The options whose value may be the next word.
const WITH_VALUE: [&str; 14] = [
    "backend-config",
    "backup",
    "exclude",
    "lock-timeout",
    "lockfile",
    "out",
    "parallelism",
    "plugin-dir",
    "replace",
    "state",
    "state-out",
    "target",
    "var",
    "var-file",
];
const FOR_INIT: [&str; 7] = [
    "backend-config",
    "force-copy",
    "lockfile",
    "migrate-state",
    "plugin-dir",
    "reconfigure",
    "upgrade",
];
const ONLY_FOR_APPLY: [&str; 2] = ["backup", "state-out"];
const ALSO_FOR_APPLY: [&str; 4] = ["lock", "lock-timeout", "parallelism", "state"];
/// These would get around a safeguard, or take away what the command reads.
const RESERVED: [(&str, &str); 5] = [
    ("auto-approve", "put `--auto-approve` before the `--`"),
    ("destroy", "use `ironform destroy`"),
    ("json", "put `--format json` before the `--`"),
    (
        "out",
        "`ironform apply` makes its own plan, and applies that very one",
    ),
    (
        "show-sensitive",
        "run the tool itself in the stack's folder",
    ),
];

pub(in super::super) struct Arguments(Vec<Argument>);

struct Argument {
    /// Without dashes. It is empty for a word that is no option.
    name: String,
    value: Option<String>,
}

impl Arguments {
    pub fn parse(words: &[String]) -> Self {
        let mut words = words.iter();
        let mut arguments = Vec::new();
        while let Some(word) = words.next() {
            let option = word.trim_start_matches('-');
            let (name, value) = match option.split_once('=') {
                _ if option == word => ("", Some(&**word)),
                Some((name, value)) => (name, Some(value)),
                None if WITH_VALUE.contains(&option) => (option, words.next().map(|it| &**it)),
                None => (option, None),
            };
            // The tool runs in the stack's folder, and the user names files from the current one.
            let value = value.map(|value| match (name, Path::new(value)) {
                ("var-file" | "backend-config" | "plugin-dir", path) if path.exists() => {
                    paths::absolute(path).to_string_lossy().into_owned()
                }
                _ => value.to_owned(),
            });
            let name = name.to_owned();
            arguments.push(Argument { name, value });
        }
        Self(arguments)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|it| it.name == name)
    }

    pub fn values_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        (self.0.iter().filter(move |it| it.name == name)).filter_map(|it| it.value.as_deref())
    }

    pub(super) fn refuse_reserved(&self) -> Result<()> {
        match RESERVED.iter().find(|(name, _)| self.has(name)) {
            Some((name, help)) => {
                Err(Error::new(format!("`-{name}` cannot be passed on to the tool")).help(*help))
            }
            None => Ok(()),
        }
    }

    pub(super) fn for_init(&self) -> Vec<String> {
        self.words(|it| FOR_INIT.contains(&&*it.name))
    }

    pub(super) fn for_plan(&self, part: &Part, all: &[Part]) -> Vec<String> {
        self.words(|it| {
            let name = &&*it.name;
            !FOR_INIT.contains(name) && !ONLY_FOR_APPLY.contains(name) && it.suits(part, all)
        })
    }

    /// A saved plan holds the values of its variables, but for the ephemeral ones.
    pub(super) fn for_apply(&self, part: &Part, all: &[Part]) -> Vec<String> {
        let mut variables = (part.written.configuration().into_iter())
            .flat_map(|configuration| configuration.of_kind("variable"));
        let has_ephemeral = variables.any(|it| it.body.get("ephemeral").is_some());
        self.words(|it| match &*it.name {
            "var" | "var-file" => has_ephemeral && it.suits(part, all),
            name => ONLY_FOR_APPLY.contains(&name) || ALSO_FOR_APPLY.contains(&name),
        })
    }

    /// The others say what to print of the answer.
    pub(super) fn for_output(&self) -> Vec<String> {
        self.words(|it| {
            !["", "raw", "json", "show-sensitive"].contains(&&*it.name)
                && !FOR_INIT.contains(&&*it.name)
        })
    }

    fn words(&self, is_wanted: impl Fn(&Argument) -> bool) -> Vec<String> {
        let wanted = self.0.iter().filter(|it| is_wanted(it));
        (wanted.map(|Argument { name, value }| match value {
            Some(word) if name.is_empty() => word.clone(),
            Some(value) => format!("-{name}={value}"),
            None => format!("-{name}"),
        }))
        .collect()
    }
}

impl Argument {
    /// The tool refuses a `-var` that a stack does not declare. So one that is for other stacks is
    /// left out, and one that is for none is passed on to be refused.
    fn suits(&self, part: &Part, all: &[Part]) -> bool {
        let setting = self.value.as_deref().filter(|_| self.name == "var");
        let Some((name, _)) = setting.and_then(|it| it.split_once('=')) else {
            return true;
        };
        let declares = |part: &Part| {
            (part.written.configuration()).is_some_and(|it| it.variable(name).is_some())
        };
        declares(part) || !all.iter().any(declares)
    }
}
