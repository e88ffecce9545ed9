variable "name" {
  type = string
}

variable "owner" {
  type    = object({ team = string, floor = optional(number, 1) })
  default = { team = "nobody" }
}

module "suffix" {
  source = "../suffix"
}

resource "terraform_data" "this" {
  input = "${trimspace(file("${path.module}/../shared/prefix.txt"))}-${var.name}-${module.suffix.text}"
}

output "text" {
  value = "${terraform_data.this.output} of ${var.owner.team} on ${var.owner.floor}"
}
