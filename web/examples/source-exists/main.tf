# The queues are running, and the alarms have just been added.

resource "terraform_data" "queue" {
  for_each = toset(["orders", "refunds"])

  input = { name = "shop-${each.key}" }
}

resource "terraform_data" "alarm" {
  for_each = toset([for queue in terraform_data.queue : queue.output.name])

  input = "${each.key}-backlog"
}
