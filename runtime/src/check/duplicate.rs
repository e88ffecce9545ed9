//! Saying where the first of two things with one name was added.

use crate::tree::Place;

/// Names the place of the `first`, for the message about the `second`.
///
/// A helper function is one place however often it is called, unless it has `#[track_caller]`.
pub(crate) fn earlier_place(first: &Place, second: &Place) -> String {
    match first == second && first.is_in_rust() {
        true => format!(
            "{first} too (that line ran twice; if it is in a function, give the function \
             `#[track_caller]` to see the two calls)"
        ),
        false => first.to_string(),
    }
}
