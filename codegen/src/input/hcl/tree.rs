//! The one tree that HCL, Terraform's JSON and plain data are read into.

use crate::error::{Error, Place};

/// How deep blocks and expressions may go.
pub(super) const MAX_DEPTH: usize = 127;

/// In Terraform's JSON, the key of a comment in the body of a block.
pub(super) const JSON_COMMENT: &str = "//";

/// The name of the item in a [`Kind::Splat`]: `a[*].id` is `Splat(a, Attribute(Name("*"), "id"))`.
pub(crate) const SPLAT_ITEM: &str = "*";

/// Where something starts: a file, by its index among the module's, and a byte of that file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct At {
    pub file: usize,
    pub offset: usize,
}

/// An error whose place is still an [`At`]. [`placed`](super::placed) gives it a line and a column.
#[derive(Debug)]
pub(crate) struct Fault {
    pub at: At,
    /// Terraform would refuse the input too. Otherwise it is valid, but has no typed equivalent.
    pub is_mistake: bool,
    error: Error,
}

pub(crate) type Outcome<T> = Result<T, Fault>;

/// One comment, or several on lines that follow each other.
#[derive(Debug)]
pub(crate) struct Comment {
    /// Where what it describes starts: the next word, or else the first on its own line.
    pub subject: At,
    /// Without the signs that make it a comment.
    pub lines: Vec<String>,
    /// An empty line follows it, as one follows a heading or a licence.
    pub stands_apart: bool,
}

/// The blocks and the comments of a file.
#[derive(Default)]
pub(crate) struct File {
    pub blocks: Vec<Block>,
    pub comments: Vec<Comment>,
    pub has_heredoc: bool,
    /// The bytes of each string, heredoc, list and object that is plain data, and is not inside
    /// another such. It is empty for JSON.
    pub literals: Vec<std::ops::Range<usize>>,
}

/// An expression, and where it starts.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub kind: Kind,
    pub at: At,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Null,
    Bool(bool),
    Number(crate::tree::Number),
    Text(String),
    Template(Vec<Node>),
    List(Vec<Node>),
    Object(Vec<(Node, Node)>),
    Name(String),
    Attribute(Box<Node>, String),
    Index(Box<Node>, Box<Node>),
    /// A collection, and the path that is followed from each item.
    Splat(Box<Node>, Box<Node>),
    Call {
        name: String,
        arguments: Vec<Node>,
        /// The last argument is followed by `...`.
        expands: bool,
    },
    Conditional(Box<[Node; 3]>),
    Unary(&'static str, Box<Node>),
    Binary(&'static str, Box<[Node; 2]>),
    For(Box<Loop>),
}

/// `{for key_name, value_name in collection : key => value if condition}`, or the same in `[]`
/// with no `key`. It `groups` if `value` is followed by `...`.
#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub key_name: Option<String>,
    pub value_name: String,
    pub collection: Node,
    pub key: Option<Node>,
    pub value: Node,
    pub groups: bool,
    pub condition: Option<Node>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Body {
    pub items: Vec<Item>,
    pub at: At,
    /// It is in Terraform's JSON, where only a schema can tell a block from an attribute.
    pub is_json: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Item {
    Attribute(Attribute),
    Block(Block),
}

#[derive(Clone, Debug)]
pub(crate) struct Attribute {
    pub name: String,
    pub at: At,
    pub value: Node,
    /// The value's text, such as `list(string)`. It is kept only for an attribute called `type`.
    pub source: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub kind: String,
    pub labels: Vec<String>,
    pub body: Body,
}

impl At {
    /// The input is wrong here.
    pub fn mistake(self, message: impl Into<String>) -> Fault {
        Fault {
            at: self,
            is_mistake: true,
            error: Error::at(Place::default(), message),
        }
    }

    /// The input is valid here, but no generated type can express it.
    pub fn untypable(self, message: impl Into<String>) -> Fault {
        Fault {
            is_mistake: false,
            ..self.mistake(message)
        }
    }

    pub(super) fn too_deep(self) -> Fault {
        self.mistake(format!(
            "this is nested deeper than the limit of {MAX_DEPTH} levels"
        ))
    }

    pub fn node(self, kind: Kind) -> Node {
        Node { kind, at: self }
    }
}

impl Fault {
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.error = self.error.help(help);
        self
    }

    pub fn suggest<'a>(mut self, word: &str, names: impl IntoIterator<Item = &'a str>) -> Self {
        self.error = self.error.suggest(word, names);
        self
    }

    pub fn placed(mut self, place: Place) -> Error {
        if let Some(own) = self.error.place_mut() {
            *own = place;
        }
        self.error
    }
}

