//! Random expressions. Outside `try` they always have a value, and inside it they may be of any
//! type or fail.

use fastrand::Rng;

pub const VARIABLES: &str = r#"
variable "text" { default = "a b" }
variable "no_text" {
  type    = string
  default = null
}
variable "size" {
  type    = number
  default = "2"
}
variable "names" {
  type    = list(string)
  default = ["x", 1, ""]
}
variable "no_names" {
  type    = list(string)
  default = []
}
variable "zones" {
  type    = set(string)
  default = ["b", "a"]
}
variable "tags" {
  type    = map(string)
  default = { a = "1", "b c" = true }
}
variable "rows" {
  type    = list(object({ id = string, tags = map(string), note = optional(string) }))
  default = [{ id = "p", tags = { a = "q" } }, { id = "r", tags = { a = "" }, note = null }]
}
variable "row" {
  type    = object({ id = string, tags = map(string), note = optional(string, "n") })
  default = { id = "s", tags = { a = "t" } }
}
variable "no_row" {
  type    = object({ id = string, tags = map(string), note = optional(string) })
  default = null
}
locals { key = "a" }
"#;

/// The type of an expression, and the letter that stands for one after a `@` in a form.
const TYPES: [char; 7] = ['s', 'n', 'b', 'l', 'm', 'r', 'a'];

/// Forms without parts, and then forms with them. `@s` is a string, `@n` a number, `@b` a boolean,
/// `@l` a list of strings, `@m` a map of strings, `@r` what a splat takes, and `@a` anything.
/// After `@<`, `k` and `v` are strings too.
fn forms(ty: char) -> [&'static [&'static str]; 2] {
    match ty {
        's' => [
            &[
                r#""""#,
                r#""$${a} %%{b} \"\\ \u00e9 {}""#,
                r#""../up""#,
                r#""7""#,
                "var.text",
                "var.row.note",
                "var.tags[\"b c\"]",
                "var.names.0",
                "(<<E\nE\n)",
                "(<<-E\n    E E\n\n      \\n\n  E\n)",
            ],
            &[
                r#""${@s}-${@n}${@b}""#,
                r#""${@n}${""}""#,
                r#"" ${~@s~} $""#,
                r#""%{if @b}${@n}%{else} no %{~endif}""#,
                r#""%{for k, v in @m}@<${k}=${@s},%{endfor}""#,
                "(<<-E\n    ${@s}\n      %{~ if @b ~}\n  x\n    %{ endif }\n  E\n)",
                "(<<E\n${@s}\nE\n)",
                "(@b ? @s : @s)",
                "(@b ? @s : @n)",
                "join(\",\", @l)",
                "upper(@s)",
                "coalesce(var.no_text, @s, \"c\")",
                "coalesce(coalesce(@s, \"c\"), @s)",
                "lookup(@m, \"a\", @s)",
                "lookup(var.row, \"id\", @s)",
                "jsonencode(@a)",
                "format(\"%s/%v\", @s, @n)",
            ],
        ],
        'n' => [
            &[
                "0",
                "-1",
                "1.50",
                "1e3",
                "5000000000",
                "0.10000000000000000001",
                "var.size",
            ],
            &[
                "(@n + @n * @n)",
                "(@n - (@n - \"1\"))",
                "- @n",
                "length(@l)",
                "max(@n, [@n]...)",
                "(@b ? 1 : 2.5)",
            ],
        ],
        'b' => [
            &[
                "true",
                "false",
                "(var.no_text == null)",
                "(null != var.no_row)",
            ],
            &[
                "!@b",
                "(@b && @b || @b)",
                "(@n >= @n)",
                "(@a == @a)",
                "(@l != [])",
                "(\"7\" == @s)",
                "contains(@l, @s)",
                "can(@?)",
            ],
        ],
        'l' => [
            &[
                "[]",
                "var.names",
                "var.no_names",
                "var.no_text[*]",
                "var.rows.*.id",
            ],
            &[
                "[@s, @s]",
                "@r[*].id",
                "@r[*].tags[local.key]",
                "@r[*].tags.a",
                "concat(@l, @l)",
                "concat(concat(@l, @l), @l)",
                "[for k, v in @m : @<@s if @b]",
                "[for k, v in var.zones : @<@s]",
                "[for i, x in @l : \"${i}${x}\"]",
                "(@b ? [] : @l)",
                "(@b ? @l : @l)",
                "keys(@m)",
                "flatten([@l, [@l]])",
                "tolist(toset(@l))",
            ],
        ],
        'm' => [
            &[
                "{}",
                "var.tags",
                "var.row.tags",
                "{ null = \"n\", 1 = \"o\", a = \"p\", a = \"q\" }",
            ],
            &[
                "{ a = @s, \"x y\" : @s }",
                "{ a = @s, a = @s }",
                "{ (@s) = @s }",
                "merge(@m, @m)",
                "merge(merge(@m, null), @m)",
                "merge([@m, @m]...)",
                "{\nfor k, v in @m : @<k\n=> @s\nif @b\n}",
                "(@b ? {} : @m)",
                "tomap(@m)",
            ],
        ],
        'r' => [
            &["var.rows", "var.row", "var.no_row", "[]"],
            &[
                "[{ id = @s, tags = { a = @s }, note = null }]",
                "(@b ? null : var.row)",
                "[for x in var.rows : x if @b]",
            ],
        ],
        _ => [
            &[
                "null",
                "[null]",
                "{ a = null }",
                "[[], {}]",
                "var.zones",
                "range(2)",
            ],
            &[
                "@s",
                "@n",
                "@l",
                "@m",
                "@r[*]",
                "@r[*].note",
                "[@a, @a]",
                "{ a = @a, b = @a }",
                "(@b ? null : @a)",
                "{ for x in @l : x => @a... }",
                "[@r[*], @r[*]][*][*].id",
                "try(@?, @?, \"failed\")",
                "try(@?, \"failed\")",
            ],
        ],
    }
}

