//! The names of a function's variables. None hides another that is still needed.

use std::collections::{HashMap, HashSet};

use crate::passes::name::{snake, spell};

/// What the program's own lines use.
const RESERVED: [&str; 5] = ["chart", "conditional", "main", "out", "stack"];

pub(in crate::convert) struct Names {
    taken: HashSet<String>,
    /// The last number that each stem was given.
    numbers: HashMap<String, usize>,
    /// The parameters of the closures that are open.
    open: Vec<String>,
    parameters: HashSet<String>,
}

/// A keyword gets a `_` here, which reads better than `r#` on every use.
fn plain(hint: &str) -> String {
    let name = snake(hint);
    match spell(&name) == name {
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
        }
    }

    pub fn is_free(&self, hint: &str) -> bool {
        !self.taken.contains(&plain(hint))
    }

    pub fn variable(&mut self, hint: &str) -> String {
        self.take(plain(hint))
    }

    pub fn constant(&mut self, hint: &str) -> String {
        self.take(snake(hint).to_uppercase())
    }

    /// For a function beside those of `self`: only its constants are still taken.
    pub fn start_function(&mut self) {
        let constants = |name: &String| *name == name.to_uppercase();
        self.taken
            .retain(|name| constants(name) || RESERVED.contains(&&**name));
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