macro_rules! children {
    ($kind:expr, $iter:ident $(, $mutable:tt)?) => {
        match $kind {
            Kind::Null | Kind::Bool(_) | Kind::Number(_) | Kind::Text(_) | Kind::Name(_) => vec![],
            Kind::Template(nodes) | Kind::List(nodes) | Kind::Call { arguments: nodes, .. } => {
                nodes.$iter().collect()
            }
            Kind::Object(entries) => entries.$iter().flat_map(|(key, value)| [key, value]).collect(),
            Kind::Attribute(node, _) | Kind::Unary(_, node) => vec![node],
            Kind::Index(left, right) | Kind::Splat(left, right) => vec![left, right],
            Kind::Conditional(nodes) => nodes.$iter().collect(),
            Kind::Binary(_, nodes) => nodes.$iter().collect(),
            Kind::For(each) => [&$($mutable)? each.collection, &$($mutable)? each.value]
                .into_iter()
                .chain(each.key.$iter())
                .chain(each.condition.$iter())
                .collect(),
        }
    };
}

impl Node {
    pub fn children(&self) -> Vec<&Node> {
        children!(&self.kind, iter)
    }

    pub fn children_mut(&mut self) -> Vec<&mut Node> {
        children!(&mut self.kind, iter_mut, mut)
    }

    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The value of a key, if this is an object that has it.
    pub fn get(&self, name: &str) -> Option<&Node> {
        let Kind::Object(entries) = &self.kind else {
            return None;
        };
        let found = entries.iter().rfind(|(key, _)| key.text() == Some(name));
        found.map(|(_, value)| value)
    }

    pub fn is_null(&self) -> bool {
        matches!(self.kind, Kind::Null)
    }

    /// `[]` or `{}`.
    pub fn is_empty(&self) -> bool {
        matches!(&self.kind, Kind::List(_) | Kind::Object(_)) && self.children().is_empty()
    }

    /// Whether it is plain data.
    pub fn is_literal(&self) -> bool {
        match self.kind {
            Kind::Null | Kind::Bool(_) | Kind::Number(_) | Kind::Text(_) => true,
            Kind::List(_) | Kind::Object(_) => self.children().into_iter().all(Self::is_literal),
            _ => false,
        }
    }

    /// The words of `a.b.c`.
    pub fn words(&self) -> Option<Vec<&str>> {
        match &self.kind {
            Kind::Name(name) => Some(vec![name]),
            Kind::Attribute(base, name) => Some([base.words()?, vec![name]].concat()),
            _ => None,
        }
    }

    /// The address of what this refers to, if it refers to the whole of it: `var.x` and
    /// `data.google_x.y` do, and `data.google_x.y.id` does not.
    pub fn declaration(&self) -> Option<String> {
        match self.words()?[..] {
            ["data" | "ephemeral" | "resource", _] => None,
            [kind @ ("data" | "ephemeral"), ty, name] => Some(format!("{kind}.{ty}.{name}")),
            ["resource", ty, name] | [ty, name] => Some(format!("{ty}.{name}")),
            _ => None,
        }
    }

    /// `a.b[0]["c"]`, if it is that plain. Old configurations put quotes around it.
    pub fn address(&self) -> Option<String> {
        Some(match &self.kind {
            Kind::Name(name) | Kind::Text(name) => name.clone(),
            Kind::Attribute(base, name) => format!("{}.{name}", base.address()?),
            Kind::Index(base, index) => match &index.kind {
                Kind::Number(index) => format!("{}[{index}]", base.address()?),
                Kind::Text(key) => {
                    format!("{}[{}]", base.address()?, serde_json::Value::from(&**key))
                }
                _ => return None,
            },
            _ => return None,
        })
    }

    /// Whether it is an object that has a key twice.
    pub fn repeats_a_key(&self) -> bool {
        let mut keys = std::collections::HashSet::new();
        matches!(&self.kind, Kind::Object(entries)
            if entries.iter().filter_map(|(key, _)| key.text()).any(|key| !keys.insert(key)))
    }

