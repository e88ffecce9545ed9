output "name" {
  value = module.label.text
}

output "range" {
  value = var.range
}

# Nothing reads this one.
output "zones" {
  value = join(",", var.zones)
}
