//! From what users wrote to ARM's own functions, noting what each expression depends on.

use std::collections::{BTreeSet, HashMap};

use super::check::{ArmFunctions, BeforeDeployment};
use super::id::{ResourceId, Target};
use super::syntax::{at_index, call, join, text};
use super::{id, nested, syntax};
use crate::azure::ResourceType;
use crate::check::Findings;
use crate::tree::terraform::TerraformOp;
use crate::tree::{Cause, FieldPath, Key, Language, Op, Operator, Origin, Step, Symbol, Term};
use crate::typed::Type;

/// What an entry of the template means to those after it.
pub(super) enum Meaning {
    Parameter(Term),
    Variable {
        /// How to refer to it.
        term: Term,
        value: Term,
        needs: BTreeSet<usize>,
    },
    Resource(Box<Deployed>),
    Existing {
        ty: ResourceType,
        id: Term,
        needs: BTreeSet<usize>,
    },
    /// Its problem is reported already.
    Broken,
}

pub(super) struct Deployed {
    /// Among the template's resources.
    pub position: usize,
    pub ty: ResourceType,
    pub id: ResourceId,
    pub body: Term,
    /// The ID of the nested deployment that holds it.
    pub deployment: Option<ResourceId>,
    pub is_loop: bool,
    pub is_conditional: bool,
}

/// What is known across the entries of one template.
pub(super) struct Context {
    pub origin: Origin,
    pub meanings: HashMap<String, Meaning>,
    /// The resources whose state something reads.
    pub read: BTreeSet<usize>,
    pub lambdas: usize,
}

/// Resolves the terms of one entry.
pub(super) struct Resolver<'a> {
    context: &'a mut Context,
    /// What loop indices and lambda variables stand for.
    pub locals: Vec<(Symbol, Term)>,
    pub inline_variables: bool,
    /// The resources that must be deployed first.
    pub needs: BTreeSet<usize>,
    pub findings: Findings,
    path: FieldPath<'static>,
}

impl<'a> Resolver<'a> {
    pub fn new(context: &'a mut Context) -> Self {
        Self {
            context,
            locals: Vec::new(),
            inline_variables: false,
            needs: BTreeSet::new(),
            findings: Findings::default(),
            path: FieldPath::default(),
        }
    }

    /// Checks and resolves the entry's own value.
    pub fn value(&mut self, term: &Term) -> Term {
        self.findings.walk().term(term, &mut ArmFunctions);
        self.term(term)
    }

    /// Checks and resolves one of the entry's fields.
    pub fn field(&mut self, name: impl Into<Key>, term: &Term) -> Term {
        let step = Step::Key(name.into());
        (self.findings.walk()).below(step.clone(), term, &mut ArmFunctions);
        self.below(step, term)
    }

    /// For the fields that ARM works out before it deploys anything.
    pub fn early_field(&mut self, name: impl Into<Key>, term: &Term) -> Term {
        let name = name.into();
        let resolved = self.field(name.clone(), term);
        (self.findings.walk()).below(Step::Key(name), &resolved, &mut BeforeDeployment);
        resolved
    }

    /// Reports a problem in the field that is being resolved, and gives a stand-in for its value.
    pub fn fail(&mut self, cause: Cause, message: impl Into<String>) -> Term {
        self.findings.report(cause, &self.path, message);
        unknown()
    }

    /// Notes the resources in `term` as needed, without reading anything from them.
    pub fn wait_for(&mut self, term: &Term) {
        self.path.0.push(Step::Key("dependsOn".into()));
        term.each_op(&mut |op| {
            if let Op::Symbol(symbol) = op
                && self.locals.iter().all(|(local, _)| local != symbol)
            {
                let _ = self.look_up(symbol);
            }
        });
        self.path.0.pop();
    }

    fn below(&mut self, step: Step<'static>, term: &Term) -> Term {
        self.path.0.push(step);
        let resolved = self.term(term);
        self.path.0.pop();
        resolved
    }

