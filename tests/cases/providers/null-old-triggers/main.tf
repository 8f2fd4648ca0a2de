resource "null_resource" "a" {}
resource "null_resource" "b" {
  triggers = { known = "a", id = null_resource.a.id }
}
output "o" { value = null_resource.b.triggers }
