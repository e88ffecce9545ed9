variable "name" {
  description = "What the site is called."
  type        = string
  nullable    = false
}

variable "tier" {
  description = "How much the site may cost."
  type        = string
  default     = "free"
  nullable    = false

  validation {
    condition     = contains(["free", "gold"], var.tier)
    error_message = "There are only two tiers."
  }
}

variable "pages" {
  type = list(object({
    path    = string
    type    = optional(string, "html")
    headers = optional(map(string), {})
    cache   = optional(object({ seconds = optional(number, 60) }), {})
  }))
  default = []

  validation {
    condition     = alltrue([for page in var.pages : contains(["html", "json"], page.type)])
    error_message = "A page is HTML or JSON."
  }
}

variable "owner" {
  type    = object({ team = string, pager = optional(string) })
  default = { team = "web" }
}

variable "token" {
  type      = string
  default   = "not-for-the-docs"
  sensitive = true
}

variable "banner" {
  type    = string
  default = "Welcome"
}

variable "extra" {
  default = null
}

# These are named like a keyword of Rust, a method of every builder and a resource's own block.

variable "type" {
  type    = string
  default = "static"
}

variable "build" {
  type    = number
  default = 1
}

variable "connection" {
  type    = string
  default = "none"
}
