//! `ironform search`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::Console;
use crate::config::FILE_NAME;
use crate::emit::printable;
use crate::error::Result;
use crate::project::Project;
use crate::project::search::{Found, search};

/// Find resources in the project's schemas, with their `use` lines and required fields
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ironform search s3 bucket\n  ironform search data region")]
pub(super) struct Arguments {
    /// Parts of a name, in any order and letter case
    #[arg(required = true)]
    words: Vec<String>,
    /// The project's file
    #[arg(long, value_name = "FILE", default_value = FILE_NAME)]
    config: PathBuf,
}

pub(super) fn run(arguments: Arguments, console: &Console) -> Result<ExitCode> {
    let (project, _lock) = Project::open_to_read(&arguments.config, &|it| console.waiting(it))?;
    let found = search(&project, &arguments.words)?;
    console.print(&Vec::from_iter(found.iter().map(entry)).join("\n"))?;
    Ok(ExitCode::SUCCESS)
}

fn entry(found: &Found) -> String {
    let name = printable(&found.id).replace('\n', " ");
    let remark = if found.is_deprecated {
        " (deprecated)"
    } else {
        ""
    };
    let required = match found.required.is_empty() {
        true => "nothing".to_owned(),
        false => found.required.join(", "),
    };
    let needs = found.needs.iter().map(|it| format!("    needs {it}\n"));
    format!(
        "{name}{remark}\n    use {};\n    required: {required}\n{}",
        found.rust_path,
        String::from_iter(needs)
    )
}
