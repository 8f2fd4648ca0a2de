//! IP addresses and prefixes.

use std::fmt;
use std::net::{Ipv4Addr, Ipv6Addr};

#[derive(Clone, Copy)]
pub struct Address {
    pub value: u128,
    /// 32 or 128.
    pub bits: u32,
}

impl Address {
    /// Unlike most parsers, the engine's reads leading zeros, as decimal.
    pub fn parse(text: &str) -> Option<Address> {
        if !text.contains(':') {
            let octets: Vec<u8> = text.split('.').map(decimal).collect::<Option<_>>()?;
            let value = u32::from_be_bytes(octets.try_into().ok()?).into();
            return Some(Address { value, bits: 32 });
        }
        let groups: Vec<String> = text.splitn(10, ':').map(without_leading_zeros).collect();
        let value = groups.join(":").parse::<Ipv6Addr>().ok()?.into();
        Some(Address { value, bits: 128 })
    }

    /// An IPv6 address such as `::ffff:10.0.0.1` counts as IPv4.
    pub fn to_ipv4(self) -> Option<Ipv4Addr> {
        (self.bits == 32 || self.value >> 32 == 0xffff).then(|| Ipv4Addr::from(self.value as u32))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_ipv4() {
            Some(address) => address.fmt(f),
            None => Ipv6Addr::from(self.value).fmt(f),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Prefix {
    pub first: Address,
    pub length: u32,
}

impl Prefix {
    pub fn parse(text: &str) -> Option<Prefix> {
        let (address, length) = text.split_once('/')?;
        let first = Address::parse(address)?;
        let length = decimal(length)
            .map(u32::from)
            .filter(|&length| length <= first.bits)?;
        let mut prefix = Prefix { first, length };
        prefix.first.value &= !prefix.host_mask();
        Some(prefix)
    }

    /// The bits that differ among its addresses.
    pub fn host_mask(self) -> u128 {
        u128::MAX
            .checked_shr(128 - self.first.bits + self.length)
            .unwrap_or(0)
    }

    pub fn last(self) -> u128 {
        self.first.value | self.host_mask()
    }
}

impl fmt::Display for Prefix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hidden = if self.first.to_ipv4().is_some() {
            self.first.bits - 32
        } else {
            0
        };
        write!(f, "{}/{}", self.first, self.length.saturating_sub(hidden))
    }
}

fn decimal(digits: &str) -> Option<u8> {
    if digits.starts_with('+') {
        return None;
    }
    digits.parse().ok()
}

fn without_leading_zeros(group: &str) -> String {
    match group.trim_start_matches('0') {
        _ if group.contains('.') => {
            Address::parse(group).map_or_else(|| ".".into(), |tail| tail.to_string())
        }
        "" if !group.is_empty() => "0".into(),
        digits => digits.into(),
    }
}
