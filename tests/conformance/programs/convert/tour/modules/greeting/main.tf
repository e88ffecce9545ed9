terraform {
  required_providers {
    random = { source = "hashicorp/random" }
  }
}

variable "who" { type = string }

module "naming" {
  source = "../../../shared/naming"
  parts  = [var.who]
}

resource "random_pet" "this" {}

output "text" { value = "hello ${module.naming.name}, ${random_pet.this.id}" }
