locals {
  zones  = ["b", "a", "b"]
  sizes  = { small = 1, large = 8 }
  count  = 3
  format = "%s-%03d"
  none   = null
  nested = [[1, 2], [], [3]]
  mixed  = { name = "x", size = 2, tags = [], on = null }
  script = <<-EOT
    #!/bin/sh
      echo "$${HOME}" \ %%{x} {}

    ${var.region}
  EOT
  listing = <<-EOT
    %{ for name, size in local.sizes ~}
    ${name} is %{ if size > 4 }big%{ else }little%{ endif }
    %{ endfor ~}
    end
  EOT
}

output "texts" {
  value = [
    local.script, local.listing, "a ${~ local.count ~} b", "%{ if true ~} x %{~ endif }", "${local.count}", "${1}${true}",
    "tab\t\"q\" \\ \u00e9 \u202e", "$${a} $ % ${"$"}{b}", var.odd["x-y"], var.odd.pair[1], var.extra, var.seconds,
  ]
}

output "numbers" {
  value = [
    1 - 2 - 3, 1 - (2 - 3), 2 * (local.count + 1) % 5, -local.count, - -1, 1 / 4, 0.1, 1e3, 5000000000,
    0.10000000000000000001, 123456789012345678901234567890, "2" + 1, local.sizes.large / local.sizes["small"],
  ]
}

output "logic" {
  value = [
    !(local.count > 1) || local.count <= 3 && local.count >= 3, 1 == "1", local.count == "3", null == local.none,
    local.count != 3 ? "a" : 5, local.count < 9 ? null : "x", local.count == 3 ? [] : local.zones,
    local.count == 3 ? local.sizes : {}, var.rules[0].log == null, var.rules[1].log != null ? var.rules[1].log.level : "",
    local.zones == [], local.count > 2 ? 1.5 : 2,
  ]
}

output "loops" {
  value = {
    groups  = { for index, zone in local.zones : zone => index... }
    set     = [for key, value in toset(local.zones) : [key, value]]
    same    = { for zone in toset(local.zones) : zone => zone }
    nested  = [for row in local.nested : [for cell in row : cell * length(row) if cell > 1]]
    flags   = [for flag in [true, false] : flag if flag]
    untyped = [for key, value in jsondecode("{\"a\":1}") : "${key}=${value}"]
    objects = [for rule in var.rules : { name = rule.name, ports = rule.ports }]
    splat   = var.rules[1].log[*].level
    lookups = [lookup(var.rules[0], "type", "x"), lookup(var.rules[0], "other", 1), lookup(local.sizes, "huge", null)]
  }
}

output "files" {
  value = [
    templatefile("${path.module}/templates/letter.tftpl", { name = "you", zones = local.zones }),
    [for name in fileset("templates", "*.txt") : file("templates/${name}")],
    file("../shared/prefix.txt"), fileexists("none.txt"), filemd5("templates/a.txt"), filesha1("templates/a.txt"),
    filesha256("templates/a.txt"), filesha512("templates/a.txt"), filebase64("templates/a.txt"),
    filebase64sha256("templates/a.txt"), filebase64sha512("templates/a.txt"), terraform.workspace,
  ]
}

output "collections" {
  value = [
    alltrue([true]), anytrue([]), chunklist(local.zones, 2), coalesce(null, "", "c"), coalescelist([], local.zones),
    compact(["", "a"]), concat(local.zones, [], [1]), contains(local.zones, "a"), contains(toset([1]), 1),
    distinct(local.zones), element(local.zones, 4), flatten([local.nested]), flatten(local.nested), flatten([var.extra]),
    index(local.zones, "a"), keys(local.mixed), length("abc"), matchkeys(["x", "y"], [1, 2], [2]),
    merge(local.sizes, { huge = 99 }, null, local.mixed), merge([local.sizes, { a = 1 }]...), one([]), one(["a"]),
    range(3), range(1, 4), range(0, 6, 2), reverse(local.zones), setintersection(local.zones, ["a"]),
    setproduct(["a"], [1, 2]), setsubtract(local.zones, ["a"]), setunion(local.zones, ["c"], ["d"]),
    slice(local.zones, 0, 1), sort(local.zones), transpose({ a = ["x"] }), values(local.sizes), zipmap(["a"], [1]),
    tolist(toset(local.zones)), tomap({ a = 1 }), try(local.mixed.missing, local.sizes.huge, "neither"),
    can(var.extra.missing), nonsensitive(sensitive("x")), issensitive(1), tobool("true"), tonumber("1"), tostring(1),
  ]
}

output "scalars" {
  value = [
    abs(-1), ceil(1.5), floor(1.5), log(8, 2), max(1, 2), min([3, 4]...), max(1, [2, 3]...), parseint("ff", 16), pow(2, 3),
    signum(-2), sum([1, 2]), chomp("a\n"), endswith("a", "a"), format(local.format, "a", 1), formatlist("%s!", local.zones),
    indent(2, "a\nb"), join(",", local.zones), lower("A"), regex("a(b)", "ab"), regexall("a", "aa"), replace("a", "a", "b"),
    split(",", "a,b"), startswith("a", "b"), strcontains("a", "a"), strrev("ab"), substr("abc", 1, -1), title("a b"),
    templatestring(local.format, {}), trim("xax", "x"), trimprefix("ab", "a"), trimspace(" a "), trimsuffix("ab", "b"),
    formatdate("YYYY", "2025-01-01T00:00:00Z"), timeadd("2025-01-01T00:00:00Z", "1h"),
    timecmp("2025-01-01T00:00:00Z", "2025-01-02T00:00:00Z"), cidrcontains("10.0.0.0/8", "10.0.0.1"),
    cidrhost("10.0.0.0/8", 1), cidrnetmask("10.0.0.0/8"), cidrsubnet("10.0.0.0/8", 8, 1), cidrsubnets("10.0.0.0/8", 4, 4),
    base64decode(base64encode("a")), base64gunzip(base64gzip("a")), csvdecode("a\n1"), jsonencode(local.mixed),
    jsonencode(null), textdecodebase64(textencodebase64("a", "UTF-16LE"), "UTF-16LE"), urldecode(urlencode("a b")),
    yamldecode(yamlencode({ a = [1] })), base64sha256("a"), base64sha512("a"), md5("a"), sha1("a"), sha256("a"), sha512("a"),
    uuidv5("dns", "a"), basename("a/b"), dirname("a/b"), pathexpand("/a"),
  ]
}
