variable "name" {
  type = string
}

output "text" {
  value = templatefile("${path.module}/greeting.tftpl", { name = var.name })
}
