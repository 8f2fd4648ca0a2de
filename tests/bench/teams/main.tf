# A new network replaces each team's subnet, which replaces its servers, which updates their records.
variable "teams" {
  type = number
}

variable "members" {
  type = number
}

resource "terraform_data" "network" {
  triggers_replace = "new"
}

locals {
  network = { name = "main", id = terraform_data.network.id }
}

module "team" {
  source = "./team"
  count  = var.teams

  name    = "team-${count.index}"
  members = var.members
  network = local.network
}
