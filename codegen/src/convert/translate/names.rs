//! The names of a function's variables. None hides another that is still needed.

use std::collections::{HashMap, HashSet};

use crate::passes::name::{snake, spell};

/// What the program's own lines use.
const RESERVED: [&str; 5] = ["chart", "conditional", "main", "out", "stack"];

#[derive(Clone)]
pub(in crate::convert) struct Names {
    taken: HashSet<String>,
    /// The last number that each stem was given.
    numbers: HashMap<String, usize>,
    /// The parameters of the closures that are open.
    open: Vec<String>,
    parameters: HashSet<String>,
    functions: HashSet<String>,
}

/// Clippy takes these for placeholders.
const PLACEHOLDERS: [&str; 3] = ["baz", "foo", "quux"];

/// A keyword gets a `_` here, which reads better than `r#` on every use.
fn plain(hint: &str) -> String {
    let name = snake(hint);
    match spell(&name) == name && !PLACEHOLDERS.contains(&&*name) {
        _ if !name.contains(char::is_alphabetic) => format!("n{name}"),
        true => name,
        false => name + "_",
    }
}

fn numbered(stem: &str, number: usize) -> String {
    match number {
        1 => stem.to_owned(),
        _ => format!("{}_{number}", stem.trim_end_matches('_')),
    }
}

impl Names {
    pub fn new() -> Self {
        Self {
            taken: RESERVED.map(str::to_owned).into(),
            numbers: HashMap::new(),
            open: Vec::new(),
            parameters: HashSet::new(),
            functions: HashSet::new(),
        }
    }

    pub fn is_free(&self, hint: &str) -> bool {
        !self.taken.contains(&plain(hint))
    }

    /// The first of these that needs no number, or else the last with one.
    pub fn best(&mut self, hints: &[&str]) -> String {
        // A builder's closure may hide a name of one letter.
        let is_own = |hint: &str| hint.len() > 1 && !self.parameters.contains(&plain(hint));
        let best = hints.iter().find(|it| self.is_free(it) && is_own(it));
        self.variable(best.or(hints.last()).unwrap_or(&""))
    }

    /// Whether it is a parameter of a closure that is being written.
    pub fn is_open(&self, name: &str) -> bool {
        self.open.iter().any(|it| it == name)
    }

    pub fn variable(&mut self, hint: &str) -> String {
        self.take(plain(hint))
    }

    pub fn function(&mut self, hint: &str) -> String {
        let name = self.variable(hint);
        self.functions.insert(name.clone());
        name
    }

    pub fn constant(&mut self, hint: &str) -> String {
        self.take(snake(hint).to_uppercase())
    }

    /// For a function beside those of `self`: only constants and functions are still taken.
    pub fn start_function(&mut self) {
        let constants = |name: &String| *name == name.to_uppercase();
        let is_item = |name: &String| constants(name) || self.functions.contains(name);
        (self.taken).retain(|name| is_item(name) || RESERVED.contains(&&**name));
        self.numbers.retain(|name, _| constants(name));
    }

    fn take(&mut self, stem: String) -> String {
        let number = self.numbers.entry(stem.clone()).or_default();
        loop {
            *number += 1;
            let name = numbered(&stem, *number);
            if !self.parameters.contains(&name) && self.taken.insert(name.clone()) {
                return name;
            }
        }
    }

    /// Names a parameter of a closure that starts here.
    pub fn enter(&mut self, hint: &str) -> String {
        let name = self.unused(&plain(hint));
        self.open.push(name.clone());
        self.parameters.insert(name.clone());
        name
    }

    pub fn leave(&mut self, parameters: usize) {
        self.open.truncate(self.open.len() - parameters);
    }

    /// For a builder, which is used only at the start of its closure, and so may be hidden.
    pub fn initial(&self, field: &str) -> String {
        let letter = field.chars().find(char::is_ascii_alphabetic).unwrap_or('b');
        self.unused(&letter.to_ascii_lowercase().to_string())
    }

    fn unused(&self, stem: &str) -> String {
        let mut names = (1..).map(|number| numbered(stem, number));
        let is_free = |name: &String| !self.taken.contains(name) && !self.open.contains(name);
        names.find(is_free).unwrap_or_default()
    }
}
