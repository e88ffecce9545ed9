data "terraform_remote_state" "network" {
  backend = "local"
  config  = { path = "../network/terraform.tfstate" }
}

data "terraform_remote_state" "dns" {
  backend = "local"
  config  = { path = "../dns/terraform.tfstate" }
}

# All of its outputs are used at once, so it stays a data source.
data "terraform_remote_state" "whole" {
  backend = "local"
  config  = { path = "../dns/terraform.tfstate" }
}

module "label" {
  source   = "../../modules/label"
  for_each = toset(["shop", "blog"])
  name     = "${each.key}-${data.terraform_remote_state.network.outputs["name"]}"
  owner    = each.key == "shop" ? { team = "sales" } : { team = "press" }
}

output "shop" {
  value = "${upper(module.label["shop"].text)} at ${data.terraform_remote_state.dns.outputs.servers[0]}"
}

output "whole" {
  value = jsonencode(data.terraform_remote_state.whole.outputs)
}
