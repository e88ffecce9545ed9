//! Local git repositories, for Cargo to fetch dependencies from.

use std::path::Path;
use std::process::Command;

use super::{Result, Run, files};

pub const RELEASE: &str = "675aad01b9a9401e97a9f2495fa3d731f27374b3";

pub const GET_HISTORY: &str = "this checkout lacks the history of the release; \
    get it with `git fetch --unshallow`, or use a full clone";

pub fn url(repository: &Path) -> String {
    format!("file://{}", repository.display())
}

/// False in a shallow clone that ends before `commit`, and in a folder that is no repository.
pub fn has_commit(checkout: &Path, commit: &str) -> bool {
    let mut git = Command::new("git");
    git.current_dir(checkout).args(["cat-file", "-e", commit]);
    git.run().is_ok() && is_complete(checkout)
}

/// Neither git nor Cargo copies a commit whose ancestors are missing.
fn is_complete(checkout: &Path) -> bool {
    let mut git = Command::new("git");
    (git.current_dir(checkout)).args(["rev-parse", "--is-shallow-repository"]);
    git.run().is_ok_and(|answer| answer.trim() == "false")
}

/// Makes the empty folder `repository` a repository that has `commit` of `checkout`.
pub fn copy_commit(checkout: &Path, commit: &str, repository: &Path) -> Result {
    init(repository)?;
    (Command::new("git").current_dir(checkout))
        .args(["push", "--quiet", "--no-verify"])
        .arg(repository)
        .arg(format!("{commit}:refs/heads/main"))
        .run()
        .map(drop)
}

/// Makes `copy` a checkout with the same history, and with the files as they are now.
pub fn copy_checkout(checkout: &Path, copy: &Path) -> Result {
    (Command::new("git").args(["clone", "--quiet", "--no-checkout"]))
        .args([checkout, copy])
        .run()?;
    let names = (Command::new("git").current_dir(checkout))
        .args([
            "ls-files",
            "-z",
            "--cached",
            "--others",
            "--exclude-standard",
        ])
        .run()?;
    // The index still lists a file that was deleted.
    for name in names.split('\0').filter(|it| checkout.join(it).is_file()) {
        files::write(copy.join(name), "")?;
        std::fs::copy(checkout.join(name), copy.join(name))?;
    }
    let mut git = Command::new("git");
    git.current_dir(copy)
        .args(["reset", "--quiet"])
        .run()
        .map(drop)
}

/// Puts the files of `commit` into `folder`. They have the commit's time, which spares Cargo a build.
pub fn export(checkout: &Path, commit: &str, folder: &Path) -> Result {
    let archive = tempfile::NamedTempFile::new()?;
    (Command::new("git").current_dir(checkout))
        .args(["archive", "--format=tar", commit, "--output"])
        .arg(archive.path())
        .run()?;
    let mut tar = Command::new("tar");
    (tar.current_dir(folder).arg("-xf").arg(archive.path()).run()).map(drop)
}

/// Makes the empty folder `repository` a repository with one commit, which it returns: the files of
/// `folder` as they are now.
pub fn snapshot(folder: &Path, repository: &Path) -> Result<String> {
    init(repository)?;
    let git = |arguments: &[&str]| {
        (Command::new("git").current_dir(folder))
            .env("GIT_DIR", repository)
            .env("GIT_WORK_TREE", folder)
            .args(["-c", "user.name=conformance"])
            .args(["-c", "user.email=conformance@localhost"])
            .args(["-c", "gc.auto=0"])
            .args(arguments)
            .run()
    };
    git(&["add", "--all"])?;
    git(&["commit", "--no-gpg-sign", "--no-verify", "-qm", "Snapshot"])?;
    Ok(git(&["rev-parse", "HEAD"])?.trim().to_owned())
}

fn init(repository: &Path) -> Result {
    let mut git = Command::new("git");
    git.args(["init", "--quiet", "--bare", "--initial-branch=main"]);
    git.arg(repository).run().map(drop)
}
