terraform {
  required_providers {
    google     = { source = "hashicorp/google", version = "PINNED-google" }
    kubernetes = { source = "hashicorp/kubernetes", version = "PINNED-kubernetes" }
  }
}

resource "google_compute_network" "main" {
  name = "main"
}

module "subnets" {
  source       = "../../modules/network-subnets"
  project_id   = "demo"
  network_name = google_compute_network.main.name
  subnets = [
    { subnet_name = "a", subnet_ip = "10.0.0.0/24", subnet_region = "us-east1", subnet_flow_logs = "true" },
    { subnet_name = "b", subnet_ip = "10.0.1.0/24", subnet_region = "us-east1" },
  ]
  secondary_ranges = { a = [{ range_name = "pods", ip_cidr_range = "10.1.0.0/16" }] }
}

module "rules" {
  source       = "../../modules/network-firewall-rules"
  project_id   = "demo"
  network_name = google_compute_network.main.name
  rules = [{
    name   = "old"
    ranges = [module.subnets.subnets["us-east1/a"].ip_cidr_range]
    allow  = [{ protocol = "icmp" }]
  }]
  ingress_rules = [{
    name          = "web"
    priority      = 900
    source_ranges = [module.subnets.subnets["us-east1/a"].ip_cidr_range]
    allow         = [{ protocol = "tcp", ports = ["80", "443"] }]
    log_config    = { metadata = "INCLUDE_ALL_METADATA" }
  }]
}

module "routes" {
  source       = "../../modules/network-routes"
  project_id   = "demo"
  network_name = google_compute_network.main.name
  routes       = [{ name = "out", destination_range = "0.0.0.0/0", next_hop_internet = "true" }]
}

module "topics" {
  source             = "../../modules/pubsub"
  for_each           = toset(["orders", "refunds"])
  project_id         = "demo"
  topic              = each.key
  topic_labels       = { team = "shop" }
  pull_subscriptions = [{ name = "${each.key}-pull" }]
  depends_on         = [module.routes]
}

module "web" {
  source = "../../modules/deployment"
  name   = "web"
  image  = "nginx"
  env    = { TOPIC = module.topics["orders"].topic }
}

output "network-subnets" { value = module.subnets }
output "network-firewall-rules" { value = module.rules }
output "network-routes" { value = module.routes }
output "pubsub" { value = module.topics["orders"] }
output "deployment" { value = module.web }
