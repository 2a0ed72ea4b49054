//! The two ops that legalisation leaves between a vector or a wide integer and the scalars that stand for it.
//!
//! No text can name these ops, so they are not among the rows of [`super::all`].

use crate::table::{Port, Rule, op};
use crate::{Meaning, OpDef};

pub static SPLIT: OpDef = op("legal.split", Meaning::Split)
    .takes(&[Port::one("whole", Rule::Any)])
    .gives(&[Port::many("parts", Rule::Any)]);

pub static JOIN: OpDef = op("legal.join", Meaning::Join)
    .takes(&[Port::many("parts", Rule::Any)])
    .gives(&[Port::one("whole", Rule::Any)]);
