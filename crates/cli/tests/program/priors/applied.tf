variable "zone" {
  default = "zoné-a"
}

resource "terraform_data" "network" {
  triggers_replace = var.zone
}

resource "terraform_data" "subnet" {
  for_each         = toset(["app", "db"])
  input            = each.key
  triggers_replace = terraform_data.network.id
}

resource "terraform_data" "account" {
  input = sensitive("made-up-password")
}

resource "terraform_data" "grant" {
  count = terraform_data.account.id == "" ? 0 : 1
}
