//! Gives expressions their Rust types and their code.
//!
//! It follows the runtime's rules for what a setter takes, so that the result compiles as it is.
//! A cast changes nothing in what is written, which makes it a safe answer to any mismatch.

mod builder;
mod calls;
mod collections;
mod infer;
mod literals;
mod loops;
mod names;
mod paths;
mod remarks;
mod shorten;
mod signatures;
mod typed;
mod untyped;

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};

pub(super) use literals::Rules;
pub(super) use names::Names;
pub(super) use paths::remote_output;
pub(super) use shorten::LONGEST;
pub(super) use typed::{CodeKind, Typed};

use super::catalog::Catalog;
use super::comments::Comments;
use super::rust::{self, Code, Link, Statement, quoted, terraform, word};
use super::types::Ty;
use crate::input::hcl::{At, Fault, Node, Outcome};

/// The counts that `ironform convert` prints at the end.
#[derive(Clone, Default)]
pub(crate) struct Tally {
    pub typed_values: usize,
    pub raw_values: usize,
    pub typed_resources: usize,
    pub untyped_resources: usize,
    pub uses_deprecated: bool,
    raw_expressions: usize,
}

/// What a configuration declares, as far as it has been translated.
pub(super) enum Declared {
    Handle(Typed),
    /// An output of another stack.
    Remote(Typed),
    /// It has no handle, or none yet, and is referred to by its address.
    Address,
}

/// The state of one stack or one chart.
pub(super) struct Translator<'c> {
    pub catalog: &'c mut Catalog,
    pub tally: &'c mut Tally,
    pub comments: &'c Comments,
    pub names: Names,
    /// The function's statements so far. An expression that needs a `let` appends it here.
    pub statements: Vec<Statement>,
    pub constants: Vec<(String, Code)>,
    pub declared: HashMap<String, Declared>,
    pub warnings: Vec<Fault>,
    /// Objects inside others that lack an `apiVersion` or a `kind`, which a builder adds.
    pub filled_in: Vec<(At, String)>,
    /// The name of the field that is being translated. A long text in it becomes a constant of that name.
    pub subject: String,
    /// What the resource or the object that is being translated is called.
    pub owner: String,
    /// The most lines for one value, before its parts get functions of their own.
    pub longest: usize,
    /// Each variable that was cast, with the type that it was cast to.
    casts: RefCell<Vec<(String, Ty)>>,
    /// By names such as `item` or `each.key`, with the innermost last.
    scope: Vec<(String, Typed)>,
    /// Inside `try` or `can`, where an unknown attribute is no mistake.
    may_fail: bool,
    /// In a block that Ironform does not know, where any word may mean something.
    takes_any_word: bool,
}

/// A closure's parameter.
#[derive(Clone)]
pub(super) struct Parameter {
    /// What the configuration calls it: `each.value`, or the `x` of `for x in …`.
    pub words: Vec<String>,
    /// What to call it in Rust, if that name is free.
    pub hint: String,
    pub ty: Ty,
}

/// How a closure takes its parameters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Passing {
    /// `|key, value|`.
    Apart,
    /// `|(key, value)|`.
    Together,
    /// `|(key, value)|`, by reference, as `filter` gives them.
    Lent,
}

/// A closure that is being written. `scope` and `statements` are the lengths that the translator's
/// lists had before it, to which they return when it ends.
pub(super) struct Open {
    names: Vec<String>,
    passing: Passing,
    scope: usize,
    statements: usize,
}

impl Parameter {
    pub fn new(word: impl Into<String>, hint: &str, ty: Ty) -> Self {
        Self {
            words: vec![word.into()],
            hint: hint.to_owned(),
            ty,
        }
    }
}

impl<'c> Translator<'c> {
    pub fn new(catalog: &'c mut Catalog, tally: &'c mut Tally, comments: &'c Comments) -> Self {
        Self {
            catalog,
            tally,
            comments,
            owner: String::new(),
            longest: LONGEST[0],
            casts: RefCell::default(),
            names: Names::new(),
            statements: Vec::new(),
            constants: Vec::new(),
            declared: HashMap::new(),
            warnings: Vec::new(),
            filled_in: Vec::new(),
            subject: String::new(),
            scope: Vec::new(),
            may_fail: false,
            takes_any_word: false,
        }
    }

