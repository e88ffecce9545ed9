//! Terraform's version constraints, and which of a repository's tags is the newest release.

/// The numbers of `6.13` or `v6.13.0`. A prerelease has none.
fn numbers(version: &str) -> Option<Vec<u64>> {
    let release = version.trim().trim_start_matches('v').split('+').next()?;
    let numbers: Vec<u64> = release
        .split('.')
        .map(|it| it.parse().ok())
        .collect::<Option<_>>()?;
    (numbers.len() <= 3).then_some(numbers)
}

fn padded(numbers: &[u64]) -> [u64; 3] {
    std::array::from_fn(|index| numbers.get(index).copied().unwrap_or(0))
}

/// Whether `constraints`, such as `>= 6.2, < 7`, certainly refuse `version`.
pub(crate) fn excludes(constraints: &str, version: &str) -> bool {
    constraints
        .split(',')
        .any(|it| allows(it.trim(), version) == Some(false))
}

fn allows(constraint: &str, version: &str) -> Option<bool> {
    let (operator, limit) = constraint.split_at(constraint.find(char::is_alphanumeric)?);
    let limit = numbers(limit)?;
    let version = padded(&numbers(version)?);
    let order = version.cmp(&padded(&limit));
    Some(match operator.trim() {
        "" | "=" => order.is_eq(),
        "!=" => order.is_ne(),
        ">" => order.is_gt(),
        ">=" => order.is_ge(),
        "<" => order.is_lt(),
        "<=" => order.is_le(),
        // Only the last number may grow. `~> 6` is `~> 6.0`.
        "~>" => order.is_ge() && version.starts_with(&limit[..(limit.len() - 1).max(1)]),
        _ => return None,
    })
}

/// The highest release among `tags`. A repository of several modules tags each with a prefix, as in
/// `network/v1.2.0`, so only those with the prefix of `current` count.
pub(super) fn newest_tag<'t>(
    tags: impl Iterator<Item = &'t str>,
    current: Option<&str>,
) -> Option<&'t str> {
    let prefix = current.and_then(release).map_or("", |(prefix, _)| prefix);
    let releases = tags.filter_map(|tag| Some((release(tag).filter(|it| it.0 == prefix)?.1, tag)));
    releases.max().map(|(_, tag)| tag)
}

/// A tag's prefix and version.
fn release(tag: &str) -> Option<(&str, [u64; 3])> {
    let (prefix, version) = tag.split_at(tag.rfind(['/', '-', '_']).map_or(0, |at| at + 1));
    let numbers = numbers(version).filter(|numbers| numbers.len() > 1)?;
    Some((prefix, padded(&numbers)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constraints_exclude_what_terraform_would() {
        let allowed = [
            "",
            "6.13.0",
            "= 6.13",
            ">= 6.2, < 7",
            "~> 6",
            "~> 6.2",
            "~>6.13.0",
            "!= 6.12.0",
            ">= 7.0.0-rc1",
        ];
        for constraints in allowed {
            assert!(!excludes(constraints, "6.13.0"), "{constraints}");
        }
        for constraints in [
            "6",
            ">= 6.37.0, < 8",
            "~> 4.0",
            "~> 5",
            "~> 6.2.0",
            "> 6.13",
            ">= 3, != 6.13.0",
            "<= 6.9",
        ] {
            assert!(excludes(constraints, "6.13.0"), "{constraints}");
        }
    }

    #[test]
    fn the_newest_tag_is_a_release_of_the_same_module() {
        let tags = [
            "v1.9.0",
            "v1.10.0",
            "v2.0.0-rc1",
            "v3.0.0-1",
            "net/v0.2.0",
            "dns/v9.0.0",
            "nightly",
        ];
        assert_eq!(newest_tag(tags.into_iter(), None), Some("v1.10.0"));
        assert_eq!(
            newest_tag(tags.into_iter(), Some("0a1b2c3")),
            Some("v1.10.0")
        );
        assert_eq!(
            newest_tag(tags.into_iter(), Some("net/v0.1.0")),
            Some("net/v0.2.0")
        );
    }
}
