resource "terraform_data" "u" { input = ["a"] }

resource "aws_acm_certificate" "named" {
  domain_name               = "${terraform_data.u.id}.example.com"
  subject_alternative_names = ["www.example.com", "api.example.com"]
  validation_method         = "DNS"
}

resource "terraform_data" "validation" {
  for_each = { for option in aws_acm_certificate.named.domain_validation_options : option.domain_name => option }
}

resource "terraform_data" "by_name" {
  for_each = aws_acm_certificate.named.subject_alternative_names
}
