//! The ub dialect, whose ops stand for undefined behaviour.

use crate::Meaning;
use crate::table::{Port, Property, PropertyKind, Rule, op};

rows! {
    POISON = op("ub.poison", Meaning::Poison)
        .form("attr-dict {? < $value > } : type($result)")
        .gives(&[Port::one("result", Rule::Any)])
        .with(&[Property::defaulted("value", PropertyKind::Any, "#ub.poison")]);
    UNREACHABLE = op("ub.unreachable", Meaning::Unreachable).form("attr-dict");
}
