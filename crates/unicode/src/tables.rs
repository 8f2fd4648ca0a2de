//! Answers from tables that are compiled in.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};
use unicode_script::UnicodeScript;

use crate::Property;

pub fn composed(text: &str) -> Cow<'_, str> {
    match is_nfc(text) {
        true => Cow::Borrowed(text),
        false => Cow::Owned(text.nfc().collect()),
    }
}

pub fn is_visible(c: char) -> bool {
    use GeneralCategoryGroup::{Other, Separator};
    !matches!(c.general_category_group(), Other | Separator)
}

/// The characters of `text` that have the property.
pub fn members(property: &Property, text: &str) -> Option<String> {
    let has = |c: &char| match property {
        Property::Script(script) => c.script() == *script,
        Property::Categories(categories) => categories.contains(&category_name(*c)),
    };
    Some(text.chars().filter(has).collect())
}

#[rustfmt::skip]
fn category_name(c: char) -> &'static str {
    use GeneralCategory::*;
    match c.general_category() {
        UppercaseLetter => "Lu", LowercaseLetter => "Ll", TitlecaseLetter => "Lt",
        ModifierLetter => "Lm", OtherLetter => "Lo",
        NonspacingMark => "Mn", SpacingMark => "Mc", EnclosingMark => "Me",
        DecimalNumber => "Nd", LetterNumber => "Nl", OtherNumber => "No",
        ConnectorPunctuation => "Pc", DashPunctuation => "Pd", OpenPunctuation => "Ps",
        ClosePunctuation => "Pe", InitialPunctuation => "Pi", FinalPunctuation => "Pf",
        OtherPunctuation => "Po",
        MathSymbol => "Sm", CurrencySymbol => "Sc", ModifierSymbol => "Sk", OtherSymbol => "So",
        SpaceSeparator => "Zs", LineSeparator => "Zl", ParagraphSeparator => "Zp",
        Control => "Cc", Format => "Cf", Surrogate => "Cs", PrivateUse => "Co",
        Unassigned => "",
    }
}