    fn term(&mut self, term: &Term) -> Term {
        match term {
            Term::List(items) => {
                let item = |(index, item)| self.below(Step::Index(index), item);
                Term::List(items.iter().enumerate().map(item).collect())
            }
            Term::Object(entries) => {
                let entry = |(key, value): &(Key, Term)| {
                    (key.clone(), self.below(Step::Key(key.clone()), value))
                };
                Term::Object(entries.iter().map(entry).collect())
            }
            Term::Op(op) => self.op(op, term),
            literal => literal.clone(),
        }
    }

    fn call<'t>(&mut self, name: &str, arguments: impl IntoIterator<Item = &'t Term>) -> Term {
        call(
            name.to_owned(),
            arguments.into_iter().map(|it| self.term(it)),
        )
    }

    fn op(&mut self, op: &Op, whole: &Term) -> Term {
        match op {
            Op::Marked(_, value) => self.term(value),
            Op::Symbol(_) | Op::Attribute(..) | Op::Index(..) => self.access(whole),
            Op::Only(list) => self.call("first", [list]),
            Op::Template(parts) => join(parts.iter().map(|part| match self.term(part) {
                Term::Number(number) => text(number.to_string()),
                Term::Bool(value) => text(value.to_string()),
                other => other,
            })),
            Op::Call {
                language: Language::Arm,
                name,
                arguments,
            } => match (&**name, &arguments[..]) {
                ("lambda", [variable, body]) => self.lambda(variable, body),
                (_, [id, ..]) if syntax::lists_secrets(op) && self.is_nested(id) => self.fail(
                    Cause::NotAllowed,
                    "ARM would ask for these keys before the nested deployment has made the \
                     resource; put both in a template for that resource group",
                ),
                _ => self.call(name, arguments),
            },
            Op::Conditional {
                condition,
                then,
                otherwise,
            } => self.call("if", [condition, then, otherwise]),
            Op::Not(operand) => self.call("not", [operand]),
            Op::Negate(operand) => self.call("sub", [&0.to_term(), operand]),
            Op::Binary(left, operator, right) => self.binary(left, *operator, right),
            Op::Terraform(TerraformOp::Entries(entries)) => {
                self.call("createObject", entries.iter().flat_map(|(k, v)| [k, v]))
            }
            // The walk has reported these.
            Op::Missing | Op::Call { .. } | Op::Terraform(_) => unknown(),
        }
    }

    fn binary(&mut self, left: &Term, operator: Operator, right: &Term) -> Term {
        let name = match operator {
            Operator::Add => "add",
            Operator::Subtract => "sub",
            Operator::Multiply => "mul",
            Operator::Divide => "div",
            Operator::Remainder => "mod",
            Operator::Equal => return self.call("equals", [left, right]),
            Operator::NotEqual => return call("not", [self.call("equals", [left, right])]),
            Operator::Less => "less",
            Operator::LessOrEqual => "lessOrEquals",
            Operator::Greater => "greater",
            Operator::GreaterOrEqual => "greaterOrEquals",
            Operator::And => "and",
            Operator::Or => "or",
        };
        let is_fraction = |it: &Term| matches!(it, Term::Number(n) if n.as_i64().is_none());
        if is_fraction(left) || is_fraction(right) {
            return self.fail(Cause::InvalidValue, "ARM calculates with integers only");
        }
        self.call(name, [left, right])
    }

    fn lambda(&mut self, variable: &Term, body: &Term) -> Term {
        let Some(Op::Symbol(variable)) = variable.op() else {
            return self.call("lambda", [variable, body]);
        };
        // Numbered across the template, since one may end up inside another.
        self.context.lambdas += 1;
        let name = text(format!("item{}", self.context.lambdas));
        let value = call("lambdaVariables", [name.clone()]);
        self.locals.push((variable.clone(), value));
        let body = self.term(body);
        self.locals.pop();
        let is_item = |op: &Op| syntax::is_call(op, "lambdaVariables");
        let reads_by_item = |op: &Op| {
            syntax::reads_resource(op) && op.operands().iter().any(|it| it.any_op(&is_item))
        };
        if body.any_op(&reads_by_item) {
            return self.fail(
                Cause::NotAllowed,
                "ARM cannot read a resource that the item of a `map` or `filter` picks",
            );
        }
        call("lambda", [name, body])
    }

    /// Whether `term` uses a resource that is in a nested deployment.
    fn is_nested(&self, term: &Term) -> bool {
        term.any_op(&|op| {
            let Op::Symbol(symbol) = op else { return false };
            let meaning = self.context.meanings.get(&symbol.address);
            matches!(meaning, Some(Meaning::Resource(it)) if it.deployment.is_some())
        })
    }

    /// A chain of attributes and indices, and what it starts from.
    fn access(&mut self, mut term: &Term) -> Term {
        let mut steps = Vec::new();
        let symbol = loop {
            let (base, step) = match term.op() {
                Some(Op::Attribute(base, name)) => (base, Access::Attribute(name.clone())),
                Some(Op::Index(base, index)) => (base, Access::Index(self.term(index))),
                Some(Op::Marked(_, inner)) => {
                    term = inner;
                    continue;
                }
                Some(Op::Symbol(symbol)) => break symbol,
                _ => return follow(self.term(term), &steps),
            };
            steps.insert(0, step);
            term = base;
        };
        if let Some((_, value)) = self.locals.iter().find(|(local, _)| local == symbol) {
            return follow(value.clone(), &steps);
        }
        let inline_variables = self.inline_variables;
        let (resolved, read) = match self.look_up(symbol) {
            Some(Meaning::Variable { value, .. }) if inline_variables => {
                return follow(value.clone(), &steps);
            }
            Some(Meaning::Parameter(term) | Meaning::Variable { term, .. }) => {
                return follow(term.clone(), &steps);
            }
            Some(Meaning::Existing { ty, id, .. }) => return existing(ty, id, &steps),
            Some(Meaning::Resource(it)) => match (it.is_loop, &steps[..]) {
                (false, _) => (deployed(it, &steps), it.position),
                (true, [Access::Index(index), rest @ ..]) => {
                    // The rest may use the index of the loop that it is in, which must stay.
                    let (start, rest) = deployed(it, rest);
                    ((at_index(&start, index), rest), it.position)
                }
                (true, _) => {
                    let name = &symbol.address;
                    return self.fail(
                        Cause::InvalidReference,
                        format!("`{name}` is a loop; pick one resource with `at`"),
                    );
                }
            },
            Some(Meaning::Broken) | None => return unknown(),
        };
        let (start, rest) = resolved;
        if syntax::contains(&start, syntax::reads_resource) {
            self.context.read.insert(read);
        }
        follow(start, rest)
    }

    fn look_up(&mut self, symbol: &Symbol) -> Option<&Meaning> {
        let known = self.context.meanings.contains_key(&symbol.address);
        if symbol.origin != self.context.origin || !known {
            self.fail(
                Cause::InvalidReference,
                format!(
                    "this uses {} (from {}), which belongs to another template, stack or loop",
                    symbol.address, symbol.declared_at
                ),
            );
            return None;
        }
        let meaning = self.context.meanings.get(&symbol.address)?;
        match meaning {
            Meaning::Variable { needs, .. } | Meaning::Existing { needs, .. } => {
                self.needs.extend(needs);
            }
            Meaning::Resource(it) => drop(self.needs.insert(it.position)),
            Meaning::Parameter(_) | Meaning::Broken => {}
        }
        Some(meaning)
    }
}

