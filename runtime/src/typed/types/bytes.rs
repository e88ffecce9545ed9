//! Binary data, which is base64 on the wire.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, PAD, STANDARD};

use crate::tree::{Kind, Term};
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
        // The API server ignores line breaks, which `base64` puts in by default, and spare bits.
        const LENIENT: GeneralPurpose = GeneralPurpose::new(
            &base64::alphabet::STANDARD,
            PAD.with_decode_allow_trailing_bits(true),
        );
        let bytes = LENIENT.decode(text.replace(['\r', '\n'], ""));
        bytes
            .map(Self)
            .map_err(|_| ReadError::new("this is not valid base64"))
    }
}
