//! The numbers that a program mentions, from which the arguments of trial runs are made up. A rare path is
//! most often guarded by a test against one of these numbers.

use indexmap::IndexSet;
use phiground_ir::{Body, Context, Meaning, Run, Type, Value};

const MAX_CONSTANTS: usize = 256;

/// The constants of the functions. Those in comparisons and switches come first, and floats are rounded to
/// integers.
pub fn constants_of<'a>(functions: impl Iterator<Item = (&'a Context, &'a Body)>) -> Vec<i64> {
    let mut tested = IndexSet::new();
    let mut others = IndexSet::new();
    for (context, body) in functions {
        for op in body.nested_ops(Body::ROOT).map(|op| body.view(context, op)) {
            let operands = op.operands().iter().filter_map(|&operand| number(context, body, operand));
            match op.meaning() {
                Meaning::CompareInts | Meaning::CompareFloats => tested.extend(operands),
                Meaning::Switch | Meaning::IndexSwitch => {
                    tested.extend(op.case_values().map(|case| case as i64))
                }
                Meaning::Int(_) | Meaning::Store | Meaning::For => others.extend(operands),
                _ => {}
            }
        }
    }
    tested.extend(others);
    tested.into_iter().take(MAX_CONSTANTS).collect()
}

/// The value as an integer, if it is a constant number.
fn number(context: &Context, body: &Body, value: Value) -> Option<i64> {
    let ty = body.type_of(value);
    if ty != Type::F32 && ty != Type::F64 {
        return body.constant_int(context, value).map(|number| number as i64);
    }
    if body.meaning(body.defining_op(value)?) != Meaning::Constant {
        return None;
    }
    let [Run::Bytes(bytes)] = &body.constant_contents(context, value)?[..] else { return None };
    let float = match ty {
        Type::F32 => f32::from_le_bytes(bytes[..].try_into().ok()?).into(),
        _ => f64::from_le_bytes(bytes[..].try_into().ok()?),
    };
    Some(float.round() as i64)
}