/// Stands in for what has a problem. It is an expression, so that no later check judges it.
fn unknown() -> Term {
    call("null", [])
}

enum Access {
    Attribute(Key),
    Index(Term),
}

fn follow(start: Term, steps: &[Access]) -> Term {
    steps.iter().fold(start, |term, step| match step {
        Access::Attribute(name) => term.attribute(name.clone()),
        Access::Index(index) => term.index(index.clone()),
    })
}

/// Where to start for `steps` into a resource of the template, and the steps that remain.
///
/// What the template itself sets is used directly: ARM can have that before deploying anything,
/// and Azure does not give secrets back.
fn deployed<'s>(resource: &Deployed, steps: &'s [Access]) -> (Term, &'s [Access]) {
    let id = resource.id.to_term();
    if let Some(known) = from_id(&resource.ty, &id, Some(&resource.id), steps) {
        return (known, &[]);
    }
    let set = steps
        .iter()
        .try_fold(&resource.body, |term, step| match (step, term) {
            (Access::Attribute(name), _) => term.get(name),
            (Access::Index(Term::String(key)), _) => term.get(key),
            (Access::Index(Term::Number(index)), Term::List(items)) => {
                items.get(usize::try_from(index.as_i64()?).ok()?)
            }
            _ => None,
        });
    match (set, &resource.deployment) {
        (None | Some(Term::Null | Term::List(_) | Term::Object(_)), None) => {
            // ARM knows the version of a resource that it is sure to deploy.
            reference(&resource.ty, id, steps, resource.is_conditional)
        }
        (None | Some(Term::Null | Term::List(_) | Term::Object(_)), Some(deployment)) => {
            (nested::state(deployment), steps)
        }
        (Some(set), _) => (set.clone(), &[]),
    }
}

