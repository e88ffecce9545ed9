//! Binary data, which is base64 on the wire.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::tree::{Kind, Term, decode_base64};
use crate::typed::{Mode, ReadError, Type};

/// Binary data. Give setters the plain text or bytes: writing encodes them as base64.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Bytes(pub Vec<u8>);

impl fmt::Debug for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "b\"{}\"", self.0.escape_ascii())
    }
}

impl Type for Bytes {
    const KIND: Kind = Kind::String;
    no_accessors!();

    fn to_term(&self) -> Term {
        Term::String(STANDARD.encode(&self.0))
    }

    fn read(term: &Term, _: Mode) -> Result<Self, ReadError> {
        let text = term
            .as_str()
            .ok_or_else(|| ReadError::expected("a base64 string", term))?;
        (decode_base64(text).map(Self)).ok_or_else(|| ReadError::new("this is not valid base64"))
    }
}