    pub fn warn(&mut self, at: At, message: impl Into<String>) {
        self.warnings.push(at.untypable(message));
    }

    /// Warns once for each type.
    pub fn lacks_schema(&mut self, at: At, name: &str) {
        if self.catalog.lacking.insert(name.to_owned()) {
            let fault = at.untypable(format!("there is no schema for `{name}`, so it is untyped"));
            self.warnings
                .push(fault.help("give one with `--schema`, or get a provider's with `--fetch`"));
        }
    }

    /// Gives the code exactly this type, with `.cast::<T>()` if it has another.
    pub fn cast(&self, typed: Typed, ty: &Ty) -> Typed {
        if typed.ty == *ty {
            return typed;
        }
        if let Code::Local(name) = &typed.code {
            self.casts.borrow_mut().push((name.clone(), ty.clone()));
        }
        let mut code = typed.expression().code;
        let spelled = Some(self.catalog.spell(ty));
        if let Code::Chain(_, links) = &mut code
            && let Some(last) = links.last_mut().filter(|last| last.ty.is_some())
        {
            last.ty = spelled;
        } else {
            code = code.chain([Link {
                ty: spelled,
                ..Link::new("cast", Vec::new())
            }]);
        }
        Typed::owned(code, ty.clone())
    }

    /// By the address of each handle that is cast: its own type, and those that it is cast to.
    pub fn casts_of_handles(&self) -> BTreeMap<String, (Ty, Vec<Ty>)> {
        let (casts, mut found) = (self.casts.borrow(), BTreeMap::new());
        for (address, declared) in &self.declared {
            if let Declared::Handle(Typed {
                code: Code::Local(name),
                ty,
                ..
            }) = declared
            {
                let own = casts
                    .iter()
                    .filter(|it| it.0 == *name)
                    .map(|it| it.1.clone());
                found.insert(address.clone(), (ty.clone(), own.collect()));
            }
        }
        found
    }

    /// The type that `node` has by itself. Nothing is kept of its translation.
    pub fn type_of(&mut self, node: &Node) -> Outcome<Ty> {
        let (mut ty, names) = (None, self.names.clone());
        let undone = self.attempt(|this| {
            ty = Some(this.infer(node)?.ty);
            Err::<Ty, _>(node.at.untypable(""))
        });
        self.names = names;
        ty.map_or(undone, Ok)
    }

    /// Changes the code as little as needed for a setter of the type `field` to take it.
    pub fn fit(&self, typed: Typed, field: &Ty) -> Typed {
        let is_taken = match (typed.code_kind, &typed.ty, field) {
            (_, ty, _) if ty == field => true,
            (CodeKind::Scalar, Ty::Int64 | Ty::Number, Ty::Int32 | Ty::Int64)
            | (CodeKind::Scalar, Ty::Number, Ty::IntOrString)
            | (CodeKind::Scalar, _, Ty::Enum(_)) => false,
            (CodeKind::Collection, ty, _) => {
                ty.is_sequence() && field.is_sequence() && ty.item() == field.item()
            }
            (_, ty, _) => ty.fits(field),
        };
        match () {
            () if is_taken => typed,
            () if typed.ty.fits(field) => typed.expression(),
            () => self.cast(typed, field),
        }
    }

    /// HCL that is written as it is.
    pub fn raw(&mut self, code: &str) -> Typed {
        let function = terraform("raw").of("::<", word("Dynamic"));
        self.unchecked(function.call(vec![quoted(code)]))
    }

    /// An expression that has no typed form.
    pub fn unchecked(&mut self, code: Code) -> Typed {
        self.tally.raw_expressions += 1;
        Typed::owned(code, Ty::Dynamic)
    }

