output "text" {
  value = "v1"
}
