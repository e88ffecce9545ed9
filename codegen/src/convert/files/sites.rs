//! The places in a configuration where a value is taken for a path.

use super::spelling::Scope;
use crate::input::hcl::{Block, Body, Item, Kind, Node};

/// A provider's schema does not say which arguments are paths, so their names must.
const PATH_WORDS: [&str; 11] = [
    "chart",
    "context",
    "credentials",
    "dir",
    "directory",
    "file",
    "filename",
    "path",
    "program",
    "script",
    "source",
];

/// The resources that only keep what they are given.
const INERT: [&str; 2] = ["terraform_data", "null_resource"];

/// The types that write a file, each with the argument that says where.
const WRITING: [(&str, &str, &str); 4] = [
    ("resource", "local_file", "filename"),
    ("resource", "local_sensitive_file", "filename"),
    ("resource", "archive_file", "output_path"),
    ("data", "archive_file", "output_path"),
];

/// What is done with a path.
#[derive(Clone)]
pub(super) enum Usage {
    /// It is read, as by `file(…)`, and must be there.
    File,
    /// It is read, and may name further files.
    Template,
    /// `fileexists(…)`.
    Optional,
    /// It is the folder of `fileset(…)`, with these patterns.
    Set(Vec<String>),
    /// It is a module's `source`, with the module's inputs.
    Module(Vec<(String, Vec<String>)>),
    /// It is a command that runs in one of these folders, and any word of it may be a path.
    Command(Vec<String>),
    /// It is an argument that a provider may take for a path.
    Argument {
        is_named_like_one: bool,
        /// It goes into the state, so that another spelling would show in a plan.
        is_kept: bool,
    },
    /// It is written by a provider, so a copy would go stale, and may hold a secret.
    Written,
    /// It is where a state is: the module's own, or one that it reads.
    State { is_own: bool },
}

/// Whether the first argument of this function is a path.
pub(in crate::convert) fn takes_path(function: &str) -> bool {
    function.starts_with("file") || function == "templatefile"
}

/// Shows each such place to `visit`, which may change it.
pub(super) struct Sites<'a> {
    pub scope: &'a mut Scope,
    pub visit: &'a mut dyn FnMut(&Scope, &mut Node, Usage),
}

