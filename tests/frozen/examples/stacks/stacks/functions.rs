//! A call of each built-in function. The output `wrong` lists those whose result is not as expected.

use ironform::prelude::*;
use ironform::terraform::functions::*;

const TIME: &str = "2030-01-02T03:04:05Z";

macro_rules! results {
    ($($name:ident($($argument:expr),*) => $expected:expr;)*) => {
        Map::<bool>::new()$(.with(
            stringify!($name).trim_start_matches("r#"),
            jsonencode($name($($argument),*)).equals(jsonencode($expected)),
        ))*
    };
}

/// For results that differ from run to run, or are too long to be worth spelling out.
macro_rules! lengths {
    ($($name:ident($($argument:expr),*) => $length:expr;)*) => {
        Map::<bool>::new()$(.with(stringify!($name), length($name($($argument),*)).equals($length)))*
    };
}

pub fn stack() -> Stack {
    let mut stack = Stack::new();
    let template = stack.asset(
        crate::path("goldens/modules/greeting/greeting.tftpl"),
        "greeting.tftpl",
    );
    let template = &stack.local("template", template);
    let text = &stack.local("text", "Hi, ${name}");
    let numbers = &stack.local("numbers", [3, 1, 2]);
    let ab = &stack.local("ab", [("a", "1"), ("b", "2")]);

    let scalars = results! {
        abs(-2) => 2; ceil(1.2) => 2; floor(1.8) => 1; log(8, 2) => 3; max(numbers) => 3;
        min([4, 2]) => 2; parseint("ff", 16) => 255; pow(2, 3) => 8; signum(-9) => -1;
        sum(numbers) => 6; chomp("a\n") => "a"; endswith("ab", "b") => true;
        format("%s-%02d", list!["a", 7]) => "a-07"; formatlist("%s!", list![["a", "b"]]) => ["a!", "b!"];
        indent(1, "a\nb") => "a\n b"; join("-", ["a", "b"]) => "a-b"; lower("A") => "a";
        regex(r"\d+", "a12") => "12"; regexall(r"\d", "12") => ["1", "2"];
        replace("aba", "a", "c") => "cbc"; split(",", "a,b") => ["a", "b"];
        startswith("ab", "a") => true; strcontains("abc", "b") => true; strrev("ab") => "ba";
        substr("abcd", 1, 2) => "bc"; templatestring(text, [("name", "you")]) => "Hi, you";
        title("a b") => "A B"; trim("-a-", "-") => "a"; trimprefix("ab", "a") => "b";
        trimspace(" a ") => "a"; trimsuffix("ab", "b") => "a"; upper("a") => "A";
        formatdate("YYYY", TIME) => "2030"; timeadd(TIME, "1h") => "2030-01-02T04:04:05Z";
        timecmp(TIME, "2031-01-01T00:00:00Z") => -1; cidrhost("10.0.0.0/8", 2) => "10.0.0.2";
        cidrnetmask("10.0.0.0/8") => "255.0.0.0"; cidrsubnet("10.0.0.0/8", 8, 2) => "10.2.0.0/16";
        cidrsubnets("10.0.0.0/8", [1, 1]) => ["10.0.0.0/9", "10.128.0.0/9"];
    };
    let collections = results! {
        alltrue([true, false]) => false; anytrue([true, false]) => true;
        chunklist(numbers, 2) => list![[3, 1], [2]]; coalesce(coalesce("", Null), "c") => "c";
        coalescelist(slice(numbers, 0, 0), [9]) => [9]; compact(["a", ""]) => ["a"];
        concat(numbers, [4]) => [3, 1, 2, 4]; contains(numbers, 2) => true;
        distinct(["a", "a"]) => ["a"]; element(numbers, 4) => 1; flatten([[1], [2]]) => [1, 2];
        index(numbers, 2) => 2; keys(ab) => ["a", "b"]; length(ab) => 2; lookup(ab, "c", "0") => "0";
        matchkeys(numbers, ["x", "y", "z"], ["z"]) => [2];
        merge(ab, [("b", "3")]) => map! { "a" => "1", "b" => "3" }; one(["a"]) => "a";
        range(1, 6, 2) => [1, 3, 5]; reverse(numbers) => [2, 1, 3];
        setintersection(numbers, [1, 9]) => [1]; setproduct(list![["a"], ["b"]]) => [["a", "b"]];
        setsubtract(numbers, [1]) => [2, 3]; setunion(numbers, [0]) => [0, 1, 2, 3];
        slice(numbers, 1, 2) => [1]; sort(["b", "a"]) => ["a", "b"];
        transpose([("a", ["x"])]) => map! { "x" => ["a"] }; values(ab) => ["1", "2"];
        zipmap(["a", "b"], ["1", "2"]) => ab;
    };
    let conversions = results! {
        can(numbers.at(9)) => false; ephemeralasnull("a") => "a"; issensitive(sensitive("a")) => true;
        nonsensitive(sensitive("a")) => "a"; tobool("true") => true; tolist(toset(numbers)) => [1, 2, 3];
        tomap(ab) => ab; tonumber("1.5") => 1.5; tostring(1) => "1"; r#try(numbers.at(9), 0) => 0;
        base64decode("YQ==") => "a"; base64encode("a") => "YQ=="; csvdecode("a,b\n1,2") => [ab];
        jsondecode("[1]") => [1]; textdecodebase64("YQA=", "UTF-16LE") => "a";
        textencodebase64("a", "UTF-16LE") => "YQA="; urlencode("a b") => "a+b";
        yamldecode(yamlencode(ab)) => ab; basename("a/b") => "b"; dirname("a/b") => "a";
        abspath(path_root()) => path_cwd(); pathexpand("a") => "a"; workspace() => "default";
        file(template) => "Hello, ${name}!"; fileexists(template) => true;
        fileset(path_module(), "*.tftpl") => ["greeting.tftpl"];
        templatefile(template, [("name", "you")]) => "Hello, you!";
        filebase64(template) => base64encode(file(template)); filemd5(template) => md5(file(template));
        filesha1(template) => sha1(file(template)); filesha256(template) => sha256(file(template));
        filesha512(template) => sha512(file(template));
        filebase64sha256(template) => base64sha256(file(template));
        filebase64sha512(template) => base64sha512(file(template));
    };
    let lengths = lengths! {
        bcrypt("a") => 60; uuid() => 36; uuidv5("dns", "example.com") => 36; timestamp() => 20;
        plantimestamp() => 20;
    };
    let expanded = call::<Map<String>>("merge", stack.local("maps", [ab, ab]));
    let others = map! { "call" => length(expanded).equals(2), "base64gzip" => startswith(base64gzip("a"), "H4sI") };

    let all = merge(
        merge(merge(merge(scalars, collections), conversions), lengths),
        others,
    );
    let all = stack.local("results", all);
    stack.output(
        "wrong",
        all.iter()
            .filter(|(_, is_right)| !is_right)
            .map(|(name, _)| name),
    );
    stack
}
