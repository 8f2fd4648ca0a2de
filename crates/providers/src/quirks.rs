//! How a provider reads some arguments, where plans that vary one argument at a time do not show it.

use foreknown_base::behaviour;
use foreknown_value::{Type, Value};

use crate::facts::Given;
use crate::formulas::given;
use crate::{Instance, Slot};

/// From this release on, a certificate's planned names include its own, in place of an unknown.
const PLANS_OWN_NAME: [u64; 3] = [4, 0, 0];
const OTHER_NAMES: &str = "subject_alternative_names";
const DOMAIN: &str = "domain_name";
const OPTIONS: &str = "domain_validation_options";
/// Stands for an unknown domain while the rest is worked out. No domain can be spelled so.
const STAND_IN: &str = "(unknown domain)";
/// Before this release the null provider used the old SDK. Its facts are all from later ones.
const NULL_LEAVES_OLD_SDK: [u64; 3] = [3, 2, 0];

impl Instance<'_> {
    /// The planned value, if it is not the one that the facts give.
    pub(crate) fn plan_with_quirk(&self) -> Option<Value> {
        match (&*self.release.provider, self.type_name) {
            ("aws", "aws_acm_certificate") if self.config.get(DOMAIN)?.has_certain_unknown() => {
                self.certificate_of_unknown_domain()
            }
            ("null", "null_resource") => self.with_old_triggers(),
            _ => self.with_misread_argument(),
        }
    }

    /// An attribute that an update works out again while planning. The facts have only those that
    /// it makes unknown.
    pub(crate) fn known_anew(&self, attribute: &Slot) -> Option<Value> {
        let start = match (&*self.release.provider, self.type_name) {
            ("time", "time_offset") => "base_rfc3339",
            ("time", "time_rotating") => "rfc3339",
            _ => return None,
        };
        let name = &*attribute.name;
        let is_derived = attribute.about.computed && name != start && name != "id";
        let what = format!("{}.{name} as it is updated", self.address);
        is_derived.then(|| Value::opaque(attribute.ty.clone(), &what))
    }

    /// random's `keepers` and null's `triggers` take null for empty, and a new null entry for none.
    pub(crate) fn only_gains_nulls(&self, prior: &Value, new: &Value) -> bool {
        let is_lenient = matches!(&*self.release.provider, "random" | "null");
        if !is_lenient
            || !matches!(new.ty(), Type::Map(_))
            || !prior.is_concrete()
            || !new.is_concrete()
        {
            return false;
        }
        let old = Value::object(prior.entries().unwrap_or_default().to_vec());
        let mut entries = new.entries().unwrap_or_default().to_vec();
        entries.retain(|(key, member)| !member.is_null() || old.get(key).is_some());
        old.equals(&Value::object(entries), self.engine).as_bool() == Some(true)
    }

    /// Known alternative names get their options, beside one whose domain is unknown.
    fn certificate_of_unknown_domain(&self) -> Option<Value> {
        let (domain, names) = (self.config.get(DOMAIN)?, self.config.get(OTHER_NAMES)?);
        if names.member_count()? == 0 || names.has_unknown() || names.marks().is_sample() {
            return None;
        }
        let config = with_entry(self.config, DOMAIN, Value::string(STAND_IN));
        let with_stand_in = Instance {
            config: &config,
            ..*self
        }
        .plan_as_written();
        let is_stand_in = |name: &Value| name.as_str() == Some(STAND_IN);
        // Where the certificate's own name is among the planned ones, the provider reads it as empty.
        let names = self.changed(with_stand_in.get(OTHER_NAMES)?, |name| {
            is_stand_in(name).then(|| Value::string(""))
        });
        let planned = self.plan_as_written();
        let options = self.changed(with_stand_in.get(OPTIONS)?, |option| {
            let lost = || self.lost_with(domain, &Type::String, OPTIONS);
            is_stand_in(option.get(DOMAIN)?).then(|| with_entry(option, DOMAIN, lost()))
        });
        let planned = match options {
            Some(options) => with_entry(&planned, OPTIONS, options),
            None => planned,
        };
        Some(with_entry(&planned, OTHER_NAMES, names?))
    }

    /// The collection with some members replaced, in the order that they then have.
    fn changed(&self, all: &Value, change: impl Fn(&Value) -> Option<Value>) -> Option<Value> {
        let members = all.items()?.iter();
        let members = members.map(|member| change(member).unwrap_or_else(|| member.clone()));
        Some(
            self.gather(members.collect(), all.ty())
                .with_marks(all.marks()),
        )
    }

    /// The old SDK gives up on a map that has an unknown value.
    fn with_old_triggers(&self) -> Option<Value> {
        let triggers = self.config.get("triggers")?;
        let is_lost = self.release.is_within([0; 3], NULL_LEAVES_OLD_SDK)
            && !self.engine.has(behaviour::FLAT_PROVIDER_PROTOCOL)
            && given(triggers) == Some(Given::PartlyUnknown);
        is_lost.then(|| {
            let lost = self.lost_with(triggers, triggers.ty(), "triggers");
            let lost = lost.with_marks(&triggers.marks_deep().without_sample());
            with_entry(&self.plan_as_written(), "triggers", lost)
        })
    }

    /// The provider takes an argument for something other than what is written.
    fn with_misread_argument(&self) -> Option<Value> {
        let (name, taken) = self.misread_argument()?;
        let config = with_entry(self.config, name, taken);
        let planned = Instance {
            config: &config,
            ..*self
        }
        .plan_as_written();
        Some(
            if name == OTHER_NAMES && self.release.is_within([0; 3], PLANS_OWN_NAME) {
                with_entry(&planned, name, self.plan_as_written().get(name)?.clone())
            } else {
                planned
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
            ("aws", "aws_acm_certificate") if self.config.get(DOMAIN)?.as_key().is_some() => {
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
