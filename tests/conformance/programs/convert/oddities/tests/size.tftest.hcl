run "size" {
  assert {
    condition     = var.size == 1
    error_message = "The size has its default."
  }
}
