resource "terraform_data" "keyed" {
  for_each = var.zones
}
