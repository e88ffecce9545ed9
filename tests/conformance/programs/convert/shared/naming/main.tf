variable "parts" { type = list(string) }

output "name" { value = join("-", concat([trimspace(file("${path.module}/../prefix.txt"))], var.parts)) }
