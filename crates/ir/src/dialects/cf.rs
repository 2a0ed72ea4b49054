//! Branches. An edge holds its own arguments, so the sizes of operand segments exist only in the text.

use crate::table::{Count, Port, Property, PropertyKind, Rule, op};
use crate::verify;
use crate::{Meaning, Type};

rows! {
    ASSERT = op("cf.assert", Meaning::Assert)
        .form("$condition , $msg attr-dict")
        .takes(&[Port::one("condition", Rule::I1)])
        .with(&[Property::required("msg", PropertyKind::String)]);
    BR = op("cf.br", Meaning::Branch).form("edge attr-dict").edges(Count::Exactly(1));
    COND_BR = op("cf.cond_br", Meaning::CondBranch)
        .form("$condition {? weights ( $branch_weights ) } , edge , edge attr-dict")
        .takes(&[Port::one("condition", Rule::I1)])
        .with(&[Property::optional("branch_weights", PropertyKind::Numbers(Type::I32))])
        .edges(Count::Exactly(2))
        .verify(verify::func::branch_weights);
    SWITCH = op("cf.switch", Meaning::Switch)
        .takes(&[Port::one("selector", Rule::INT)])
        .with(&[Property::optional("case_values", PropertyKind::Any)])
        .edges(Count::AtLeast(1))
        .verify(verify::func::switch);
}
