//! Maintenance commands for this repository.

fn main() {}