impl Sites<'_> {
    pub fn block(&mut self, block: &mut Block) {
        let first_label = block.labels.first().map_or("", String::as_str);
        let outer = self.scope.bound.len();
        if let Some(collection) = block.body.get("for_each") {
            let iterator = block.body.get("iterator").and_then(Node::address);
            let name = match &*block.kind {
                "dynamic" => iterator.as_deref().unwrap_or(first_label),
                _ => "each",
            };
            self.bind([format!("{name}.key"), format!("{name}.value")], collection);
        }
        let body = &mut block.body;
        let writing = (WRITING.iter()).find(|it| (it.0, it.1) == (&*block.kind, first_label));
        let output = writing.map(|it| it.2);
        match (&*block.kind, first_label) {
            ("backend", "local") => self.state(body.items.iter_mut().filter_map(setting), true),
            ("data", "terraform_remote_state") => self.remote_state(body),
            ("module", _) => self.module(body),
            ("provisioner", _) => self.provisioner(body),
            ("resource", ty) if !INERT.contains(&ty) => self.arguments(body, true, output),
            ("data" | "ephemeral" | "provider", _) => self.arguments(body, false, output),
            _ => {}
        }
        self.body(body);
        self.scope.bound.truncate(outer);
    }

    pub fn body(&mut self, body: &mut Body) {
        for item in &mut body.items {
            match item {
                Item::Block(block) => self.block(block),
                Item::Attribute(attribute) => self.calls(&mut attribute.value),
            }
        }
    }

    fn bind(&mut self, names: impl IntoIterator<Item = String>, collection: &Node) {
        let items = self.scope.items(collection);
        (self.scope.bound).extend(names.into_iter().map(|name| (name, items.clone())));
    }

    pub fn calls(&mut self, node: &mut Node) {
        let outer = self.scope.bound.len();
        if let Kind::For(each) = &node.kind {
            let names = each.key_name.iter().chain([&each.value_name]);
            self.bind(names.cloned(), &each.collection);
        }
        // A path may use a call's result, which can be told only before that call is changed.
        if let Kind::Call {
            name, arguments, ..
        } = &mut node.kind
            && takes_path(name)
            && let [path, others @ ..] = &mut arguments[..]
        {
            let usage = match (&**name, others) {
                ("fileset", [pattern]) => Usage::Set(self.scope.spellings(pattern)),
                ("fileexists", _) => Usage::Optional,
                ("templatefile", _) => Usage::Template,
                _ => Usage::File,
            };
            (self.visit)(self.scope, path, usage);
        }
        (node.children_mut().into_iter()).for_each(|child| self.calls(child));
        self.scope.bound.truncate(outer);
    }

    fn state<'n>(&mut self, settings: impl Iterator<Item = (&'n str, &'n mut Node)>, is_own: bool) {
        for (_, path) in settings.filter(|(name, _)| ["path", "workspace_dir"].contains(name)) {
            (self.visit)(self.scope, path, Usage::State { is_own });
        }
    }

    fn remote_state(&mut self, body: &mut Body) {
        let backends = body.get("backend").map(|it| self.scope.spellings(it));
        if !backends.is_some_and(|all| all.iter().any(|it| it.ends_with("local"))) {
            return;
        }
        let mut settings = body.items.iter_mut().filter_map(setting);
        match settings.find(|(name, _)| *name == "config") {
            Some((
                _,
                Node {
                    kind: Kind::Object(entries),
                    ..
                },
            )) => {
                let settings = entries
                    .iter_mut()
                    .filter_map(|(key, it)| Some((key.text()?, it)));
                self.state(settings, false);
            }
            // There is no one place to change in it, so all that can be done is to warn.
            Some((_, other)) => {
                let mut unknown = other.at.node(Kind::Name(String::new()));
                (self.visit)(self.scope, &mut unknown, Usage::State { is_own: false });
            }
            None => {}
        }
    }

    fn module(&mut self, body: &mut Body) {
        let input =
            |(name, node): (&str, &Node)| (format!("var.{name}"), self.scope.spellings(node));
        let inputs = body.attributes().map(|it| (&*it.name, &it.value));
        let inputs = inputs.map(input).collect();
        let sources = body.get("source").map(|it| self.scope.spellings(it));
        let is_local = sources.is_some_and(|all| all.iter().any(|it| super::is_local_source(it)));
        for (name, node) in body.items.iter_mut().filter_map(setting) {
            match name {
                "source" => (self.visit)(self.scope, node, Usage::Module(Vec::clone(&inputs))),
                // What a local module does with its inputs is seen there.
                _ if is_local => {}
                _ => self.argument(name, node, true),
            }
        }
    }

    fn provisioner(&mut self, body: &mut Body) {
        let folder = body.get("working_dir").map(|it| self.scope.spellings(it));
        let folders = folder.unwrap_or_else(|| vec![".".to_owned()]);
        for (name, node) in body.items.iter_mut().filter_map(setting) {
            match (name, &mut node.kind) {
                ("command" | "interpreter", _) => {
                    (self.visit)(self.scope, node, Usage::Command(folders.clone()));
                }
                ("scripts", Kind::List(scripts)) => {
                    (scripts.iter_mut()).for_each(|it| (self.visit)(self.scope, it, Usage::File));
                }
                ("source" | "script" | "scripts", _) => (self.visit)(self.scope, node, Usage::File),
                ("working_dir" | "environment", _) => self.argument(name, node, true),
                _ => {}
            }
        }
    }

    /// `output` is the argument that names a file to write.
    fn arguments(&mut self, body: &mut Body, is_kept: bool, output: Option<&str>) {
        for item in &mut body.items {
            match item {
                Item::Attribute(it) if output == Some(&it.name) => {
                    (self.visit)(self.scope, &mut it.value, Usage::Written);
                }
                Item::Attribute(it) => self.argument(&it.name, &mut it.value, is_kept),
                Item::Block(it) if ["provisioner", "connection"].contains(&&*it.kind) => {}
                Item::Block(it) => self.arguments(&mut it.body, is_kept, None),
            }
        }
    }

    fn argument(&mut self, name: &str, node: &mut Node, is_kept: bool) {
        match &mut node.kind {
            Kind::List(items) => (items.iter_mut()).for_each(|it| self.argument(name, it, is_kept)),
            Kind::Object(entries) => {
                for (key, value) in entries {
                    self.argument(key.text().unwrap_or(name), value, is_kept);
                }
            }
            _ => {
                let last = name.rsplit('_').next().unwrap_or(name);
                let is_word = |word: &&str| last == *word || last.strip_suffix('s') == Some(word);
                let usage = Usage::Argument {
                    is_named_like_one: PATH_WORDS.iter().any(is_word) || last == "dockerfile",
                    is_kept,
                };
                (self.visit)(self.scope, node, usage);
            }
        }
    }
}

fn setting(item: &mut Item) -> Option<(&str, &mut Node)> {
    match item {
        Item::Attribute(attribute) => Some((&attribute.name, &mut attribute.value)),
        Item::Block(_) => None,
    }
}