    /// An object with literal keys, as the body that has them as attributes. Only in JSON, where they
    /// may be blocks, can keys repeat.
    pub fn body(&self, is_json: bool) -> Option<Body> {
        let Kind::Object(entries) = &self.kind else {
            return None;
        };
        if !is_json && self.repeats_a_key() {
            return None;
        }
        let mut items = Vec::new();
        for (key, value) in entries {
            match key.text()? {
                JSON_COMMENT if is_json => {}
                "dynamic" if is_json => {
                    let blocks = value.json_blocks("dynamic", 1)?;
                    items.extend(blocks.into_iter().map(Item::Block));
                }
                name => items.push(Item::Attribute(Attribute {
                    name: name.to_owned(),
                    at: key.at,
                    value: value.clone(),
                    source: String::new(),
                })),
            }
        }
        let at = self.at;
        Some(Body { items, at, is_json })
    }

    /// Reads this as Terraform's JSON for blocks with that many labels: with one label,
    /// `{"a": {…}, "b": [{…}, {…}]}` is three blocks. `None` if it is not laid out like that.
    pub fn json_blocks(&self, kind: &str, labels: usize) -> Option<Vec<Block>> {
        let mut blocks = Vec::new();
        match (&self.kind, labels.checked_sub(1)) {
            (Kind::Null, _) => {}
            (Kind::List(items), _) => {
                for item in items {
                    blocks.extend(item.json_blocks(kind, labels)?);
                }
            }
            (Kind::Object(entries), Some(others)) => {
                for (label, value) in entries {
                    for mut block in value.json_blocks(kind, others)? {
                        block.labels.insert(0, label.text()?.to_owned());
                        blocks.push(block);
                    }
                }
            }
            _ => blocks.push(Block::new(kind, Vec::new(), self.body(true)?)),
        }
        Some(blocks)
    }
}

impl Block {
    pub fn new(kind: &str, labels: Vec<String>, body: Body) -> Self {
        Self {
            kind: kind.to_owned(),
            labels,
            body,
        }
    }
}

impl Item {
    pub fn name(&self) -> &str {
        match self {
            Item::Attribute(attribute) => &attribute.name,
            Item::Block(block) => &block.kind,
        }
    }

    /// The name of the field that it is for, which a `dynamic` block has as its label.
    pub fn field_name(&self) -> &str {
        match self {
            Item::Block(block) if block.kind == "dynamic" => {
                block.labels.first().unwrap_or(&block.kind)
            }
            _ => self.name(),
        }
    }

    pub fn at(&self) -> At {
        match self {
            Item::Attribute(attribute) => attribute.at,
            Item::Block(block) => block.body.at,
        }
    }
}

impl Body {
    pub fn attributes(&self) -> impl Iterator<Item = &Attribute> {
        self.items.iter().filter_map(|item| match item {
            Item::Attribute(attribute) => Some(attribute),
            Item::Block(_) => None,
        })
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.items.iter().filter_map(|item| match item {
            Item::Block(block) => Some(block),
            Item::Attribute(_) => None,
        })
    }

    pub fn get(&self, name: &str) -> Option<&Node> {
        let found = self.attributes().find(|attribute| attribute.name == name);
        found.map(|attribute| &attribute.value)
    }

    pub fn require(&self, name: &str) -> Outcome<&Node> {
        (self.get(name)).ok_or_else(|| self.at.mistake(format!("`{name}` is missing here")))
    }

    /// A copy without these attributes and blocks.
    pub fn without(&self, names: &[&str]) -> Self {
        let items = self.items.iter().filter(|it| !names.contains(&it.name()));
        Self {
            items: items.cloned().collect(),
            ..*self
        }
    }

    /// Refuses whatever is not one of these attributes or blocks, so that it cannot get lost.
    pub fn allow(&self, attributes: &[&str], blocks: &[&str]) -> Outcome<()> {
        let unknown = self.items.iter().find(|item| match item {
            Item::Attribute(attribute) => !attributes.contains(&&*attribute.name),
            Item::Block(block) => !blocks.contains(&&*block.kind),
        });
        unknown.map_or(Ok(()), |item| {
            let (name, known) = (item.name(), attributes.iter().chain(blocks).copied());
            let fault = item.at().mistake(format!("unknown field `{name}`"));
            Err(fault.suggest(name, known.filter(|known| *known != name)))
        })
    }

    /// The value of every attribute, at any depth.
    pub fn values(&self) -> Vec<&Node> {
        let own = self.attributes().map(|attribute| &attribute.value);
        (own.chain(self.blocks().flat_map(|block| block.body.values()))).collect()
    }
}
