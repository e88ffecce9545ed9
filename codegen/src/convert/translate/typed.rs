//! The code for one expression, and the forms that it takes in each place.

use crate::convert::rust::Code;
use crate::convert::types::Ty;

/// The Rust for one expression, with its type.
#[derive(Clone)]
pub(in crate::convert) struct Typed {
    pub code: Code,
    pub ty: Ty,
    pub code_kind: CodeKind,
}

/// How the code holds its value, which decides whether it needs `&`, `.clone()` or `.into_expr()`.
///
/// Items of the same type and kind, other than `Collection`, can be in one Rust array. Others need `list!`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::convert) enum CodeKind {
    /// A string, a number, a variant or a builder: `"web"`, `Disk::builder()`.
    Scalar,
    /// Any other value that is not an expression: `["a", "b"]`, `Null`.
    Collection,
    /// An `Expr` that is made on the spot: `disk.name()`.
    Owned,
    /// A variable that holds an `Expr`.
    Variable,
    /// A variable that holds a `&Expr`.
    Borrowed,
}

impl Typed {
    pub fn new(code: Code, ty: Ty, code_kind: CodeKind) -> Self {
        Self {
            code,
            ty,
            code_kind,
        }
    }

    pub fn owned(code: Code, ty: Ty) -> Self {
        Self::new(code, ty, CodeKind::Owned)
    }

    pub fn collection(code: Code, ty: Ty) -> Self {
        Self::new(code, ty, CodeKind::Collection)
    }

    pub fn variable(name: &str, ty: Ty) -> Self {
        Self::new(Code::Local(name.to_owned()), ty, CodeKind::Variable)
    }

    /// As an argument.
    pub fn argument(self) -> Code {
        match self.code_kind {
            CodeKind::Variable => self.code.prefixed("&"),
            _ => self.code,
        }
    }

    /// Adds its type to a bare number: `1_i32`. Without it the compiler does not know the type of
    /// `[1, 2]` early enough for a loop over that.
    pub fn pinned(mut self) -> Self {
        let suffix = match (self.code_kind, &self.ty) {
            (CodeKind::Scalar, Ty::Int32) => "_i32",
            (CodeKind::Scalar, Ty::Number) => "_f64",
            _ => return self,
        };
        let digits = match &mut self.code {
            Code::Operation(parts) => parts.last_mut(),
            other => Some(other),
        };
        if let Some(Code::Word(digits)) = digits
            && !digits.ends_with(suffix)
        {
            *digits += suffix;
        }
        self
    }

    /// As what a closure returns.
    pub fn result(self) -> Code {
        match self.code_kind {
            CodeKind::Variable | CodeKind::Borrowed => self.code.method("clone", Vec::new()),
            _ => self.code,
        }
    }

    /// As an `Expr`, which has methods.
    pub fn expression(self) -> Self {
        match self.code_kind {
            CodeKind::Scalar | CodeKind::Collection => {
                let Self { code, ty, .. } = self.pinned();
                Self::owned(code.method("into_expr", Vec::new()), ty)
            }
            _ => self,
        }
    }

    pub fn method(self, name: &str, arguments: Vec<Code>, ty: Ty) -> Self {
        Self::owned(self.expression().code.method(name, arguments), ty)
    }
}
