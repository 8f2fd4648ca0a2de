variable "password" {
  type      = string
  sensitive = true
}

resource "terraform_data" "network" {
  input            = "platform"
  triggers_replace = "10.1.0.0/16"
}

resource "terraform_data" "server" {
  triggers_replace = terraform_data.network.id
}

resource "terraform_data" "login" {
  input = var.password
}
