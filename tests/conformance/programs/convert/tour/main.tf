# Every part of the language that `ironform convert` has a rule for.

terraform {
  required_version = ">= 1.8"
  required_providers {
    random = { source = "hashicorp/random", version = ">= 3" }
  }
}

provider "random" {}

provider "random" {
  alias = "other"
}

variable "region" {}

variable "size" {
  type     = number
  default  = 2
  nullable = false
  validation {
    condition     = var.size >= 1 && var.size <= var.limit
    error_message = "${var.size} is out of range."
  }
}

variable "limit" { default = 10 }

variable "seconds" {
  type    = number
  default = 60 * 60
}

variable "secret" {
  type      = string
  default   = 1234
  sensitive = true
}

variable "rules" {
  description = <<-EOT
    What may pass.
    "Quoted" and #hashed.
  EOT
  type = list(object({
    name  = string
    type  = optional(string, "tcp")
    ports = optional(list(number))
    log   = optional(object({ level = string }))
  }))
  default = [{ name = "web", ports = [80, "443"] }, { name = "dns", type = "udp", log = { level = "all" } }]
}

variable "odd" {
  type    = object({ x-y = string, pair = tuple([string, number]) })
  default = { x-y = "z", pair = ["a", 1] }
}

variable "extra" {
  type    = object({ kept = string })
  default = { kept = "a", dropped = "b" }
}

# It comes before what it refers to.
resource "random_id" "each" {
  for_each    = { for rule in var.rules : rule.name => rule if rule.name != "ssh" }
  provider    = random.other
  byte_length = "4"
  keepers     = { type = each.value.type, pet = random_pet.this[0].id, size = 3, on = true }
  lifecycle {
    create_before_destroy = true
    ignore_changes        = [keepers["size"], prefix]
    replace_triggered_by  = [terraform_data.marks[each.key]]
    postcondition {
      condition     = length(self.hex) == 8
      error_message = "${self.hex} is too short."
    }
  }
}

resource "random_pet" "this" {
  count      = var.size > 0 ? var.size : 0
  prefix     = "${var.region}-${count.index + 1}"
  depends_on = [module.greeting]
}

resource "terraform_data" "marks" {
  for_each = toset(["web", "dns"])
  input    = { (each.key) = [1, "two", null, { three = 3.5 }], "a b" = {} }
  provisioner "local-exec" {
    command     = "true"
    environment = { ID = self.id }
  }
  provisioner "local-exec" {
    when       = destroy
    on_failure = continue
    command    = "echo ${each.key}"
  }
}

resource "tls_private_key" "type" {
  algorithm = "ED25519"
}

resource "tls_cert_request" "this" {
  private_key_pem = tls_private_key.type.private_key_pem
  dynamic "subject" {
    for_each = [var.region]
    iterator = it
    content {
      common_name = "${it.value}-${it.key}"
    }
  }
}

module "greeting" {
  source    = "./modules/greeting"
  for_each  = { a = "Ada" }
  who       = each.value
  providers = { random = random.other }
}

module "naming" {
  source = "../shared/naming"
  parts  = [for index, rule in var.rules : "${index}${rule.name}"]
}

moved {
  from = random_pet.old
  to   = random_pet.this
}

removed {
  from = random_pet.gone
  lifecycle {
    destroy = false
  }
}

import {
  for_each = { low = "5,1,9" }
  to       = random_integer.picked[each.key]
  id       = each.value
}

resource "random_integer" "picked" {
  for_each = { low = 1 }
  min      = each.value
  max      = 9
}

check "sizes" {
  assert {
    condition     = var.size < 100
    error_message = "Too large."
  }
}

output "resources" {
  value = [random_pet.this[*].id, random_pet.this.*.prefix[0], values(random_id.each)[*].hex, terraform_data.marks["web"].output]
}

output "modules" {
  value = { greetings = [for m in module.greeting : m.text], name = upper(module.naming.name) }
}

output "secret" {
  value       = var.secret
  sensitive   = true
  description = "Hidden"
  precondition {
    condition     = var.secret != ""
    error_message = "Empty."
  }
}
