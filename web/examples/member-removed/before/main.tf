locals {
  people = ["ana", "ben", "cleo", "dev"]
}

resource "aws_s3_bucket" "home" {
  count = length(local.people)

  bucket = "acme-home-${local.people[count.index]}"
}
