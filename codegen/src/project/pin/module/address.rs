//! The kinds of `source` that a module can have, and where each keeps its version.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use crate::config::is_version;
use crate::error::{Error, Result};
use crate::paths;

/// Terraform takes an address that starts with one of these for a git repository.
const GIT_PREFIXES: [&str; 4] = ["git::", "git@", "github.com/", "bitbucket.org/"];

#[derive(Debug, PartialEq)]
pub(super) enum Address {
    Folder(PathBuf),
    /// `terraform-aws-modules/vpc/aws`, perhaps with a host before it or a `//folder` after.
    Registry(String),
    Git(Git),
    /// An archive, a bucket, or anything else whose address is all there is to its version.
    Url(String),
}

#[derive(Debug, PartialEq)]
pub(super) struct Git {
    /// Up to the `?`.
    repository: String,
    /// The value of `ref`.
    pub revision: Option<String>,
    /// The other `key=value` pairs.
    arguments: Vec<String>,
}

impl Address {
    pub fn parse(text: &str) -> Result<Self> {
        // OpenTofu would evaluate these, and Terraform would not.
        if text.is_empty() || text.contains("${") || text.contains("%{") {
            return Err(Error::new(format!("{text:?} is not a module's source"))
                .help("write it as in a `module` block, with no expression in it"));
        }
        let path = Path::new(text);
        let package = text.split("//").next().unwrap_or(text);
        let parts: Vec<&str> = package.split('/').collect();
        let is_name = |part: &&str| is_version(part) && !part.contains('.');
        Ok(
            if text.starts_with('.') || path.is_absolute() || path.exists() {
                Self::Folder(paths::join(path, Path::new(".")))
            } else if GIT_PREFIXES.iter().any(|prefix| text.starts_with(prefix)) {
                Self::Git(Git::parse(text))
            } else if (3..=4).contains(&parts.len())
                && parts.iter().rev().take(3).all(is_name)
                && !text.contains("::")
            {
                Self::Registry(text.to_owned())
            } else if text.contains(':') || parts[0].contains('.') {
                Self::Url(text.to_owned())
            } else {
                Self::Folder(path.to_owned())
            },
        )
    }

    /// For messages and documentation: without the revision, and without what may be a credential.
    pub fn shown(&self) -> String {
        let text = match self {
            Self::Folder(folder) => return folder.display().to_string(),
            Self::Registry(text) | Self::Url(text) => text.split('?').next().unwrap_or(text),
            Self::Git(git) => &git.repository,
        };
        match user(text) {
            Some(user) => text.replacen(&format!("{user}@"), "", 1),
            None => text.to_owned(),
        }
    }
}

/// What stands before the `@` of a URL's host.
fn user(address: &str) -> Option<&str> {
    let (_, rest) = address.split_once("://")?;
    Some(rest.split('/').next()?.rsplit_once('@')?.0)
}

/// Whether an address has a password, a token or a key in it.
pub(super) fn has_credential(address: &str) -> bool {
    user(address).is_some_and(|user| user.contains(':') || address.contains("https://"))
        || ["sshkey=", "aws_access_key_secret="]
            .iter()
            .any(|key| address.contains(key))
}

impl Git {
    fn parse(text: &str) -> Self {
        let (repository, query) = text.split_once('?').unwrap_or((text, ""));
        let arguments = query.split('&').filter(|it| !it.is_empty());
        let (revisions, arguments): (Vec<_>, Vec<_>) =
            arguments.partition(|it| it.starts_with("ref="));
        Self {
            repository: repository.to_owned(),
            revision: revisions.first().map(|it| {
                percent_decode_str(&it["ref=".len()..])
                    .decode_utf8_lossy()
                    .into_owned()
            }),
            arguments: arguments.into_iter().map(str::to_owned).collect(),
        }
    }

    /// The address of a revision, or of the default branch. A shallow clone has only what is named
    /// by a tag or a branch, so any other goes without `depth`.
    pub fn at(&self, revision: Option<&str>, may_be_shallow: bool) -> String {
        let others = self.arguments.iter().cloned();
        // A tag may have a `+`, which would be a space in a query.
        let revision = revision.map(|it| format!("ref={}", it.replace('+', "%2B")));
        let query: Vec<String> = (revision.into_iter())
            .chain(others.filter(|it| may_be_shallow || !it.starts_with("depth=")))
            .collect();
        match query.is_empty() {
            true => self.repository.clone(),
            false => format!("{}?{}", self.repository, query.join("&")),
        }
    }
}

/// The name of a source that is given none: the last word that says which module it is.
pub(crate) fn default_name(source: &str) -> String {
    let shown = match Address::parse(source) {
        Ok(Address::Folder(folder)) => paths::absolute(&folder).display().to_string(),
        // Its last part is the provider.
        Ok(Address::Registry(text)) if !text.contains("//") => {
            text.rsplit_once('/').unwrap_or_default().0.to_owned()
        }
        Ok(other) => other.shown(),
        Err(_) => String::new(),
    };
    let last = shown.trim_end_matches('/').rsplit(['/', '\\', ':']).next();
    let stem = last.and_then(|last| last.split('.').next());
    stem.unwrap_or_default().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sources_are_told_apart_as_terraform_does() {
        let kind = |text| match Address::parse(text).unwrap() {
            Address::Folder(_) => "folder",
            Address::Registry(_) => "registry",
            Address::Git(_) => "git",
            Address::Url(_) => "url",
        };
        for (source, expected, name) in [
            ("./a/b/net", "folder", "net"),
            ("modules/net", "folder", "net"),
            ("acme/vpc/aws", "registry", "vpc"),
            (
                "example.com:8443/acme/vpc/aws//modules/peer",
                "registry",
                "peer",
            ),
            ("github.com/acme/net/sub", "git", "sub"),
            ("git@example.com:acme/net.git", "git", "net"),
            ("git::https://example.com/all.git//net?ref=v1", "git", "net"),
            ("https://example.com/a/b/net.zip", "url", "net"),
            ("s3::bucket/a/b/net", "url", "net"),
        ] {
            assert_eq!(
                (kind(source), &*default_name(source)),
                (expected, name),
                "{source}"
            );
        }
    }

    #[test]
    fn a_revision_takes_the_place_of_the_old_one() {
        let git = Git::parse("git::ssh://git@example.com/a.git//b?depth=1&ref=v1");
        let base = "git::ssh://git@example.com/a.git//b";
        assert_eq!(
            git.at(Some("v2+x"), true),
            format!("{base}?ref=v2%2Bx&depth=1")
        );
        assert_eq!(git.at(None, false), base);
        assert!(!has_credential(base));
    }

    #[test]
    fn a_credential_is_found_and_not_shown() {
        let source = "git::https://token@example.com/a.git?ref=v1";
        assert!(has_credential(source));
        assert_eq!(
            Address::parse(source).unwrap().shown(),
            "git::https://example.com/a.git"
        );
    }
}
