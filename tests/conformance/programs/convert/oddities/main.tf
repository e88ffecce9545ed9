# Spellings that are easy to convert into something else. Each value is applied for real.

terraform {
  backend "local" {
    path = "../oddities.tfstate"
  }
}

variable "missing" {
  type    = object({ rows = list(object({ cells = map(string) })) })
  default = null
}

variable "one" {
  type    = object({ rows = list(object({ cells = map(string) })) })
  default = { rows = [{ cells = { x = "1" } }] }
}

variable "holes" {
  type    = list(object({ name = string, inner = object({ size = number }) }))
  default = [{ name = null, inner = { size = null } }]
}

variable "unset" {
  type    = string
  default = null
}

variable "tokens" {
  type      = map(string)
  default   = { a = "hidden" }
  sensitive = true
}

variable "zones" {
  type    = set(string)
  default = ["a", "b"]
}

variable "size" {
  type    = number
  default = 1
}

locals {
  first     = 0
  templates = "tpl"
  above     = "${path.module}/.."
  blank     = <<-TEXT
  TEXT
  after     = <<-TEXT
    TEXT goes on
  TEXT
}

provider "random" {
  alias    = "zoned"
  for_each = var.zones
}

resource "random_pet" "zoned" {
  for_each = setsubtract(var.zones, ["b"])
  provider = random.zoned[each.key]
}

resource "terraform_data" "keyed" {
  input = { zone = each.key, up = "../shared", nested = { a = 1 } }
  lifecycle {
    ignore_changes = ["input.nested.a"]
  }
}

resource "terraform_data" "script" {
  provisioner "local-exec" {
    working_dir = "scripts"
    command     = "sh ./ready.sh && sh ../scripts/ready.sh"
  }
}

data "terraform_remote_state" "network" {
  backend = "local"
  config  = { path = "${local.above}/network/state.json" }
}

output "syntax" {
  value = [
    local.blank, local.after, tofu.workspace, { null = 1, a = 2, "a" = 3 }, { a = var.size, a = 4 },
    {
      for key, zone in var.zones : key
      => zone
      == "a"
    },
  ]
}

output "splats" {
  value = [
    var.missing[*].rows[local.first], var.one[*].rows[local.first].cells.x,
    var.missing[*].rows[*].cells, var.one[*].rows.*.cells[0],
  ]
}

output "choices" {
  value = [
    var.holes, try(coalescelist(coalescelist([], []), ["second"]), ["neither"]),
    try("${var.unset}${""}", "null"), try(var.tokens["b"], "public"), lookup({ a = "plain" }, "a", var.tokens.a),
    lookup(var.one, "rows", []),
  ]
}

output "files" {
  value = [
    templatefile(format("%s/%s.tftpl", local.templates, "outer"), {}), file("${local.above}/shared/prefix.txt"),
    data.terraform_remote_state.network.outputs.range, var.size,
  ]
}

output "resources" {
  value = [terraform_data.keyed["b"].output, keys(random_pet.zoned)]
}
