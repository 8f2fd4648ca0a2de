# The queues are running, and the policies have just been added.

resource "aws_sqs_queue" "orders" {
  name = "orders"
}

resource "aws_sqs_queue" "refunds" {
  name = "refunds"
}

resource "aws_sqs_queue_redrive_allow_policy" "none" {
  for_each = toset([aws_sqs_queue.orders.url, aws_sqs_queue.refunds.url])

  queue_url            = each.value
  redrive_allow_policy = jsonencode({ redrivePermission = "denyAll" })
}
