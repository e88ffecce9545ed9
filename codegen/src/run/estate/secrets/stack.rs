//! Finds a stack's secrets: in its file, and in the values that its variables are given.

use std::collections::BTreeSet;
use std::path::Path;

use super::super::parts::Part;
use super::super::record::Step;
use super::super::terraform::Arguments;
use super::super::written::Configuration;
use super::{SHORT, Secrets};
use crate::input::hcl::{self, Body, Item, Kind, Node};
use crate::input::{self, SourceFile};

/// A backend has no schema to mark its credentials, so they are known by these parts of their names.
const CREDENTIALS: [&str; 11] = [
    "access_key",
    "certificate",
    "client_key",
    "conn_str",
    "credentials",
    "customer_key",
    "encryption_key",
    "pass",
    "private_key",
    "secret",
    "token",
];

struct Search<'a> {
    configuration: &'a Configuration,
    secrets: &'a mut Secrets,
    /// The variables that are sensitive, or that are the whole of a secret.
    variables: BTreeSet<String>,
    followed_locals: BTreeSet<(String, bool)>,
}

pub(super) fn gather(
    part: &Part,
    configuration: &Configuration,
    arguments: &[String],
    secrets: &mut Secrets,
) {
    let mut search = Search {
        configuration,
        secrets,
        variables: BTreeSet::new(),
        followed_locals: BTreeSet::new(),
    };
    for subject in &part.entry.subjects {
        for path in &subject.secrets {
            for block in configuration.blocks_of(subject) {
                match (&*block.kind, subject.block.get(1)) {
                    ("locals", Some(name)) => {
                        (block.body.get(name).into_iter()).for_each(|it| search.at(it, path));
                    }
                    _ => search.in_body(&block.body, path),
                }
            }
        }
    }
    for block in &configuration.blocks {
        let is_set = |flag| {
            matches!(
                block.body.get(flag).map(|it| &it.kind),
                Some(Kind::Bool(true))
            )
        };
        match (&*block.kind, block.labels.first().map(String::as_str)) {
            ("variable", Some(name)) if is_set("sensitive") || is_set("ephemeral") => {
                search.variables.insert(name.to_owned());
            }
            ("terraform", _) | ("data", Some("terraform_remote_state")) => {
                search.credentials(&block.body);
            }
            _ => {}
        }
        block
            .body
            .values()
            .into_iter()
            .for_each(|it| search.marked(it));
    }
    for text in &configuration.unreadable {
        let body = text.split_once(" {\n").unwrap_or_default().1;
        (body.split('"').skip(1).step_by(2)).for_each(|it| search.secrets.add_piece(it));
    }
    search.given_values(&part.entry.path, arguments);
}

fn is_credential(name: &str) -> bool {
    CREDENTIALS.iter().any(|word| name.contains(word)) && name != "secret_suffix"
}

