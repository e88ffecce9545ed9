terraform {
  required_providers {
    google = { source = "hashicorp/google", version = "7.33.0" }
  }
}

module "buckets" {
  source           = "../../modules/cloud-storage"
  project_id       = "demo"
  names            = ["logs", "data"]
  prefix           = "acme"
  versioning       = { data = true }
  folders          = { data = ["in", "out"] }
  set_viewer_roles = true
  viewers          = ["group:all@example.com"]
  website          = { main_page_suffix = "index.html" }
  lifecycle_rules  = [{ action = { type = "Delete" }, condition = { age = 30 } }]
}

module "single" {
  source           = "../../modules/cloud-storage/modules/simple_bucket"
  project_id       = "demo"
  name             = "acme-single"
  location         = module.buckets.bucket.location
  log_bucket       = module.buckets.names["logs"]
  encryption       = { default_kms_key_name = null }
  retention_policy = { retention_period = 60 }
  iam_members      = [{ role = "roles/storage.admin", member = "group:ops@example.com" }]
}

output "cloud-storage" {
  value     = module.buckets
  sensitive = true
}

output "simple_bucket" {
  value     = module.single
  sensitive = true
}
