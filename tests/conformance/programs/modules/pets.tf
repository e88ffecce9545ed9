terraform {
  required_providers {
    dice = {
      source                = "hashicorp/random"
      version               = ">= 3"
      configuration_aliases = [dice.far]
    }
  }
}

variable "words" {
  type    = number
  default = 2
}

resource "random_pet" "near" {
  provider = dice
  length   = var.words
}

resource "random_pet" "far" {
  provider = dice.far
}

output "near" {
  value = random_pet.near
}
