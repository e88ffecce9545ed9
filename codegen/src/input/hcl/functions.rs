//! Terraform's built-in functions, with the types that the runtime gives them.
//!
//! | In a row | Means |
//! |---|---|
//! | `T` | Any type, which the argument decides |
//! | `Sequence<T>` | A list or a set, or else a `Dynamic` |
//! | `Rest<X>` | All the remaining arguments, which the runtime takes as one `List<X>` |
//! | `OneOrMore<X>` | One or more further arguments, which the runtime takes one call at a time |
//!
//! `contains`, `flatten`, `index`, `lookup` and `one` fit no such row, and have none.

/// Gives every row to the macro `$each`. The tests use the same rows to call the runtime.
macro_rules! for_each_function {
    ($each:ident) => {
        $each! {
            abs(Number) -> Number;
            abspath(String) -> String;
            alltrue(List<bool>) -> bool;
            anytrue(List<bool>) -> bool;
            base64decode(String) -> String;
            base64encode(String) -> String;
            base64gunzip(String) -> String;
            base64gzip(String) -> String;
            base64sha256(String) -> String;
            base64sha512(String) -> String;
            basename(String) -> String;
            bcrypt(String) -> String;
            can(Dynamic) -> bool;
            ceil(Number) -> Number;
            chomp(String) -> String;
            chunklist(List<T>, Number) -> List<List<T>>;
            cidrcontains(String, String) -> bool;
            cidrhost(String, Number) -> String;
            cidrnetmask(String) -> String;
            cidrsubnet(String, Number, Number) -> String;
            cidrsubnets(String, Rest<Number>) -> List<String>;
            coalesce(T, OneOrMore<T>) -> T;
            coalescelist(List<T>, OneOrMore<List<T>>) -> List<T>;
            compact(List<String>) -> List<String>;
            concat(List<T>, OneOrMore<List<T>>) -> List<T>;
            csvdecode(String) -> List<Map<String>>;
            dirname(String) -> String;
            distinct(Sequence<T>) -> List<T>;
            element(List<T>, Number) -> T;
            endswith(String, String) -> bool;
            ephemeralasnull(T) -> T;
            file(String) -> String;
            filebase64(String) -> String;
            filebase64sha256(String) -> String;
            filebase64sha512(String) -> String;
            fileexists(String) -> bool;
            filemd5(String) -> String;
            fileset(String, String) -> Set<String>;
            filesha1(String) -> String;
            filesha256(String) -> String;
            filesha512(String) -> String;
            floor(Number) -> Number;
            format(String, Rest<Dynamic>) -> String;
            formatdate(String, String) -> String;
            formatlist(String, Rest<Dynamic>) -> List<String>;
            indent(Number, String) -> String;
            issensitive(Dynamic) -> bool;
            join(String, List<String>) -> String;
            jsondecode(String) -> Dynamic;
            jsonencode(Dynamic) -> String;
            keys(Map<T>) -> List<String>;
            length(Dynamic) -> Number;
            log(Number, Number) -> Number;
            lower(String) -> String;
            matchkeys(List<T>, List<Dynamic>, List<Dynamic>) -> List<T>;
            max(Rest<Number>) -> Number;
            md5(String) -> String;
            merge(Map<T>, OneOrMore<Map<T>>) -> Map<T>;
            min(Rest<Number>) -> Number;
            nonsensitive(T) -> T;
            parseint(String, Number) -> Number;
            pathexpand(String) -> String;
            plantimestamp() -> String;
            pow(Number, Number) -> Number;
            range(Number, Number, Number) -> List<Number>;
            regex(String, String) -> Dynamic;
            regexall(String, String) -> List<Dynamic>;
            replace(String, String, String) -> String;
            reverse(Sequence<T>) -> List<T>;
            rsadecrypt(String, String) -> String;
            sensitive(T) -> T;
            setintersection(Set<T>, OneOrMore<Set<T>>) -> Set<T>;
            setproduct(Rest<Dynamic>) -> List<List<Dynamic>>;
            setsubtract(Set<T>, Set<T>) -> Set<T>;
            setunion(Set<T>, OneOrMore<Set<T>>) -> Set<T>;
            sha1(String) -> String;
            sha256(String) -> String;
            sha512(String) -> String;
            signum(Number) -> Number;
            slice(List<T>, Number, Number) -> List<T>;
            sort(List<String>) -> List<String>;
            split(String, String) -> List<String>;
            startswith(String, String) -> bool;
            strcontains(String, String) -> bool;
            strrev(String) -> String;
            substr(String, Number, Number) -> String;
            sum(List<Number>) -> Number;
            templatefile(String, Map<Dynamic>) -> String;
            templatestring(String, Map<Dynamic>) -> String;
            textdecodebase64(String, String) -> String;
            textencodebase64(String, String) -> String;
            timeadd(String, String) -> String;
            timecmp(String, String) -> Number;
            timestamp() -> String;
            title(String) -> String;
            tobool(Dynamic) -> bool;
            tolist(Sequence<T>) -> List<T>;
            tomap(Map<T>) -> Map<T>;
            tonumber(Dynamic) -> Number;
            toset(Sequence<T>) -> Set<T>;
            tostring(Dynamic) -> String;
            transpose(Map<List<String>>) -> Map<List<String>>;
            trim(String, String) -> String;
            trimprefix(String, String) -> String;
            trimspace(String) -> String;
            trimsuffix(String, String) -> String;
            r#try(T, OneOrMore<T>) -> T;
            upper(String) -> String;
            urldecode(String) -> String;
            urlencode(String) -> String;
            uuid() -> String;
            uuidv5(String, String) -> String;
            values(Map<T>) -> List<T>;
            yamldecode(String) -> Dynamic;
            yamlencode(Dynamic) -> String;
            zipmap(List<String>, List<T>) -> Map<T>;
        }
    };
}

pub(crate) use for_each_function;
