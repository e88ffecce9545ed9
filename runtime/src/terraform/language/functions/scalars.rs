//! Numbers, text, times and networks.

use crate::tree::Number;
use crate::typed::{Dynamic, Expr, List, Map};

functions! {
    /// The number without its sign.
    abs(number: Number) -> Number;
    /// Rounds up to a whole number.
    ceil(number: Number) -> Number;
    /// Rounds down to a whole number.
    floor(number: Number) -> Number;
    /// The logarithm to a base.
    log(number: Number, base: Number) -> Number;
    /// The greatest of some numbers.
    max(numbers..Number) -> Number;
    /// The least of some numbers.
    min(numbers..Number) -> Number;
    /// Reads a whole number in a base from 2 to 62.
    parseint(text: String, base: Number) -> Number;
    /// Raises a number to a power.
    pow(number: Number, power: Number) -> Number;
    /// -1, 0 or 1, as the number is negative, zero or positive.
    signum(number: Number) -> Number;
    /// Adds up a list that is not empty.
    sum(numbers: List<Number>) -> Number;

    /// Drops the line breaks at the end.
    chomp(text: String) -> String;
    /// Whether the text ends with the suffix.
    endswith(text: String, suffix: String) -> bool;
    /// Fills in a pattern such as `%s-%03d`. For plain joining there is [`template!`](crate::template).
    format(pattern: String, values..Dynamic) -> String;
    /// Fills in the pattern once for each position of the values that are lists.
    formatlist(pattern: String, values..Dynamic) -> List<String>;
    /// Puts spaces before every line but the first.
    indent(spaces: Number, text: String) -> String;
    /// Joins strings, with a separator between them.
    join(separator: String, items: List<String>) -> String;
    /// In lower case.
    lower(text: String) -> String;
    /// The first match: a string, or a list or a map if the pattern has groups.
    regex(pattern: String, text: String) -> Dynamic;
    /// Every match, each as [`regex`] gives it.
    regexall(pattern: String, text: String) -> List<Dynamic>;
    /// Replaces each occurrence. A `search` between slashes is a regular expression.
    replace(text: String, search: String, replacement: String) -> String;
    /// Cuts the text at each separator.
    split(separator: String, text: String) -> List<String>;
    /// Whether the text starts with the prefix.
    startswith(text: String, prefix: String) -> bool;
    /// Whether the part is anywhere in the text.
    strcontains(text: String, part: String) -> bool;
    /// The characters in reverse order.
    strrev(text: String) -> String;
    /// Some of the characters. A negative offset counts from the end, and a length of -1 takes the rest.
    substr(text: String, offset: Number, length: Number) -> String;
    /// Renders a template that is the value of a variable, a local or an attribute.
    templatestring(template: String, variables: Map<Dynamic>) -> String;
    /// With each word's first letter in upper case.
    title(text: String) -> String;
    /// Drops any of these characters from both ends.
    trim(text: String, characters: String) -> String;
    /// Drops the prefix, if it is there.
    trimprefix(text: String, prefix: String) -> String;
    /// Drops white space from both ends.
    trimspace(text: String) -> String;
    /// Drops the suffix, if it is there.
    trimsuffix(text: String, suffix: String) -> String;
    /// In upper case.
    upper(text: String) -> String;

    /// Writes an RFC 3339 time by a pattern such as `YYYY-MM-DD`.
    formatdate(pattern: String, time: String) -> String;
    /// When the plan was made.
    plantimestamp() -> String;
    /// A time that is later by a duration such as `1h30m`.
    timeadd(time: String, duration: String) -> String;
    /// -1, 0 or 1, as the first time is before, at or after the second.
    timecmp(first: String, second: String) -> Number;
    /// The time of the apply, which differs on every run.
    timestamp() -> String;

    /// Whether an address or a range lies in a range. Only OpenTofu has this.
    cidrcontains(range: String, address: String) -> bool;
    /// The address of a numbered host in a range.
    cidrhost(range: String, host: Number) -> String;
    /// An IPv4 range's mask, such as `255.255.0.0`.
    cidrnetmask(range: String) -> String;
    /// The numbered subnet whose prefix is longer by `new_bits`.
    cidrsubnet(range: String, new_bits: Number, subnet: Number) -> String;
    /// Subnets one after another, each with a prefix that is longer by its `new_bits`.
    cidrsubnets(range: String, new_bits..Number) -> List<String>;
}
