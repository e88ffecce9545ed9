# Nested and dynamic blocks, and references into them, judged by a mocked plan.

variable "ports" {
  type    = map(number)
  default = { http = 80, https = 443 }
}

variable "probe" {
  type    = object({ path = string, headers = set(string) })
  default = { path = "/up", headers = ["a", "b"] }
}

variable "off" {
  type    = list(string)
  default = []
}

resource "kubernetes_pod_v1" "web" {
  for_each = toset(["a", "b"])
  metadata {
    name = each.key
  }
  spec {
    container {
      name = "web"
      port {
        container_port = 22
      }
      dynamic "port" {
        for_each = var.ports
        content {
          name           = "${each.key}-${port.key}"
          container_port = port.value
        }
      }
      dynamic "port" {
        for_each = length(var.off) > 0 ? [] : [9090]
        content {
          container_port = port.value
        }
      }
      dynamic "liveness_probe" {
        for_each = var.probe[*]
        content {
          http_get {
            path = liveness_probe.value.path
            dynamic "http_header" {
              for_each = liveness_probe.value.headers
              content {
                name  = http_header.key
                value = http_header.value
              }
            }
          }
        }
      }
      dynamic "resources" {
        for_each = var.off
        content {
          limits = { cpu = resources.value }
        }
      }
      dynamic "resources" {
        for_each = length(var.off) == 0 ? ["1"] : []
        iterator = data
        content {
          limits = { cpu = data.value, position = data.key }
        }
      }
    }
    dynamic "container" {
      for_each = [{ name = "one", deep = true }, { name = "two", deep = false }]
      content {
        name = container.value.name
        dynamic "security_context" {
          for_each = container.value.deep ? [1] : []
          content {
            run_as_user = container.key
            capabilities {
              drop = ["ALL"]
            }
          }
        }
      }
    }
  }
  lifecycle {
    ignore_changes = [metadata[0].annotations, spec[0].container[0].resources]
  }
}

# An attribute that may be written as blocks.
resource "google_compute_instance" "vm" {
  name         = "vm"
  machine_type = "e2-small"
  boot_disk {
    source = "disk"
  }
  network_interface {
    network = "default"
    access_config {}
  }
  lifecycle {
    ignore_changes = [boot_disk]
  }
}

resource "kubernetes_manifest" "flags" {
  manifest = {
    apiVersion = "v1"
    kind       = "Service"
    metadata   = { name = "flags", namespace = "default", labels = { vm = google_compute_instance.vm.name } }
    spec       = { type = "ClusterIP", ports = [for name, port in var.ports : { name = name, port = port }] }
  }
}

output "blocks" {
  value = [
    kubernetes_pod_v1.web["a"].metadata[0].name,
    kubernetes_pod_v1.web["a"].metadata.0.name,
    kubernetes_pod_v1.web["b"].metadata[*].name,
    one(kubernetes_pod_v1.web["b"].metadata).name,
    length(kubernetes_pod_v1.web["a"].spec[0].container[0].liveness_probe),
    kubernetes_pod_v1.web["a"].spec[0].container[*].name,
    kubernetes_manifest.flags.manifest.kind,
  ]
}
