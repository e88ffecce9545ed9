# It has no type, and its use gives it one.
variable "zones" {
  default = ["a", "b"]
}

variable "team" {
  default = "network"
}

variable "range" {
  type    = string
  default = "10.0.0.0/16"
}
