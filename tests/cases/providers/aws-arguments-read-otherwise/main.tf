resource "terraform_data" "u" { input = ["a"] }

resource "aws_acm_certificate" "partly" {
  domain_name               = "example.com"
  subject_alternative_names = ["${terraform_data.u.id}.example.com", "www.example.com"]
  validation_method         = "DNS"
}

resource "aws_acm_certificate" "wholly" {
  domain_name               = "example.com"
  subject_alternative_names = terraform_data.u.output
  validation_method         = "DNS"
}

resource "aws_route53_record" "www" {
  zone_id = terraform_data.u.id
  name    = "WWW.example.com."
  type    = "A"
  ttl     = 60
  records = ["192.0.2.1"]
}

resource "aws_security_group_rule" "numbered" {
  for_each          = toset(["all", "ALL", "-1", "1", "6", "17", "58", "50", "TCP"])
  type              = "ingress"
  from_port         = 0
  to_port           = 0
  protocol          = each.key
  security_group_id = terraform_data.u.id
  cidr_blocks       = ["10.0.0.0/8"]
}

resource "terraform_data" "validation" {
  for_each = { for option in aws_acm_certificate.partly.domain_validation_options : option.domain_name => option }
}
