field_manager = "$${me}"

metadata {
  name = "n"
}

taint {
  effect = "e"
  key    = "k"
  value  = "v"
}
