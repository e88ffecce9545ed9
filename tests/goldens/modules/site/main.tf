resource "terraform_data" "page" {
  for_each = { for page in var.pages : page.path => page }
  input    = each.value
}

# An input has this name too, with another type.
output "name" {
  description = "The name, word by word."
  value       = split("-", var.name)
}

output "url" {
  value = "https://${var.name}.example.com"
}

output "seconds" {
  value = { for page in var.pages : page.path => page.cache.seconds }
}

output "pages" {
  value = [for page in terraform_data.page : page.input]
}

output "settings" {
  value = {
    banner     = var.banner
    build      = var.build
    connection = var.connection
    extra      = var.extra
    owner      = var.owner
    tier       = var.tier
    type       = var.type
  }
}

output "token" {
  value     = var.token
  sensitive = true
}
