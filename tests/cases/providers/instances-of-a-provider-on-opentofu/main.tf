provider "google" {
  alias = "by"
  for_each = toset(["project-a", "project-b"])
  project = each.key
}
resource "google_service_account" "a" {
  for_each = { x = "project-a", y = "project-b" }
  provider = google.by[each.value]
  account_id = "account"
}
