//! Functions of IP prefixes.

use std::net::Ipv4Addr;

use num_bigint::BigInt;

use super::prelude::*;
use crate::notation::cidr::{Address, Prefix};

const PREFIX: Parameter = string("prefix");

#[rustfmt::skip]
pub const FUNCTIONS: &[Definition] = &[
    function("cidrsubnet", &[PREFIX, number("newbits"), number("netnum")], Kind::String, |call| cidrsubnet(call).map_err(Failure::of_call)),
    function("cidrhost", &[PREFIX, number("hostnum")], Kind::String, |call| cidrhost(call).map_err(Failure::of_call)),
    function("cidrnetmask", &[PREFIX], Kind::String, cidrnetmask),
    function("cidrsubnets", &[PREFIX], STRINGS, cidrsubnets).rest(number("newbits")).reads_opaque().only_in(behaviour::FUNCTIONS_OF_0_12),
    function("cidrcontains", &[PREFIX, string("address")], Kind::Bool, |call| cidrcontains(call).map_err(Failure::of_call))
        .unrefined().only_in(behaviour::FUNCTIONS_OF_OPENTOFU),
];

fn prefix(call: &Call, index: usize) -> Outcome<Prefix> {
    Prefix::parse(call.text(index)).ok_or_else(|| {
        Failure::argument(
            index,
            format!(
                "{} is not a prefix in CIDR notation, such as \"10.0.0.0/16\"",
                call.shown(index)
            ),
        )
    })
}

fn whole_number(call: &Call, index: usize) -> Outcome<BigInt> {
    call.number(index)?
        .to_big_integer()
        .ok_or_else(|| Failure::call(format!("{} is not a whole number", call.shown(index))))
}

/// The engine's checks of a range see only these bits.
fn low_bits(number: &BigInt) -> u64 {
    number.iter_u64_digits().next().unwrap_or(0)
}

/// Sets bits of the address as the engine does, which makes nonsense of a negative number.
fn with_bits(address: Address, bits: BigInt) -> Option<Address> {
    let value = u128::try_from((BigInt::from(address.value) | bits).magnitude()).ok()?;
    (address.bits == 128 || value >> address.bits == 0).then_some(Address { value, ..address })
}

fn cidrhost(call: &Call) -> Outcome {
    let (number, prefix) = (whole_number(call, 1)?, prefix(call, 0)?);
    let last = BigInt::from(prefix.host_mask());
    let host = if call.number(1)?.is_negative() {
        Some(&last + 1 + number).filter(|host| *host >= BigInt::ZERO)
    } else {
        (BigInt::from(low_bits(&number) as i64) <= last).then_some(number)
    };
    let address = host.and_then(|host| with_bits(prefix.first, host));
    address
        .map(|address| address.to_string().into())
        .ok_or_else(|| Failure::call(format!("the prefix has no host number {}", call.shown(1))))
}

fn cidrsubnet(call: &Call) -> Outcome {
    let (new_bits, number, prefix) = (call.integer(1)?, whole_number(call, 2)?, prefix(call, 0)?);
    let length = match new_bits.saturating_add(prefix.length.into()) {
        ..0 => return Ok(call.opaque()),
        length if length <= prefix.first.bits.into() => length as u32,
        _ => {
            return Err(Failure::call(format!(
                "the prefix has no room for {} more bits",
                call.shown(1)
            )));
        }
    };
    let fits = !(0..64).contains(&new_bits) || low_bits(&number) >> new_bits == 0;
    match with_bits(prefix.first, number << (prefix.first.bits - length)) {
        Some(first) if fits => Ok(Prefix { first, length }.to_string().into()),
        _ => Err(Failure::call(format!(
            "the subnet number {} does not fit in {} bits",
            call.shown(2),
            call.shown(1)
        ))),
    }
}

fn cidrnetmask(call: &Call) -> Outcome {
    let prefix = prefix(call, 0).map_err(Failure::of_call)?;
    match prefix.first.bits {
        32 => Ok(Ipv4Addr::from(!prefix.host_mask() as u32)
            .to_string()
            .into()),
        _ if prefix.first.to_ipv4().is_none() && call.has(behaviour::CIDRNETMASK_REJECTS_IPV6) => {
            Err(Failure::call("an IPv6 prefix has no netmask"))
        }
        bits => Ok(Address {
            value: !prefix.host_mask(),
            bits,
        }
        .to_string()
        .into()),
    }
}

fn cidrsubnets(call: &Call) -> Outcome {
    let count = call.arguments.len() - 1;
    if call.arguments.iter().any(Value::is_opaque) {
        return Ok(Value::list(
            Type::String,
            call.opaque_members(&Type::String, count),
        ));
    }
    let whole = prefix(call, 0)?;
    // The engine takes a subnet at the address zero for one that has run past the last address.
    let mut free = Some(whole.first.value).filter(|&first| first != 0);
    let mut subnets = Vec::new();
    for index in 1..=count {
        let length = match call.integer(index)? {
            new_bits @ 1..=32 if whole.length + new_bits as u32 <= whole.first.bits => {
                whole.length + new_bits as u32
            }
            _ => {
                return Err(Failure::argument(
                    index,
                    "it must be from 1 to 32, and fit in an address after the prefix",
                ));
            }
        };
        let mut subnet = Prefix { length, ..whole };
        let aligned = free.and_then(|free| free.checked_next_multiple_of(subnet.host_mask() + 1));
        subnet.first.value = (aligned.filter(|&first| first <= whole.last())).ok_or_else(|| {
            Failure::argument(
                index,
                "the prefix has no room left for a subnet of this size",
            )
        })?;
        free = subnet.last().checked_add(1);
        subnets.push(subnet.to_string().into());
    }
    Ok(Value::list(Type::String, subnets))
}

fn cidrcontains(call: &Call) -> Outcome {
    let outer = prefix(call, 0)?;
    let inner = match Address::parse(call.text(1)) {
        Some(first) => Prefix {
            first,
            length: first.bits,
        },
        None => prefix(call, 1)?,
    };
    let is_ipv4 = outer.first.to_ipv4().is_some();
    if inner.first.to_ipv4().is_some() != is_ipv4 {
        return Err(Failure::call("one argument is IPv4 and the other IPv6"));
    }
    let bits = if is_ipv4 { u32::MAX.into() } else { u128::MAX };
    Ok((outer.first.value & bits <= inner.first.value & bits
        && inner.last() & bits <= outer.last() & bits)
        .into())
}
