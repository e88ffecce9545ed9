//! Expressions, with the type that they have by themselves.

use super::collections::entries;
use super::{CodeKind, Rules, Translator, Typed};
use crate::convert::rust::{Code, quoted, verbatim, word};
use crate::convert::types::Ty;
use crate::input::hcl::{Kind, Node, Outcome};

/// A text that is longer than this gets a name.
const LONGEST_INLINE: usize = 90;

/// Values of which any one may be the result.
pub(super) struct Alternatives {
    pub ty: Ty,
    items: Vec<Typed>,
}

fn is_neutral(node: &Node) -> bool {
    node.is_null() || node.is_empty()
}

impl Translator<'_> {
    /// Code that is an `IntoExpr` of exactly its type.
    pub fn infer(&mut self, node: &Node) -> Outcome<Typed> {
        Ok(match &node.kind {
            Kind::Null => self.null(&Ty::Dynamic),
            Kind::Bool(value) => Typed::new(word(value.to_string()), Ty::Bool, CodeKind::Scalar),
            Kind::Number(number) => self.number(number),
            Kind::Text(text) => self.text(text),
            Kind::Template(parts) => self.template(parts)?,
            Kind::List(_) => self.collection(&entries(node).unwrap_or_default(), false)?,
            Kind::Object(computed) => match entries(node) {
                Some(entries) => self.collection(&entries, true)?,
                None => self.computed_keys(computed)?,
            },
            Kind::Name(_) | Kind::Attribute(..) | Kind::Index(..) => self.path(node)?,
            Kind::Splat(collection, path) => self.splat(collection, path)?,
            Kind::For(each) => self.for_expression(each)?,
            Kind::Call {
                name,
                arguments,
                expands,
            } => self.call(name, arguments, *expands)?,
            Kind::Conditional(parts) => self.conditional(parts)?,
            Kind::Unary(sign, operand) => {
                let ty = if *sign == "!" { Ty::Bool } else { Ty::Number };
                let operand = self.operand(operand, &ty)?.argument().operand();
                Typed::owned(Code::Operation(vec![word(*sign), operand]), ty)
            }
            Kind::Binary(sign, operands) => self.binary(sign, operands)?,
        })
    }

    pub(super) fn null(&self, ty: &Ty) -> Typed {
        let value = Code::Path("ironform::Value".into()).of("::<", self.catalog.spell(ty));
        let code = value.item("new").call(vec![word("Null")]);
        Typed::new(code, ty.clone(), CodeKind::Collection)
    }

    pub(super) fn number(&mut self, number: &crate::tree::Number) -> Typed {
        let float = number.to_f64();
        let (digits, ty) = match number.as_i64() {
            Some(small) if i32::try_from(small).is_ok() => (small.to_string(), Ty::Int32),
            Some(large) => (format!("{large}_i64"), Ty::Int64),
            None if crate::tree::Number::from(float) == *number => {
                (format!("{float:?}"), Ty::Number)
            }
            None => {
                let exact = self.raw(&number.to_string());
                return self.cast(exact, &Ty::Number);
            }
        };
        let code = match digits.starts_with('-') {
            true => Code::Operation(vec![word(digits)]),
            false => word(digits),
        };
        Typed::new(code, ty, CodeKind::Scalar)
    }

    pub fn text(&mut self, text: &str) -> Typed {
        let has_lines = text.trim_end().contains('\n');
        let mut code = if has_lines {
            verbatim(text)
        } else {
            quoted(text)
        };
        if has_lines || text.len() > LONGEST_INLINE {
            let name = self.names.constant(&self.subject);
            self.constants.push((name.clone(), code));
            code = Code::Local(name);
        }
        Typed::new(code, Ty::String, CodeKind::Scalar)
    }

    fn template(&mut self, parts: &[Node]) -> Outcome<Typed> {
        let mut filled = parts.iter().filter(|part| part.text() != Some(""));
        // The runtime would write `tostring(…)`, which does not fail on null as a template does.
        if let (Some(only), None, true) = (filled.next(), filled.next(), self.may_fail) {
            let raw = self.raw_with(r#""${{{}}}${{""}}""#, [only].into_iter())?;
            return Ok(self.cast(raw, &Ty::String));
        }
        let (mut format, mut arguments) = (String::new(), Vec::new());
        for part in parts {
            if let Some(text) = part.text() {
                format += &text.replace('{', "{{").replace('}', "}}");
                continue;
            }
            format += "{}";
            let mut typed = self.infer(part)?;
            if typed.code_kind == CodeKind::Collection || !typed.ty.is_textual() {
                typed = self.cast(typed.expression(), &Ty::Dynamic);
            }
            arguments.push(typed.code);
        }
        let has_lines = format.trim_end().contains('\n');
        arguments.insert(
            0,
            if has_lines {
                verbatim(&format)
            } else {
                quoted(&format)
            },
        );
        let code = word("template!").call(arguments);
        Ok(match has_lines {
            true => {
                let name = self.hoist(&self.subject.clone(), code);
                Typed::new(name, Ty::String, CodeKind::Variable)
            }
            false => Typed::owned(code, Ty::String),
        })
    }

    /// What was inferred for `node`, as an argument of type `ty`. Plain data reads better if it
    /// is written again for that type.
    pub(super) fn refit(
        &mut self,
        node: &Node,
        typed: Typed,
        ty: &Ty,
        takes_null: bool,
    ) -> Outcome<Code> {
        let typed = match node.is_literal() && typed.code_kind == CodeKind::Collection {
            true => self.check(node, ty, Rules::Exact, takes_null)?,
            false => self.fit(typed, ty),
        };
        Ok(typed.argument())
    }

    fn computed_keys(&mut self, entries: &[(Node, Node)]) -> Outcome<Typed> {
        let format = format!("{{{{ {} }}}}", vec!["({}) = {}"; entries.len()].join(", "));
        let raw = self.raw_with(
            &format,
            entries.iter().flat_map(|(key, value)| [key, value]),
        )?;
        Ok(self.cast(raw, &Ty::Dynamic.map()))
    }

    /// `raw!`, with these in its holes.
    pub fn raw_with<'n>(
        &mut self,
        format: &str,
        holes: impl Iterator<Item = &'n Node>,
    ) -> Outcome<Typed> {
        let mut arguments = vec![quoted(format)];
        for hole in holes {
            arguments.push(self.untyped_value(hole)?);
        }
        Ok(self.unchecked(word("ironform::raw!").call(arguments)))
    }

    /// Finds the one type for values of which any may be the result, such as the branches of `? :`.
    /// `start` is the type of one more of them. `null`, `[]` and `{}` take the type of the others.
    pub(super) fn alternatives(
        &mut self,
        nodes: &[&Node],
        start: Option<Ty>,
    ) -> Outcome<Alternatives> {
        let items = (nodes.iter().map(|node| self.infer(node))).collect::<Outcome<Vec<_>>>()?;
        let all = || nodes.iter().zip(&items);
        let types = all().filter(|(node, _)| !is_neutral(node));
        let ty = (start.into_iter().chain(types.map(|(_, it)| it.ty.clone())))
            .reduce(|a, b| a.either(&b))
            .unwrap_or(Ty::Dynamic);
        let is_alike = |empty: &Ty| match empty {
            Ty::Map(_) => matches!(ty, Ty::Map(_)),
            _ => ty.is_sequence(),
        };
        let agrees = all().all(|(node, typed)| !node.is_empty() || is_alike(&typed.ty));
        let ty = if agrees { ty } else { Ty::Dynamic };
        Ok(Alternatives { ty, items })
    }

    /// The alternatives as arguments. If the first `decides` the type, it has exactly that type.
    pub(super) fn arguments(
        &mut self,
        nodes: &[&Node],
        Alternatives { ty, items }: Alternatives,
        decides: bool,
        takes_null: bool,
    ) -> Outcome<Vec<Code>> {
        let mut arguments = Vec::new();
        for (node, typed) in nodes.iter().zip(items) {
            arguments.push(match () {
                () if !(decides && arguments.is_empty()) => {
                    self.refit(node, typed, &ty, takes_null)?
                }
                () if node.is_null() => self.null(&ty).code,
                () if node.is_empty() && ty != Ty::Dynamic => self.empty(&ty).code,
                () if ty == Ty::Number
                    && typed.code_kind == CodeKind::Scalar
                    && matches!(typed.ty, Ty::Int32 | Ty::Int64) =>
                {
                    word("Number::from").call(vec![typed.code])
                }
                () => self.cast(typed.pinned(), &ty).argument(),
            });
        }
        Ok(arguments)
    }

    fn conditional(&mut self, [condition, then, otherwise]: &[Node; 3]) -> Outcome<Typed> {
        // The first branch gives the type, which `null` and `[]` cannot.
        let (condition, branches) = match is_neutral(then) && !is_neutral(otherwise) {
            true => (self.condition(&negated(condition))?, [otherwise, then]),
            false => (self.condition(condition)?, [then, otherwise]),
        };
        let alternatives = self.alternatives(&branches, None)?;
        let ty = alternatives.ty.clone();
        let mut arguments = self.arguments(&branches, alternatives, true, true)?;
        arguments.insert(0, condition);
        Ok(Typed::owned(word("conditional").call(arguments), ty))
    }

    pub fn condition(&mut self, node: &Node) -> Outcome<Code> {
        self.argument(node, &Ty::Bool)
    }

    /// An `Expr` that has the operators of `ty`.
    fn operand(&mut self, node: &Node, ty: &Ty) -> Outcome<Typed> {
        let typed = self.infer(node)?.expression();
        Ok(self.fit(typed, ty))
    }

    fn binary(&mut self, sign: &str, [left, right]: &[Node; 2]) -> Outcome<Typed> {
        let (method, ty) = match sign {
            "==" => return self.equality("equals", left, right),
            "!=" => return self.equality("not_equals", left, right),
            "&&" => ("and", Ty::Bool),
            "||" => ("or", Ty::Bool),
            "<" => ("less_than", Ty::Number),
            "<=" => ("at_most", Ty::Number),
            ">" => ("greater_than", Ty::Number),
            ">=" => ("at_least", Ty::Number),
            _ => {
                let left = self.operand(left, &Ty::Number)?.argument().operand();
                let mut right = self.check(right, &Ty::Number, Rules::Exact, false)?;
                // Clippy takes `a * 0` and `a - a` for slips, whatever the types are.
                if sign == "*" && matches!(&right.code, Code::Word(it) if it == "0") {
                    right = right.expression();
                } else if right.code_kind == CodeKind::Variable && left == right.clone().argument()
                {
                    right = right.method("clone", Vec::new(), Ty::Number);
                }
                let right = right.argument().operand();
                let parts = vec![left, word(format!(" {sign} ")), right];
                return Ok(Typed::owned(Code::Operation(parts), Ty::Number));
            }
        };
        let left = self.operand(left, &ty)?;
        Ok(left.method(method, vec![self.argument(right, &ty)?], Ty::Bool))
    }

    fn equality(&mut self, method: &str, left: &Node, right: &Node) -> Outcome<Typed> {
        let (left, right) = match left.is_literal() {
            true => (right, left),
            false => (left, right),
        };
        let left = self.infer(left)?;
        let mut other = self.alternatives(&[right], Some(left.ty.clone()))?;
        if !other.ty.is_comparable() {
            other.ty = Ty::Dynamic;
        }
        let left = self.cast(left, &other.ty);
        let arguments = self.arguments(&[right], other, false, true)?;
        Ok(left.method(method, arguments, Ty::Bool))
    }
}

pub(super) fn negated(condition: &Node) -> Node {
    condition.at.node(match &condition.kind {
        Kind::Binary("==", operands) => Kind::Binary("!=", operands.clone()),
        Kind::Binary("!=", operands) => Kind::Binary("==", operands.clone()),
        Kind::Unary("!", operand) => operand.kind.clone(),
        _ => Kind::Unary("!", Box::new(condition.clone())),
    })
}
