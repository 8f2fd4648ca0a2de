variable "name" {
  type = string
}

variable "members" {
  type = number
}

variable "network" {
  type = object({ name = string, id = string })
}

resource "terraform_data" "subnet" {
  triggers_replace = var.network.id
}

locals {
  subnet = lower(terraform_data.subnet.id)
  tags   = { team = var.name, network = var.network.name }
}

resource "terraform_data" "account" {
  count = var.members
  input = merge(local.tags, { name = "${var.name}-${count.index}" })
}

resource "terraform_data" "server" {
  count            = var.members
  input            = terraform_data.account[count.index].output
  triggers_replace = local.subnet
}

resource "terraform_data" "record" {
  count = var.members
  input = "server/${terraform_data.server[count.index].id}"
}