impl Search<'_> {
    fn in_body(&mut self, body: &Body, path: &[Step]) {
        let (key, rest) = match path {
            [] => return body.values().into_iter().for_each(|it| self.whole(it)),
            [Step::Index(_), rest @ ..] => return self.in_body(body, rest),
            [Step::Key(key), rest @ ..] => (key, rest),
        };
        body.get(key).into_iter().for_each(|it| self.at(it, rest));
        for (index, block) in body.blocks().filter(|it| it.kind == *key).enumerate() {
            match rest {
                [Step::Index(wanted), ..] if *wanted != index => {}
                [Step::Key(label), inner @ ..] if block.labels.contains(label) => {
                    self.in_body(&block.body, inner);
                }
                _ => self.in_body(&block.body, rest),
            }
        }
        // These hold what the path takes for the block's own content.
        for block in body.blocks() {
            match &*block.kind {
                "dynamic" if block.labels == [&**key] => self.in_body(&block.body, rest),
                "_" | "backend" | "cloud" => self.in_body(&block.body, path),
                _ => {}
            }
        }
    }

    fn at(&mut self, node: &Node, path: &[Step]) {
        match (&node.kind, path) {
            (Kind::Object(_), [Step::Key(key), rest @ ..]) if node.get(key).is_some() => {
                node.get(key).into_iter().for_each(|it| self.at(it, rest));
            }
            (Kind::Object(_), [Step::Index(_), rest @ ..]) => self.at(node, rest),
            (Kind::List(items), [Step::Index(index), rest @ ..]) if *index < items.len() => {
                self.at(&items[*index], rest);
            }
            (Kind::List(items), [_, ..]) => items.iter().for_each(|it| self.at(it, path)),
            (Kind::Call { arguments, .. }, [_, ..]) if arguments.len() == 1 => {
                self.at(&arguments[0], path);
            }
            _ => self.whole(node),
        }
    }

    fn whole(&mut self, node: &Node) {
        self.made_of(node, true);
    }

    /// In a larger expression, a short text is more likely a separator or a key than the secret.
    fn made_of(&mut self, node: &Node, is_whole: bool) {
        match (&node.kind, node.words().as_deref()) {
            (Kind::Text(text), _) if is_whole || text.len() >= SHORT => self.secrets.add(text),
            (Kind::Number(number), _) if is_whole => self.secrets.add(&number.to_string()),
            (_, Some(["var", name, ..])) if is_whole => {
                self.variables.insert((*name).to_owned());
            }
            (_, Some(["local", name, ..])) => {
                if self.followed_locals.insert(((*name).to_owned(), is_whole)) {
                    let blocks = self.configuration.of_kind("locals");
                    blocks
                        .filter_map(|it| it.body.get(name))
                        .for_each(|it| self.made_of(it, is_whole));
                }
            }
            (Kind::Template(pieces), _) => {
                for piece in pieces {
                    match piece.text() {
                        Some(text) => self.secrets.add_piece(text),
                        None => self.made_of(piece, is_whole && pieces.len() == 1),
                    }
                }
            }
            (Kind::Object(entries), _) => {
                entries
                    .iter()
                    .for_each(|(_, it)| self.made_of(it, is_whole));
            }
            (Kind::Index(base, _), _) => self.made_of(base, is_whole),
            (kind, _) => {
                let passes_on = match kind {
                    Kind::Call { arguments, .. } => arguments.len() == 1,
                    other => matches!(other, Kind::List(_) | Kind::Conditional(_)),
                };
                for child in node.children() {
                    self.made_of(child, is_whole && passes_on);
                }
            }
        }
    }

    /// What the file itself marks, which is all there is to go by for a stack that is gone.
    fn marked(&mut self, node: &Node) {
        if matches!(&node.kind, Kind::Call { name, .. } if name == "sensitive") {
            self.whole(node);
        }
        if node.get("kind").and_then(Node::text) == Some("Secret") {
            node.get("stringData")
                .into_iter()
                .for_each(|it| self.whole(it));
            if let Some(Kind::Object(entries)) = node.get("data").map(|it| &it.kind) {
                for (_, value) in entries {
                    self.whole(value);
                    let texts = value.children().into_iter().chain([value]);
                    texts
                        .filter_map(Node::text)
                        .for_each(|it| self.secrets.add_encoded(it));
                }
            }
        }
        node.children().into_iter().for_each(|it| self.marked(it));
    }

    fn credentials(&mut self, body: &Body) {
        for item in &body.items {
            match item {
                Item::Block(it) if it.kind == "required_providers" => {}
                Item::Block(it) => self.credentials(&it.body),
                Item::Attribute(it) if is_credential(&it.name) => self.whole(&it.value),
                Item::Attribute(it) => {
                    (it.value.body(false).iter()).for_each(|it| self.credentials(it));
                }
            }
        }
    }

    fn given_values(&mut self, folder: &Path, arguments: &[String]) {
        let from_environment = (std::env::vars_os())
            .filter(|(name, _)| name.as_encoded_bytes().starts_with(b"TF_CLI_ARGS"))
            .flat_map(|(_, words)| shlex::split(&words.to_string_lossy()).unwrap_or_default());
        let arguments: Vec<_> = from_environment.chain(arguments.iter().cloned()).collect();
        let arguments = Arguments::parse(&arguments);

        let is_automatic = |path: &std::path::PathBuf| {
            hcl::stem_and_extension(path).is_some_and(|(_, extension)| extension == "tfvars")
        };
        let named = arguments.values_of("var-file").map(|it| folder.join(it));
        let files = input::entries(folder).unwrap_or_default().into_iter();
        let files: Vec<_> = (files.filter(is_automatic).chain(named))
            .filter_map(|path| settings_in(&path))
            .collect();
        for name in self.variables.clone() {
            let declared = self.configuration.variable(&name);
            let default = declared.and_then(|it| it.get("default"));
            for value in files.iter().filter_map(|it| it.get(&name)).chain(default) {
                self.whole(value);
            }
            let given = (arguments.values_of("var"))
                .filter_map(|it| Some(it.strip_prefix(&name)?.strip_prefix('=')?.to_owned()));
            for text in given.chain(std::env::var(format!("TF_VAR_{name}"))) {
                self.secrets.add(&text);
                let is_structured = text.trim_start().starts_with(['[', '{']);
                if let Some(body) = settings(&format!("value = {text}")).filter(|_| is_structured) {
                    self.in_body(&body, &[]);
                }
            }
        }
        for setting in arguments.values_of("backend-config") {
            match setting.split_once('=') {
                Some((name, value)) if is_credential(name) => self.secrets.add(value),
                Some(_) => {}
                None => {
                    (settings_in(&folder.join(setting)).iter()).for_each(|it| self.credentials(it))
                }
            }
        }
    }
}

/// A file that cannot be read is left for the tool to report.
fn settings_in(path: &Path) -> Option<Body> {
    let file = SourceFile::load(path).ok()?;
    match input::extension(path) == "json" {
        true => hcl::json_data(&file.text, 0).ok()?.body(false),
        false => settings(&file.text),
    }
}

fn settings(text: &str) -> Option<Body> {
    let mut file = SourceFile {
        path: "settings.tf".into(),
        text: format!("locals {{\n{text}\n}}\n"),
    };
    Some(hcl::parse(&mut file, 0).ok()?.blocks.pop()?.body)
}
