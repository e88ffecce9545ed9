{
  apiVersion = "storage.k8s.io/v1"
  kind       = "StorageClass"
  parameters = {
    "a/b" = "c"
  }
  provisioner = "p"
}
