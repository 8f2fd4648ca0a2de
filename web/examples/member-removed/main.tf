# This is running, and "ben" has just been taken out, after "ana".

locals {
  people = ["ana", "cleo", "dev"]
}

resource "aws_s3_bucket" "home" {
  count = length(local.people)

  bucket = "acme-home-${local.people[count.index]}"
}
