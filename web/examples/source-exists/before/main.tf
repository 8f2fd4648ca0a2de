resource "terraform_data" "queue" {
  for_each = toset(["orders", "refunds"])

  input = { name = "shop-${each.key}" }
}
