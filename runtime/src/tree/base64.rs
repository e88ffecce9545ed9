//! Base64, as the API server reads it.

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, PAD};

/// Ignores line breaks, which the `base64` command puts in by default, and spare bits.
pub(crate) fn decode_base64(text: &str) -> Option<Vec<u8>> {
    const LENIENT: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        PAD.with_decode_allow_trailing_bits(true),
    );
    LENIENT.decode(text.replace(['\r', '\n'], "")).ok()
}
