terraform {
  backend "local" {
    path = "terraform.tfstate"
  }
}

data "terraform_remote_state" "network" {
  backend = "local"
  config  = { path = "${path.module}/../network/terraform.tfstate" }
}

output "servers" {
  value = [cidrhost(data.terraform_remote_state.network.outputs.range, 2)]
}
