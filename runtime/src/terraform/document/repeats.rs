//! Which parts of an expression are used more than once, and which of those are sure to be evaluated.

use std::collections::{HashMap, HashSet};

use crate::tree::terraform::TerraformOp;
use crate::tree::{Node, NodeId, Op, Operator, Term};

/// Whether writing a term out in full would repeat so much that it is worth naming the parts.
///
/// Ordinary expressions stay below this, and are written as the program built them.
pub(crate) fn is_repetitive(term: &Term) -> bool {
    const LEAST_WEIGHT: u64 = 2000;
    const LEAST_RATIO: u64 = 16;
    let weight = term.weight();
    weight >= LEAST_WEIGHT && weight / LEAST_RATIO >= Uses::of(term).distinct
}

/// The terms directly inside a term.
fn children(term: &Term) -> Vec<&Term> {
    match term {
        Term::List(items) => items.iter().collect(),
        Term::Object(entries) => entries.iter().map(|(_, value)| value).collect(),
        Term::Op(op) => op.operands(),
        _ => Vec::new(),
    }
}

/// Whether an operation is a value by itself. The others mean something only where they stand.
fn can_stand_alone(term: &Term) -> bool {
    let is_wrapped = |term: &Term| {
        matches!(
            term.unmarked().terraform_op(),
            Some(TerraformOp::Wrapped { .. })
        )
    };
    match term.unmarked().op() {
        Some(Op::Index(base, _)) => !is_wrapped(base),
        Some(Op::Terraform(TerraformOp::Expand(_) | TerraformOp::Blocks(_))) => false,
        _ => !is_wrapped(term),
    }
}

struct Uses {
    /// How often each operation that could be named is used.
    counts: HashMap<NodeId, u32>,
    /// The weight of the term if each of them counts once.
    distinct: u64,
}

impl Uses {
    fn of(term: &Term) -> Self {
        // A name would be no shorter than anything lighter.
        const LEAST_WEIGHT: u64 = 8;
        let (mut counts, mut distinct) = (HashMap::new(), 0);
        let mut pending = vec![term];
        while let Some(term) = pending.pop() {
            distinct += 1;
            if let Term::Op(node) = term
                && node.weight() >= LEAST_WEIGHT
                && can_stand_alone(term)
                && *counts
                    .entry(node.id())
                    .and_modify(|it| *it += 1)
                    .or_insert(1)
                    > 1
            {
                continue;
            }
            pending.extend(children(term));
        }
        Self { counts, distinct }
    }
}

/// The repeated operations of one term.
pub(crate) struct Repeats {
    repeated: HashSet<NodeId>,
    certain: HashSet<NodeId>,
}

impl Repeats {
    /// `is_evaluated` says whether Terraform is sure to evaluate the term itself.
    pub fn of(term: &Term, is_evaluated: bool) -> Self {
        let counts = Uses::of(term).counts.into_iter();
        let mut repeats = Self {
            repeated: counts
                .filter(|(_, count)| *count > 1)
                .map(|(id, _)| id)
                .collect(),
            certain: HashSet::new(),
        };
        let mut pending = Vec::new();
        if is_evaluated {
            repeats.first_needed(term, &mut pending);
        }
        while let Some(node) = pending.pop() {
            if repeats.certain.insert(node.id()) {
                repeats.needed_by(node, &mut pending);
            }
        }
        repeats
    }

    pub fn is_repeated(&self, node: &Node) -> bool {
        self.repeated.contains(&node.id())
    }

    /// Whether an error in this repeated operation is an error of the whole term, whatever the values.
    pub fn is_certain(&self, node: &Node) -> bool {
        self.certain.contains(&node.id())
    }

    /// Appends the outermost repeated operations that `term` cannot be evaluated without.
    fn first_needed<'t>(&self, term: &'t Term, found: &mut Vec<&'t Node>) {
        match term {
            Term::Op(node) if self.is_repeated(node) => found.push(node),
            Term::Op(node) => self.needed_by(node, found),
            data => (children(data).into_iter()).for_each(|it| self.first_needed(it, found)),
        }
    }

    fn needed_by<'t>(&self, op: &'t Op, found: &mut Vec<&'t Node>) {
        let needed = match op {
            Op::Conditional {
                condition,
                then,
                otherwise,
            } => {
                let [then, otherwise] = [then, otherwise].map(|branch| {
                    let mut found = Vec::new();
                    self.first_needed(branch, &mut found);
                    found
                });
                let others: HashSet<NodeId> = otherwise.into_iter().map(Node::id).collect();
                found.extend(then.into_iter().filter(|it| others.contains(&it.id())));
                vec![condition]
            }
            Op::Call { name, .. } if name == "try" || name == "can" => Vec::new(),
            // Either side can settle the result, and an error in the other then does not count.
            Op::Binary(_, Operator::And | Operator::Or, _) => Vec::new(),
            Op::Terraform(TerraformOp::Raw { .. }) => Vec::new(),
            Op::Terraform(TerraformOp::For(each)) => vec![&each.collection],
            _ => op.operands(),
        };
        needed
            .into_iter()
            .for_each(|it| self.first_needed(it, found));
    }
}
