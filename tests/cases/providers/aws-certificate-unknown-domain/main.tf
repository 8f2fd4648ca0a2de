resource "terraform_data" "u" { input = ["a"] }

resource "aws_acm_certificate" "named" {
  domain_name               = "${terraform_data.u.id}.example.com"
  subject_alternative_names = ["www.example.com", "api.example.com"]
  validation_method         = "DNS"
}

resource "aws_acm_certificate" "alone" {
  domain_name       = "${terraform_data.u.id}.example.com"
  validation_method = "DNS"
}

resource "aws_acm_certificate" "partly" {
  domain_name               = "${terraform_data.u.id}.example.com"
  subject_alternative_names = ["www.example.com", "*.${terraform_data.u.id}.example.com"]
  validation_method         = "DNS"
}

resource "aws_acm_certificate" "empty" {
  domain_name               = "${terraform_data.u.id}.example.com"
  subject_alternative_names = []
  validation_method         = "DNS"
}

resource "aws_acm_certificate" "mailed" {
  domain_name               = "${terraform_data.u.id}.example.com"
  subject_alternative_names = ["www.example.com"]
  validation_method         = "EMAIL"
}
