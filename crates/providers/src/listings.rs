//! Data sources that list the resources of one type.

/// The resources that a data source lists, and which attribute of each it gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Listing {
    pub resource_type: &'static str,
    pub attribute: &'static str,
}

/// A data source and its attribute, then the resource and the attribute that it lists.
#[rustfmt::skip]
pub(crate) const LISTINGS: &[(&str, &str, &str, &str)] = &[
    ("aws_ebs_volumes", "ids", "aws_ebs_volume", "id"),
    ("aws_ec2_transit_gateway_route_tables", "ids", "aws_ec2_transit_gateway_route_table", "id"),
    ("aws_ec2_transit_gateway_vpc_attachments", "ids", "aws_ec2_transit_gateway_vpc_attachment", "id"),
    ("aws_efs_access_points", "arns", "aws_efs_access_point", "arn"),
    ("aws_efs_access_points", "ids", "aws_efs_access_point", "id"),
    ("aws_eips", "allocation_ids", "aws_eip", "allocation_id"),
    ("aws_eips", "public_ips", "aws_eip", "public_ip"),
    ("aws_instances", "ids", "aws_instance", "id"),
    ("aws_instances", "private_ips", "aws_instance", "private_ip"),
    ("aws_instances", "public_ips", "aws_instance", "public_ip"),
    ("aws_nat_gateways", "ids", "aws_nat_gateway", "id"),
    ("aws_network_acls", "ids", "aws_network_acl", "id"),
    ("aws_network_interfaces", "ids", "aws_network_interface", "id"),
    ("aws_route_tables", "ids", "aws_route_table", "id"),
    ("aws_security_groups", "arns", "aws_security_group", "arn"),
    ("aws_security_groups", "ids", "aws_security_group", "id"),
    ("aws_security_groups", "vpc_ids", "aws_security_group", "vpc_id"),
    ("aws_subnet_ids", "ids", "aws_subnet", "id"),
    ("aws_subnets", "ids", "aws_subnet", "id"),
    ("aws_vpc_peering_connections", "ids", "aws_vpc_peering_connection", "id"),
    ("aws_vpcs", "ids", "aws_vpc", "id"),
];

pub fn listing(data_type: &str, attribute: &str) -> Option<Listing> {
    let mut rows = LISTINGS.iter();
    let &(_, _, resource_type, attribute) =
        rows.find(|row| (row.0, row.1) == (data_type, attribute))?;
    Some(Listing {
        resource_type,
        attribute,
    })
}

/// The tag that a `filter` block with this `name` tests.
pub fn tag_of_filter(name: &str) -> Option<&str> {
    name.strip_prefix("tag:")
}

/// A filter's value may have `*` for any text.
pub fn filter_matches(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let Some(mut inner) = text
        .strip_prefix(start)
        .and_then(|text| text.strip_suffix(end))
    else {
        return false;
    };
    for piece in middle.split('*') {
        match inner.split_once(piece) {
            Some((_, after)) => inner = after,
            None => return false,
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::filter_matches;

    #[test]
    fn a_star_stands_for_any_text() {
        assert!(filter_matches("*-private-*", "app-private-a"));
        assert!(filter_matches("a*b*c*d", "abxcd"));
        assert!(!filter_matches("a*b*c*d", "acbd"));
        assert!(!filter_matches("ab*ba", "aba"));
        assert!(!filter_matches("private", "private-a"));
    }
}
