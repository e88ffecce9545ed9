# The name of the whole network.
resource "random_pet" "name" {
  # Two words are enough.
  length = 2
}

module "label" {
  source = "../../modules/label"
  name   = random_pet.name.id
  owner  = { team = var.team }
}

locals {
  subnets = {
    # It has most of the machines.
    web = { number = 1, tier = "public" }
    db  = { number = 2, tier = "private" }
  }
}

resource "terraform_data" "subnet" {
  for_each = local.subnets
  input    = "${upper(each.value.tier)} ${cidrsubnet(var.range, 8, each.value.number)}"
}
