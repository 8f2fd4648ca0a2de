//! How a provider reads some arguments, where plans that vary one argument at a time do not show it.

use foreknown_value::Value;

use crate::Instance;

/// From this release on, a certificate's planned names include its own, in place of an unknown.
const PLANS_OWN_NAME: [u64; 3] = [4, 0, 0];
const OTHER_NAMES: &str = "subject_alternative_names";

impl Instance<'_> {
    /// The planned value, if the provider takes an argument for something other than what is written.
    pub(crate) fn plan_with_quirk(&self) -> Option<Value> {
        let (name, taken) = self.misread_argument()?;
        let config = with_entry(self.config, name, taken);
        let planned = Instance {
            config: &config,
            ..*self
        }
        .plan_as_written();
        Some(
            match name == OTHER_NAMES && self.release.is_within([0; 3], PLANS_OWN_NAME) {
                true => with_entry(&planned, name, self.plan_as_written().get(name)?.clone()),
                false => planned,
            },
        )
    }

    fn misread_argument(&self) -> Option<(&'static str, Value)> {
        let rewritten = |name, rewrite: fn(&str) -> Option<&str>| {
            let value = self.config.get(name)?;
            Some((
                name,
                Value::string(rewrite(value.as_str()?)?).with_marks(value.marks()),
            ))
        };
        match (&*self.release.provider, self.type_name) {
            // The plan then lists only the certificate's own domain, and apply finds the rest.
            ("aws", "aws_acm_certificate")
                if self.config.get("domain_name")?.as_key().is_some() =>
            {
                let names = self
                    .config
                    .get(OTHER_NAMES)
                    .filter(|names| names.has_certain_unknown() && !names.has_undetermined())?;
                Some((OTHER_NAMES, Value::null(names.ty().clone())))
            }
            ("aws", "aws_route53_record") => rewritten("name", |name| name.strip_suffix('.')),
            ("aws", "aws_security_group_rule") => rewritten("protocol", protocol_name),
            _ => None,
        }
    }
}

fn protocol_name(protocol: &str) -> Option<&str> {
    Some(match protocol {
        "1" => "icmp",
        "6" => "tcp",
        "17" => "udp",
        "58" => "icmpv6",
        _ if protocol.eq_ignore_ascii_case("all") => "-1",
        _ => return None,
    })
}

fn with_entry(object: &Value, name: &str, value: Value) -> Value {
    let mut entries = object.entries().unwrap_or_default().to_vec();
    if let Some(entry) = entries.iter_mut().find(|(key, _)| &**key == name) {
        entry.1 = value;
    }
    Value::object(entries).with_marks(object.marks())
}