    /// Runs `translate` for the field `name`, and counts the result as one typed or raw value. A block
    /// is not counted, since its fields were.
    pub fn value<T>(
        &mut self,
        name: &str,
        translate: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        let before = self.tally.clone();
        name.clone_into(&mut self.subject);
        let result = translate(self)?;
        let tally = &mut *self.tally;
        if tally.typed_values + tally.raw_values == before.typed_values + before.raw_values {
            match tally.raw_expressions == before.raw_expressions {
                true => tally.typed_values += 1,
                false => tally.raw_values += 1,
            }
        }
        Ok(result)
    }

    /// Runs `translate`, and if it fails, undoes the statements, warnings and counts that it added.
    pub fn attempt<T>(&mut self, translate: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let (tally, statements) = (self.tally.clone(), self.statements.len());
        let (warnings, filled_in) = (self.warnings.len(), self.filled_in.len());
        translate(self).inspect_err(|_| {
            *self.tally = tally;
            self.statements.truncate(statements);
            self.warnings.truncate(warnings);
            self.filled_in.truncate(filled_in);
        })
    }

    /// Puts the code in a `let` before the current statement, and returns the variable.
    pub fn hoist(&mut self, hint: &str, code: Code) -> Code {
        let name = self.names.variable(hint);
        self.statements.push(Statement {
            name: Some(name.clone()),
            has_effect: false,
            ..Statement::effect(code)
        });
        Code::Local(name)
    }

    /// Runs `translate` with these names in scope.
    pub fn binding<T>(
        &mut self,
        bound: Vec<(String, Typed)>,
        translate: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.scope.len();
        self.scope.extend(bound);
        let result = translate(self);
        self.scope.truncate(outer);
        result
    }

    pub fn closure(
        &mut self,
        parameters: &[Parameter],
        passing: Passing,
        body: impl FnOnce(&mut Self) -> Outcome<Code>,
    ) -> Outcome<Code> {
        let open = self.open(parameters, passing);
        let result = body(self);
        self.close(open, result)
    }

    /// Brings a closure's parameters into scope, until [`close`](Self::close).
    pub fn open(&mut self, parameters: &[Parameter], passing: Passing) -> Open {
        let mut open = Open {
            names: Vec::new(),
            passing,
            scope: self.scope.len(),
            statements: self.statements.len(),
        };
        for Parameter { words, hint, ty } in parameters {
            let name = self.names.enter(hint);
            let mut typed = Typed::variable(&name, ty.clone());
            if passing == Passing::Lent {
                typed.code_kind = CodeKind::Borrowed;
            }
            (self.scope).extend(words.iter().map(|word| (word.clone(), typed.clone())));
            open.names.push(name);
        }
        open
    }

    pub fn close(&mut self, open: Open, result: Outcome<Code>) -> Outcome<Code> {
        let Open { names, passing, .. } = open;
        self.names.leave(names.len());
        self.scope.truncate(open.scope);
        let mut lets = self.statements.split_off(open.statements);
        let mut result = result?;
        if passing != Passing::Lent {
            without_last_clone(&mut result, &names);
        }
        let mut used = HashSet::new();
        result.locals(&mut used);
        rust::prune(&mut lets, &mut used);
        let shown: Vec<&str> = (names.iter())
            .map(|name| if used.contains(name) { name } else { "_" })
            .collect();
        let head = match shown.join(", ") {
            list if passing == Passing::Apart || shown.len() == 1 => list,
            list => format!("({list})"),
        };
        Ok(Code::Closure(head, lets, Box::new(result)))
    }
}

/// Turns `|x| x.clone()` into `|x| x`: a closure's last use of its parameter can move it.
fn without_last_clone(result: &mut Code, parameters: &[String]) {
    match result {
        Code::Group(["(", _], items) => {
            (items.last_mut().into_iter()).for_each(|last| without_last_clone(last, parameters));
        }
        Code::Chain(head, links)
            if matches!(&**head, Code::Local(name) if parameters.contains(name))
                && matches!(&links[..], [only] if only.name == "clone") =>
        {
            *result = (**head).clone();
        }
        _ => {}
    }
}
