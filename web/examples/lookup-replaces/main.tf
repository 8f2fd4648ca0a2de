# This is running, and the subnet's Team has just been changed from "web".

resource "aws_subnet" "app" {
  vpc_id     = "vpc-0a1b2c3d"
  cidr_block = "10.20.1.0/24"
  tags       = { Team = "checkout" }
}

data "aws_subnet" "app" {
  id = aws_subnet.app.id
}

resource "aws_route_table" "app" {
  vpc_id = data.aws_subnet.app.vpc_id
}
