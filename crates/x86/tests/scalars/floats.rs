//! Operations on `f32` and `f64`, each against Rust's own arithmetic.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::num::FpCategory;

use fastrand::Rng;

use crate::harness::{Suite, awkward, cut, give, signed, unsigned};

#[rustfmt::skip]
const SAMPLES: &[f64] = &[
    0.0, -0.0, 0.5, 1.0, -1.0, 2.5, -3.5, 1e-40, -1e-310, 255.9, 3e9, -2e9, 9.3e18, 1.8e19, 1e30, -1e30,
    f64::INFINITY, f64::NEG_INFINITY, f64::NAN,
];
const INT_WIDTHS: &[u32] = &[1, 8, 13, 31, 32, 33, 63, 64, 65, 128];

/// The same tests for `f32` and `f64`.
macro_rules! float_tests {
    ($module:ident: $float:ident $bits:ident $other:ident) => {
        mod $module {
            use super::*;

            const WIDTH: u32 = $bits::BITS;

            fn read(bits: u128) -> $float {
                $float::from_bits(bits as $bits)
            }

            /// All NaNs count as one.
            fn bits(value: $float) -> u128 {
                if value.is_nan() { 1 } else { value.to_bits().into() }
            }

            fn inputs() -> Vec<[u128; 3]> {
                let samples = || SAMPLES.iter().map(|&sample| u128::from((sample as $float).to_bits()));
                samples().flat_map(|first| samples().map(move |second| [first, second, 0])).collect()
            }

            /// `ops` has the floats `%a` and `%b` of type `F`.
            fn body(ops: &str) -> String {
                let floats = "%a = arith.bitcast %p : T to F\n%b = arith.bitcast %q : T to F\n";
                let text = cut("%p", "%x", WIDTH) + &cut("%q", "%y", WIDTH) + floats + ops;
                text.replace('F', stringify!($float)).replace('T', &format!("i{WIDTH}"))
            }

            /// `ops` defines the float `%r`.
            fn float_body(ops: &str) -> String {
                let result = "\n%nan = math.isnan %r : F\n%bits = arith.bitcast %r : F to T\n%one = arith.constant 1 : T\n\
                              %s = arith.select %nan, %one, %bits : T";
                body(&[ops, result, &give("%s", WIDTH)].concat())
            }

            #[test]
            fn arithmetic() {
                fn ordered(a: $float, b: $float, pick_a: std::cmp::Ordering) -> $float {
                    if a.is_nan() || b.is_nan() { a + b } else if a.total_cmp(&b) == pick_a { a } else { b }
                }
                let other = stringify!($other);
                let (there, back) = if WIDTH == 32 { ("extf", "truncf") } else { ("truncf", "extf") };
                let round_trip = format!("%t = arith.{there} %a : F to {other}\n%r = arith.{back} %t : {other} to F");
                let rows: &[(&str, fn($float, $float) -> $float)] = &[
                    ("%r = arith.addf %a, %b : F", |a, b| a + b),
                    ("%r = arith.subf %a, %b : F", |a, b| a - b),
                    ("%r = arith.mulf %a, %b : F", |a, b| a * b),
                    ("%r = arith.divf %a, %b : F", |a, b| a / b),
                    ("%r = arith.remf %a, %b : F", |a, b| a % b),
                    ("%r = arith.negf %a : F", |a, _| -a),
                    ("%r = arith.minimumf %a, %b : F", |a, b| ordered(a, b, Less)),
                    ("%r = arith.maximumf %a, %b : F", |a, b| ordered(a, b, Greater)),
                    ("%t = arith.minnumf %a, %b : F\n%r = math.absf %t : F", |a, b| a.min(b).abs()),
                    ("%t = arith.maxnumf %a, %b : F\n%r = math.absf %t : F", |a, b| a.max(b).abs()),
                    ("%r = math.copysign %a, %b : F", $float::copysign),
                    ("%r = math.sqrt %a : F", |a, _| a.sqrt()),
                    ("%r = math.rsqrt %a : F", |a, _| 1.0 / a.sqrt()),
                    ("%r = math.floor %a : F", |a, _| a.floor()),
                    ("%r = math.round %a : F", |a, _| a.round()),
                    ("%r = math.roundeven %a : F", |a, _| a.round_ties_even()),
                    ("%r = math.fma %a, %b, %a : F", |a, b| a.mul_add(b, a)),
                    ("%s1, %r = math.sincos %a : F", |a, _| a.cos()),
                    ("%k = arith.constant -3 : i64\n%r = math.fpowi %a, %k : F, i64", |a, _| 1.0 / (a * (a * a))),
                    ("%k = arith.constant -8.0 : F\n%r = arith.divf %a, %k : F", |a, _| a / -8.0),
                    ("%k = arith.constant 3.0 : F\n%r = arith.divf %a, %k : F", |a, _| a / 3.0),
                    ("%k = arith.constant -0.75 : F\n%r = arith.subf %k, %a : F", |a, _| -0.75 - a),
                    (&round_trip, |a, _| a as $other as $float),
                ];
                let mut suite = Suite::default();
                for (ops, result) in rows {
                    suite.add(float_body(ops), &inputs(), |[a, b, _]| Some(bits(result(read(a), read(b)))));
                }
                suite.check();
            }

            #[test]
            fn comparisons() {
                let mut suite = Suite::default();
                for (name, outcomes) in [
                    ("false", ""), ("oeq", "="), ("ogt", ">"), ("oge", ">="), ("olt", "<"), ("ole", "<="),
                    ("one", "<>"), ("ord", "<=>"), ("ueq", "?="), ("ugt", "?>"), ("uge", "?>="), ("ult", "?<"),
                    ("ule", "?<="), ("une", "?<>"), ("uno", "?"), ("true", "?<=>"),
                ] {
                    let holds = |a, b| outcomes.contains(match read(a).partial_cmp(&read(b)) {
                        Some(Less) => '<',
                        Some(Equal) => '=',
                        Some(Greater) => '>',
                        None => '?',
                    });
                    let test = format!("%f = arith.cmpf {name}, %a, %b : F\n");
                    suite.add(body(&(test.clone() + &give("%f", 1))), &inputs(), |[a, b, _]| Some(holds(a, b).into()));
                    for choice in ["%r = arith.select %f, %a, %b : F", "%r = scf.if %f -> F { scf.yield %a : F } else { scf.yield %b : F }"] {
                        suite.add(float_body(&(test.clone() + choice)), &inputs(), |[a, b, _]| Some(bits(read(if holds(a, b) { a } else { b }))));
                    }
                }
                for class in 0..10 {
                    let test = format!("%f = \"llvm.intr.is.fpclass\"(%a) <{{bit = {} : i32}}> : (F) -> i1", 1 << class);
                    suite.add(body(&(test + &give("%f", 1))), &inputs(), |[a, ..]| Some((class_of(read(a).classify(), read(a).is_sign_negative()) == class).into()));
                }
                suite.check();
            }

            #[test]
            fn conversions() {
                let mut suite = Suite::default();
                let mut random = Rng::with_seed(1);
                for &width in INT_WIDTHS {
                    let ints = Vec::from_iter((0..300).map(|_| [0, 0, awkward(&mut random, width)]));
                    let from_int = |op| float_body(&(cut("%n", "%z", width) + &format!("%r = arith.{op} %n : i{width} to F")));
                    suite.add(from_int("sitofp"), &ints, |[.., n]| Some(bits(signed(n, width) as $float)));
                    suite.add(from_int("uitofp"), &ints, |[.., n]| Some(bits(unsigned(n, width) as $float)));
                    let to_int = |op| body(&(format!("%r = arith.{op} %a : F to i{width}") + &give("%r", width)));
                    let limit = f64::powi(2.0, width as i32);
                    let within = |a, range: std::ops::Range<f64>| Some(f64::from(read(a)).trunc()).filter(|value| range.contains(value));
                    suite.add(to_int("fptosi"), &inputs(), |[a, ..]| Some(unsigned(within(a, -limit / 2.0..limit / 2.0)? as i128 as u128, width)));
                    suite.add(to_int("fptoui"), &inputs(), |[a, ..]| Some(within(a, 0.0..limit)? as u128));
                }
                suite.check();
            }
        }
    };
}

float_tests!(single: f32 u32 f64);
float_tests!(double: f64 u64 f32);

/// The number that `is.fpclass` has for the class. All the NaNs here are quiet.
fn class_of(category: FpCategory, is_negative: bool) -> u32 {
    let distance_from_zero = match category {
        FpCategory::Nan => return 1,
        FpCategory::Zero => 0,
        FpCategory::Subnormal => 1,
        FpCategory::Normal => 2,
        FpCategory::Infinite => 3,
    };
    if is_negative { 5 - distance_from_zero } else { 6 + distance_from_zero }
}
