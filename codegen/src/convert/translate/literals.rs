//! Values for a field whose type is known, which decides how a literal is written.

use super::collections::entries;
use super::{CodeKind, Translator, Typed};
use crate::convert::rust::{Code, quoted, word};
use crate::convert::types::{Ty, TypeDefId};
use crate::input::hcl::{Kind, Node, Outcome};

/// What becomes of a literal that is not of its field's type, such as `port = "80"` for a number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::convert) enum Rules {
    /// Terraform would convert it to that type, so it is converted now.
    Converting,
    /// It is written as it is, with a cast.
    Exact,
    /// It is an error, since the API server would refuse it.
    Manifest,
}

fn collection(code: Code, ty: &Ty) -> Typed {
    Typed::new(code, ty.clone(), CodeKind::Collection)
}

impl Translator<'_> {
    /// For a parameter of type `ty` that takes no null.
    pub fn argument(&mut self, node: &Node, ty: &Ty) -> Outcome<Code> {
        Ok(self.check(node, ty, Rules::Exact, false)?.argument())
    }

    /// For a parameter that takes anything.
    pub fn untyped_value(&mut self, node: &Node) -> Outcome<Code> {
        Ok((self.check(node, &Ty::Dynamic, Rules::Exact, true)?).argument())
    }

    /// Code that a setter of type `ty` takes.
    pub fn check(
        &mut self,
        node: &Node,
        ty: &Ty,
        rules: Rules,
        takes_null: bool,
    ) -> Outcome<Typed> {
        let is_data = matches!(
            node.kind,
            Kind::Text(_) | Kind::Number(_) | Kind::Bool(_) | Kind::List(_) | Kind::Object(_)
        );
        if node.is_null() {
            return match (takes_null, rules) {
                (true, _) => Ok(collection(word("Null"), ty)),
                (false, Rules::Manifest) => Err(node.at.untypable("a required field is null")),
                (false, _) => Ok(self.null(ty)),
            };
        } else if is_data && let Some(typed) = self.literal(node, ty, rules)? {
            return Ok(typed);
        } else if is_data && rules == Rules::Manifest {
            let fault = node.at.mistake(format!("expected {}", ty.describe()));
            return Err(match (ty, &node.kind) {
                (Ty::String, Kind::Number(_) | Kind::Bool(_)) => fault.help("put it in quotes"),
                _ => fault,
            });
        }
        if let Some(choice) = self.choice_of_numbers(node, ty)? {
            return Ok(choice);
        }
        let typed = match &node.kind {
            Kind::Call {
                name,
                arguments,
                expands: false,
            } if name == "lookup" && arguments.len() == 3 => {
                self.lookup([0, 1, 2].map(|it| &arguments[it]), ty)?
            }
            _ => self.infer(node)?,
        };
        Ok(self.fit(typed, ty))
    }

    /// `condition ? 1 : 0`, whose numbers need no suffix where nothing more is done with it.
    fn choice_of_numbers(&mut self, node: &Node, ty: &Ty) -> Outcome<Option<Typed>> {
        let small = |node: &Node| match &node.kind {
            Kind::Number(number) => Some(word(i32::try_from(number.as_i64()?).ok()?.to_string())),
            _ => None,
        };
        if let (Kind::Conditional(parts), Ty::Number) = (&node.kind, ty)
            && let (Some(then), Some(otherwise)) = (small(&parts[1]), small(&parts[2]))
        {
            let arguments = vec![self.condition(&parts[0])?, then, otherwise];
            return Ok(Some(Typed::owned(
                word("conditional").call(arguments),
                Ty::Int32,
            )));
        }
        Ok(None)
    }

    fn literal(&mut self, node: &Node, ty: &Ty, rules: Rules) -> Outcome<Option<Typed>> {
        let converts = rules == Rules::Converting;
        Ok(Some(match (&node.kind, ty) {
            (_, Ty::Union(id)) => return self.variant(node, *id, rules),
            (Kind::List(_), Ty::List(_) | Ty::Set(_) | Ty::Dynamic)
            | (Kind::Object(_), Ty::Map(_) | Ty::Dynamic) => {
                let Some(entries) = entries(node) else {
                    return Ok(None);
                };
                let is_map = matches!(node.kind, Kind::Object(_));
                collection(self.collection_of(&entries, is_map, ty, rules)?, ty)
            }
            (Kind::Object(_), Ty::Struct(id)) if rules != Rules::Exact => {
                return (node.body(false).map(|it| self.builder(&it, *id, rules))).transpose();
            }
            (Kind::Text(text), Ty::Enum(id)) => self.enum_value(text, *id),
            (Kind::Text(text), Ty::Bytes) => return self.bytes(node, text),
            (Kind::Text(text), Ty::Number) if converts => match text.parse() {
                Ok(number) => self.number(&number),
                Err(_) => return Ok(None),
            },
            (Kind::Text(text), Ty::Bool) if converts && ["true", "false"].contains(&&**text) => {
                Typed::new(word(text), Ty::Bool, CodeKind::Scalar)
            }
            // Terraform writes out all the zeros of `1e50`.
            (Kind::Number(number), Ty::String) if converts && !number.to_string().contains('e') => {
                self.text(&number.to_string())
            }
            (Kind::Bool(value), Ty::String) if converts => self.text(&value.to_string()),
            (Kind::List(_) | Kind::Object(_), _) => return Ok(None),
            _ => {
                let typed = self.infer(node)?;
                let code_kind = typed.code_kind;
                let fitted = self.fit(typed, ty);
                return Ok(Some(fitted).filter(|fitted| fitted.code_kind == code_kind));
            }
        }))
    }

    fn enum_value(&mut self, text: &str, id: TypeDefId) -> Typed {
        let (type_def, ty) = (self.catalog.type_def(id), Ty::Enum(id));
        let name = self.catalog.spell(&ty);
        let code = match type_def.values.iter().find(|(value, _)| value == text) {
            Some((_, variant)) => name.item(variant),
            None => (name.item("Unlisted")).call(vec![quoted(text).method("into", Vec::new())]),
        };
        Typed::new(code, ty, CodeKind::Scalar)
    }

    /// A manifest holds base64, but a setter takes the decoded bytes: `aGk=` becomes `"hi"`.
    fn bytes(&mut self, node: &Node, text: &str) -> Outcome<Option<Typed>> {
        let Some(bytes) = crate::tree::decode_base64(text) else {
            return Ok(None);
        };
        if base64::Engine::encode(&base64::prelude::BASE64_STANDARD, &bytes) != text {
            return Err(node
                .at
                .untypable("this base64 would be written differently"));
        }
        Ok(Some(match std::str::from_utf8(&bytes) {
            Ok(plain) => self.text(plain),
            Err(_) => {
                let literal = word(format!("b\"{}\".to_vec()", bytes.escape_ascii()));
                let code = self.catalog.spell(&Ty::Bytes).call(vec![literal]);
                Typed::new(code, Ty::Bytes, CodeKind::Scalar)
            }
        }))
    }

    /// A union's setter takes what the setter of one of its variants would.
    fn variant(&mut self, node: &Node, id: TypeDefId, rules: Rules) -> Outcome<Option<Typed>> {
        let mut first_fault = None;
        for ty in &self.catalog.type_def(id).variants {
            match self.attempt(|this| this.literal(node, ty, rules)) {
                // `Empty` and pairs do not say which variant they are.
                Ok(Some(typed)) if node.is_empty() || matches!(ty, Ty::Map(_)) => {
                    let value = Code::Path("ironform::Value".into());
                    let value = value.of("::<", self.catalog.spell(ty)).item("new");
                    let value = collection(value.call(vec![typed.argument()]), ty);
                    return Ok(Some(self.cast(value, &Ty::Union(id))));
                }
                Ok(Some(typed)) => return Ok(Some(typed)),
                Ok(None) => {}
                Err(fault) => first_fault = first_fault.or(Some(fault)),
            }
        }
        first_fault.map_or(Ok(None), Err)
    }
}