pub struct Generator {
    random: Rng,
    /// What can be referred to so far, with its type.
    names: Vec<(char, String)>,
    may_fail: bool,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self {
            random: Rng::with_seed(seed),
            names: Vec::new(),
            may_fail: false,
        }
    }

    fn any_type(&mut self) -> char {
        TYPES[self.random.usize(..TYPES.len())]
    }

    pub fn local(&mut self, name: &str) -> String {
        let ty = self.any_type();
        let value = self.expression(ty, 2);
        self.names.push((ty, format!("local.{name}")));
        format!("locals {{\n  {name} = {value}\n}}\n")
    }

    pub fn resource(&mut self, name: &str) -> String {
        let (repeat, own, all): (_, &[_], _) = match self.random.u8(..5) {
            0 => ("count = var.size", &[('n', "count.index")], "[*].input"),
            1 => (
                "for_each = var.zones",
                &[('s', "each.key"), ('s', "each.value")],
                "[\"a\"].input",
            ),
            2 => (
                "for_each = var.no_row == null ? {} : var.tags",
                &[('s', "each.value")],
                "",
            ),
            _ => ("", &[], ".input"),
        };
        let outer = self.names.len();
        self.names
            .extend(own.iter().map(|(ty, name)| (*ty, name.to_string())));
        let ty = self.any_type();
        let (input, trigger) = (self.expression(ty, 3), self.expression('a', 2));
        self.names.truncate(outer);
        self.names
            .push(('a', format!("terraform_data.{name}{all}")));
        format!(
            "resource \"terraform_data\" \"{name}\" {{\n  {repeat}\n  input = {input}\n  \
             triggers_replace = {trigger}\n}}\n"
        )
    }

    fn expression(&mut self, mut ty: char, depth: usize) -> String {
        if self.may_fail && self.random.u8(..4) == 0 {
            ty = self.any_type();
        }
        let [plain, nested] = forms(ty);
        if depth == 0 || self.random.u8(..6) == 0 {
            let names = self
                .names
                .iter()
                .filter(|(own, _)| *own == ty)
                .rev()
                .take(4);
            let all: Vec<&str> = names
                .map(|(_, name)| &**name)
                .chain(plain.iter().copied())
                .collect();
            return all[self.random.usize(..all.len())].to_owned();
        }
        let mut pieces = nested[self.random.usize(..nested.len())].split('@');
        let (mut text, outer) = (
            pieces.next().unwrap_or_default().to_owned(),
            self.names.len(),
        );
        for piece in pieces {
            match piece.as_bytes()[0] {
                b'<' => self.names.extend(["k", "v"].map(|it| ('s', it.to_owned()))),
                b'?' => {
                    let (outer, ty) =
                        (std::mem::replace(&mut self.may_fail, true), self.any_type());
                    text += &self.expression(ty, depth);
                    self.may_fail = outer;
                }
                ty => text += &self.expression(ty.into(), depth - 1),
            }
            text += &piece[1..];
        }
        self.names.truncate(outer);
        text
    }
}
