//! Breaks code into lines. `rustfmt` has the last word, but it leaves alone the inside of `map!`
//! and any statement with a long string, so those must be readable already.

use std::collections::HashMap;

use super::{Code, Link, Remark, Statement, tuple, word};

const WIDTH: usize = 100;
const INDENT: usize = 4;

pub(super) struct Printer<'a> {
    pub out: String,
    /// How the file spells each path.
    pub spellings: &'a HashMap<&'a str, &'a str>,
}

fn row(link: &Link) -> Code {
    let name = word(format!(".{}", link.name));
    let name = link
        .ty
        .iter()
        .fold(name, |name, ty| name.of("::<", ty.clone()));
    Code::Row(vec![name, tuple(link.arguments.clone())])
}

impl Printer<'_> {
    /// Appends `code` on one line, unless that makes the text longer than `end`.
    fn flat(&mut self, code: &Code, end: usize) -> Option<()> {
        match code {
            Code::Word(text) | Code::Local(text) => self.out += text,
            Code::Path(path) => self.out += self.spellings.get(&**path).unwrap_or(&&**path),
            Code::Row(parts) | Code::Operation(parts) => {
                parts.iter().try_for_each(|part| self.flat(part, end))?;
            }
            Code::Group([open, close], items) => {
                let space = if *open == "{" && !items.is_empty() {
                    " "
                } else {
                    ""
                };
                self.out.extend([open, space]);
                self.flat_items(items, end)?;
                self.out.extend([space, close]);
            }
            Code::Chain(head, links) => {
                links.iter().all(|it| it.remarks.is_empty()).then_some(())?;
                self.flat(head, end)?;
                links.iter().try_for_each(|it| self.flat(&row(it), end))?;
            }
            Code::Closure(parameters, lets, result) => {
                lets.is_empty().then_some(())?;
                self.out.extend(["|", parameters, "| "]);
                self.flat(result, end)?;
            }
            Code::Remarked(..) => return None,
            Code::Apart(apart) => self.out += &apart.name,
        }
        (self.out.len() <= end).then_some(())
    }

    fn flat_items(&mut self, items: &[Code], end: usize) -> Option<()> {
        items.iter().enumerate().try_for_each(|(index, item)| {
            self.out += if index == 0 { "" } else { ", " };
            self.flat(item, end)
        })
    }

    fn line(&mut self, indent: usize) {
        self.out.push('\n');
        self.out.extend(std::iter::repeat_n(' ', indent));
    }

    /// Appends the comments, from a line that is started already, and starts the next.
    pub fn remarks(&mut self, remarks: &[Remark], indent: usize) {
        for remark in remarks {
            for line in &remark.lines {
                self.out += &comment(line);
                self.line(indent);
            }
            if remark.stands_apart && !remark.lines.is_empty() {
                self.out.truncate(self.out.len() - indent);
                self.line(indent);
            }
        }
    }

    pub fn code(&mut self, code: &Code, indent: usize) {
        let start = self.out.len();
        let line_start = self.out.rfind('\n').map_or(0, |at| at + 1);
        let is_atom = matches!(code, Code::Word(_) | Code::Local(_) | Code::Path(_));
        // A little is left for the brackets and the comma that follow.
        if self.flat(code, line_start + WIDTH - 3).is_some() || is_atom {
            return;
        }
        self.out.truncate(start);
        match code {
            Code::Word(_) | Code::Local(_) | Code::Path(_) | Code::Apart(_) => {}
            Code::Remarked(remarks, code) => {
                self.remarks(remarks, indent);
                self.code(code, indent);
            }
            Code::Row(parts) | Code::Operation(parts) => {
                parts.iter().for_each(|part| self.code(part, indent));
            }
            Code::Group([open, close], items) => {
                self.out += open;
                self.items(items, *open == "(", indent);
                self.out += close;
            }
            Code::Chain(head, links) => {
                self.code(head, indent);
                let is_short = self.out.len() - start <= "stack".len();
                for (index, link) in links.iter().enumerate() {
                    let stays = is_short && index == 0 && link.remarks.is_empty();
                    if !stays {
                        self.line(indent + INDENT);
                        self.remarks(&link.remarks, indent + INDENT);
                    }
                    let is_alone = stays && links.len() == 1;
                    self.code(&row(link), indent + if is_alone { 0 } else { INDENT });
                }
            }
            Code::Closure(parameters, lets, result) => {
                self.out.extend(["|", parameters, "| {"]);
                self.block(lets, result, indent + INDENT);
                self.line(indent);
                self.out += "}";
            }
        }
    }

    fn items(&mut self, items: &[Code], are_arguments: bool, indent: usize) {
        let opens_itself = |code: &Code| match code {
            Code::Closure(..) | Code::Group(..) => true,
            Code::Row(parts) => matches!(parts[..], [Code::Word(_), Code::Group(..)]),
            _ => false,
        };
        match items {
            [] => {}
            [only] if are_arguments && opens_itself(only) => self.code(only, indent),
            _ => {
                for item in items {
                    self.line(indent + INDENT);
                    self.code(item, indent + INDENT);
                    self.out += ",";
                }
                self.line(indent);
            }
        }
    }

    /// Statements and a result, each from a new line. Long ones get an empty line around them.
    pub fn block(&mut self, statements: &[Statement], result: &Code, indent: usize) {
        let mut was_long = None;
        for statement in statements {
            let start = self.out.len();
            self.line(indent);
            self.remarks(&statement.remarks, indent);
            if let Some(name) = &statement.name {
                self.out.extend(["let ", name, " = "]);
            }
            self.code(&statement.code, indent);
            self.out += ";";
            let is_long = self.out[start + 1..].contains('\n');
            if was_long.is_some_and(|was_long| was_long || is_long) {
                self.out.insert(start, '\n');
            }
            was_long = Some(is_long);
        }
        if matches!(result, Code::Word(text) if text.is_empty()) {
            return;
        }
        self.out += if was_long == Some(true) { "\n" } else { "" };
        self.line(indent);
        self.code(result, indent);
    }
}

/// The space keeps it from being documentation, and the compiler refuses some invisible characters.
pub(super) fn comment(line: &str) -> String {
    let line = crate::emit::printable(line).replace(char::is_control, " ");
    format!("// {line}").trim_end().to_owned()
}