fn existing(ty: &ResourceType, id: &Term, steps: &[Access]) -> Term {
    let parsed = match id::parse(id) {
        Some(Target::Resource(parsed)) => Some(parsed),
        _ => None,
    };
    from_id(ty, id, parsed.as_ref(), steps).unwrap_or_else(|| {
        let (start, rest) = reference(ty, id.clone(), steps, true);
        follow(start, rest)
    })
}

/// The fields that follow from the ID and the type.
fn from_id(
    ty: &ResourceType,
    id: &Term,
    parsed: Option<&ResourceId>,
    steps: &[Access],
) -> Option<Term> {
    let [Access::Attribute(field)] = steps else {
        return None;
    };
    let words = || call("split", [id.clone(), text("/")]);
    Some(match (&**field, parsed) {
        ("id", _) => id.clone(),
        ("type", _) => text(ty.name),
        ("apiVersion", _) => text(ty.api_version),
        ("name", Some(parsed)) => parsed.names.last()?.clone(),
        ("name", None) => call("last", [words()]),
        ("parent_id", Some(parsed)) => match (ty.parent(), parsed.names.split_last()) {
            (Some(parent), Some((_, names))) => ResourceId {
                ty: parent.to_owned(),
                names: names.to_vec(),
                ..parsed.clone()
            }
            .to_term(),
            _ => (parsed.extends.clone()).unwrap_or_else(|| parsed.home.to_term()),
        },
        ("parent_id", None) => {
            let is_short = ty.parent().is_some() || ty.name == id::RESOURCE_GROUPS;
            let own = if is_short { 2 } else { 4 };
            let kept = call("sub", [call("length", [words()]), own.to_term()]);
            call("join", [call("take", [words(), kept]), text("/")])
        }
        _ => return None,
    })
}

fn reference<'s>(
    ty: &ResourceType,
    id: Term,
    steps: &'s [Access],
    needs_version: bool,
) -> (Term, &'s [Access]) {
    let version = text(ty.api_version);
    match steps {
        [Access::Attribute(first), rest @ ..] if first == "properties" => {
            let arguments = [id].into_iter().chain(needs_version.then_some(version));
            (call("reference", arguments), rest)
        }
        _ => (call("reference", [id, version, text("full")]), steps),
    }
}
