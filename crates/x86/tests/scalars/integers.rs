//! Integer operations at many widths, each against Rust's own arithmetic.

use fastrand::Rng;

use crate::harness::{Suite, awkward, cut, give, signed, unsigned};

const WIDTHS: &[u32] = &[1, 2, 5, 8, 13, 16, 24, 31, 32, 33, 48, 63, 64, 65, 100, 128];

/// The operands of an op, read both as signed and as unsigned.
struct Operands {
    width: u32,
    unsigned: [u128; 3],
    signed: [i128; 3],
}

/// Ops that define `%r` from `%a`, `%b` and `%c`, all of type `T`, and what `%r` is unless it is undefined.
type Row = (&'static str, fn(&Operands) -> Option<u128>);

#[rustfmt::skip]
const ARITHMETIC: &[Row] = &[
    ("%r = arith.addi %a, %b : T", |args| Some(args.unsigned[0].wrapping_add(args.unsigned[1]))),
    ("%r = arith.subi %a, %b : T", |args| Some(args.unsigned[0].wrapping_sub(args.unsigned[1]))),
    ("%r = arith.muli %a, %b : T", |args| Some(args.unsigned[0].wrapping_mul(args.unsigned[1]))),
    ("%r = arith.andi %a, %b : T", |args| Some(args.unsigned[0] & args.unsigned[1])),
    ("%r = arith.ori %a, %b : T", |args| Some(args.unsigned[0] | args.unsigned[1])),
    ("%m = arith.andi %a, %b : T\n%o = arith.constant 0 : T\n%f = arith.cmpi eq, %m, %o : T\n%r = arith.select %f, %c, %m : T",
        |args| Some(args.unsigned[0] & args.unsigned[1]).filter(|&masked| masked != 0).or(Some(args.unsigned[2]))),
    ("%r = arith.xori %a, %b : T", |args| Some(args.unsigned[0] ^ args.unsigned[1])),
    ("%r = arith.shli %a, %b : T", |args| Some(args.unsigned[0] << args.count(1)?)),
    ("%r = arith.shli %a, %a : T", |args| Some(args.unsigned[0] << args.count(0)?)),
    ("%r = arith.shrui %a, %b : T", |args| Some(args.unsigned[0] >> args.count(1)?)),
    ("%r = arith.shrsi %a, %b : T", |args| Some((args.signed[0] >> args.count(1)?) as u128)),
    ("%r = arith.minsi %a, %b : T", |args| Some(args.signed[0].min(args.signed[1]) as u128)),
    ("%r = arith.maxsi %a, %b : T", |args| Some(args.signed[0].max(args.signed[1]) as u128)),
    ("%r = arith.minui %a, %b : T", |args| Some(args.unsigned[0].min(args.unsigned[1]))),
    ("%r = arith.maxui %a, %b : T", |args| Some(args.unsigned[0].max(args.unsigned[1]))),
    ("%l, %r = arith.mului_extended %a, %b : T", |args| Some(args.high_product(false))),
    ("%l, %r = arith.mulsi_extended %a, %b : T", |args| Some(args.high_product(true))),
    ("%r, %h = arith.mulsi_extended %a, %b : T", |args| Some(args.unsigned[0].wrapping_mul(args.unsigned[1]))),
    ("%s, %f = arith.addui_extended %a, %b : T, i1\n%r = arith.select %f, %c, %s : T",
        |args| Some(args.fitting_unsigned(u128::checked_add).unwrap_or(args.unsigned[2]))),
    ("%m = memref.alloca() : memref<2xT>\n%i = index.constant 0\n%j = index.constant 1\n\
        memref.store %b, %m[%j] : memref<2xT>\nmemref.store %a, %m[%i] : memref<2xT>\n\
        %p = memref.load %m[%j] : memref<2xT>\n%s = arith.subi %p, %c : T\nmemref.store %s, %m[%j] : memref<2xT>\n\
        %q = memref.load %m[%i] : memref<2xT>\n%t = memref.load %m[%j] : memref<2xT>\n%r = arith.xori %q, %t : T",
        |args| Some(args.unsigned[0] ^ args.unsigned[1].wrapping_sub(args.unsigned[2]))),
];

#[rustfmt::skip]
const DIVISIONS: &[Row] = &[
    ("%r = arith.divui %a, %b : T", |args| args.unsigned[0].checked_div(args.unsigned[1])),
    ("%r = arith.remui %a, %b : T", |args| args.unsigned[0].checked_rem(args.unsigned[1])),
    ("%r = arith.divsi %a, %b : T", |args| args.fitting_signed(i128::checked_div)),
    ("%r = arith.remsi %a, %b : T", |args| args.fitting_signed(i128::checked_div).map(|_| (args.signed[0] % args.signed[1]) as u128)),
];

#[rustfmt::skip]
const ROUNDED_DIVISIONS: &[Row] = &[
    ("%r = arith.ceildivui %a, %b : T", |args| (args.unsigned[1] != 0).then(|| args.unsigned[0].div_ceil(args.unsigned[1]))),
    ("%r = arith.ceildivsi %a, %b : T", |args| args.fitting_signed(|a, b| Some(a.checked_div(b)? + i128::from((a % b).signum() == b.signum())))),
    ("%r = arith.floordivsi %a, %b : T", |args| args.fitting_signed(|a, b| Some(a.checked_div(b)? - i128::from((a % b).signum() == -b.signum())))),
];

#[rustfmt::skip]
const INTRINSICS: &[Row] = &[
    ("%r = math.absi %a : T", |args| Some(args.signed[0].unsigned_abs())),
    ("%r = math.ctpop %a : T", |args| Some(args.unsigned[0].count_ones().into())),
    ("%r = math.ctlz %a : T", |args| Some((args.unsigned[0].leading_zeros() + args.width - 128).into())),
    ("%r = math.cttz %a : T", |args| Some(args.unsigned[0].trailing_zeros().min(args.width).into())),
    ("%r = llvm.intr.bitreverse(%a) : (T) -> T", |args| Some(args.unsigned[0].reverse_bits() >> (128 - args.width))),
    ("%r = llvm.intr.fshl(%a, %b, %c) : (T, T, T) -> T", |args| Some(args.funnel(0, 1, args.rotation(2)))),
    ("%r = llvm.intr.fshl(%a, %a, %b) : (T, T, T) -> T", |args| Some(args.funnel(0, 0, args.rotation(1)))),
    ("%r = llvm.intr.fshr(%a, %b, %c) : (T, T, T) -> T", |args| Some(args.funnel(0, 1, args.width - args.rotation(2)))),
    ("%r = llvm.intr.fshr(%a, %a, %b) : (T, T, T) -> T", |args| Some(args.funnel(0, 0, args.width - args.rotation(1)))),
    ("%r = llvm.intr.uadd.sat(%a, %b) : (T, T) -> T", |args| args.fitting_unsigned(u128::checked_add).or(Some(u128::MAX))),
    ("%r = llvm.intr.usub.sat(%a, %b) : (T, T) -> T", |args| Some(args.unsigned[0].saturating_sub(args.unsigned[1]))),
    ("%r = llvm.intr.sadd.sat(%a, %b) : (T, T) -> T", |args| Some(args.clamped(i128::saturating_add))),
    ("%r = llvm.intr.ssub.sat(%a, %b) : (T, T) -> T", |args| Some(args.clamped(i128::saturating_sub))),
    ("%t = llvm.intr.scmp(%a, %b) : (T, T) -> i8\n%z8 = arith.constant -1 : i8\n%f = arith.cmpi eq, %t, %z8 : i8\n%r = arith.select %f, %a, %c : T",
        |args| Some(args.unsigned[if args.signed[0] < args.signed[1] { 0 } else { 2 }])),
];

/// The name of an intrinsic with overflow, and its result unless it overflows.
#[rustfmt::skip]
const CHECKED: &[Row] = &[
    ("uadd", |args| args.fitting_unsigned(u128::checked_add)), ("sadd", |args| args.fitting_signed(i128::checked_add)),
    ("usub", |args| args.fitting_unsigned(u128::checked_sub)), ("ssub", |args| args.fitting_signed(i128::checked_sub)),
    ("umul", |args| args.fitting_unsigned(u128::checked_mul)), ("smul", |args| args.fitting_signed(i128::checked_mul)),
];

type Predicate = (&'static str, fn(&Operands) -> bool);

#[rustfmt::skip]
const PREDICATES: &[Predicate] = &[
    ("eq", |args| args.signed[0] == args.signed[1]), ("ne", |args| args.signed[0] != args.signed[1]),
    ("slt", |args| args.signed[0] < args.signed[1]), ("sle", |args| args.signed[0] <= args.signed[1]),
    ("sgt", |args| args.signed[0] > args.signed[1]), ("sge", |args| args.signed[0] >= args.signed[1]),
    ("ult", |args| args.unsigned[0] < args.unsigned[1]), ("ule", |args| args.unsigned[0] <= args.unsigned[1]),
    ("ugt", |args| args.unsigned[0] > args.unsigned[1]), ("uge", |args| args.unsigned[0] >= args.unsigned[1]),
];

#[test]
fn arithmetic() {
    check_rows(&[ARITHMETIC, DIVISIONS, ROUNDED_DIVISIONS].concat(), WIDTHS, 5);
}

#[test]
fn division_by_many_constants() {
    check_rows(DIVISIONS, &[16, 32, 64], 100);
}

#[test]
fn intrinsics() {
    check_rows(INTRINSICS, WIDTHS, 2);
    let swap: Row = ("%r = llvm.intr.bswap(%a) : (T) -> T", |args| {
        Some(args.unsigned[0].swap_bytes() >> (128 - args.width))
    });
    check_rows(&[swap], &[16, 32, 48, 64, 96, 128], 1);
    let power: Row = ("%r = math.ipowi %a, %b : T", |args| match args.signed {
        [0, ..0, _] => None,
        [base @ (1 | -1), exponent, _] => Some(base.pow(exponent as u32 & 1) as u128),
        [_, ..0, _] => Some(0),
        [base, exponent, _] => Some(base.wrapping_pow(exponent.try_into().ok()?) as u128),
    });
    check_rows(&[power], &[5, 32, 64], 3);
}

#[test]
fn overflow() {
    let mut cases = Cases::new(3);
    for (&width, (name, exact)) in pairs(WIDTHS, CHECKED) {
        let ops = format!(
            "%p = \"llvm.intr.{name}.with.overflow\"(%a, %b) : (T, T) -> !llvm.struct<(T, i1)>
             %s = llvm.extractvalue %p[0] : !llvm.struct<(T, i1)>
             %f = llvm.extractvalue %p[1] : !llvm.struct<(T, i1)>
             %r = arith.select %f, %c, %s : T"
        );
        cases.add(&ops, width, width, |args| exact(args).or(Some(args.unsigned[2])));
    }
    cases.suite.check();
}

#[test]
fn comparisons() {
    let mut cases = Cases::new(2);
    for (&width, (name, holds)) in pairs(WIDTHS, PREDICATES) {
        cases.add(&format!("%r = arith.cmpi {name}, %a, %b : T"), width, 1, |args| Some(holds(args).into()));
        let branch = format!(
            "%f = arith.cmpi {name}, %a, %b : T\n%r = scf.if %f -> T {{ scf.yield %c : T }} else {{ scf.yield %a : T }}"
        );
        cases.add(&branch, width, width, |args| Some(args.unsigned[if holds(args) { 2 } else { 0 }]));
    }
    cases.suite.check();
}

/// Chains of casts and masks, where one step may rely on what another has extended.
#[test]
fn extensions() {
    let mut cases = Cases::new(0);
    for _ in 0..1500 {
        let mut width = cases.random.choice(WIDTHS).copied().unwrap();
        let first = width;
        let mut ops = "%v0 = llvm.freeze %a : T\n".to_owned();
        let mut steps = Vec::<Box<dyn Fn(u128) -> u128>>::new();
        for step in 1..=5 {
            let from = width;
            let to = cases.random.choice(WIDTHS).copied().unwrap();
            let previous = step - 1;
            let mask = unsigned(awkward(&mut cases.random, from), from);
            let count = cases.random.u32(..from);
            let with = |op, constant: u128| {
                format!(
                    "%k{step} = arith.constant {constant} : i{from}\n%v{step} = arith.{op} %v{previous}, %k{step} : i{from}\n"
                )
            };
            let cast = |op| format!("%v{step} = arith.{op} %v{previous} : i{from} to i{to}\n");
            let (text, next, effect): (_, _, Box<dyn Fn(u128) -> u128>) = match cases.random.u8(..7) {
                0..2 if to > from => (cast("extsi"), to, Box::new(move |value| signed(value, from) as u128)),
                2..4 if to > from => (cast("extui"), to, Box::new(move |value| unsigned(value, from))),
                0..4 if to < from => (cast("trunci"), to, Box::new(|value| value)),
                4 => (with("andi", mask), from, Box::new(move |value| value & mask)),
                5 => {
                    (with("shrui", count.into()), from, Box::new(move |value| unsigned(value, from) >> count))
                }
                _ => (with("addi", mask), from, Box::new(move |value| value.wrapping_add(mask))),
            };
            (ops, width) = (ops + &text, next);
            steps.push(effect);
        }
        ops += &format!("%r = llvm.freeze %v5 : i{width}");
        cases.add(&ops, first, width, |args| {
            Some(steps.iter().fold(args.unsigned[0], |value, step| step(value)))
        });
    }
    cases.suite.check();
}

/// Dense and sparse cases, on both sides of zero and of the sign bit.
#[test]
fn switches() {
    let mut cases = Cases::new(0);
    for (&width, &spread) in pairs(WIDTHS, &[1, 1, 3, 3, 1000]) {
        let start = awkward(&mut cases.random, width).wrapping_sub(5);
        let mut values =
            Vec::from_iter((0..12).map(|position| unsigned(start.wrapping_add(position * spread), width)));
        values.extend((0..cases.random.u8(..4)).map(|_| unsigned(awkward(&mut cases.random, width), width)));
        values.sort_unstable();
        values.dedup();
        let constants = (0..values.len()).map(|case| format!("%k{case} = arith.constant {case} : i8\n"));
        let arms = values
            .iter()
            .enumerate()
            .map(|(case, &value)| format!(", {}: ^end(%k{case} : i8)", signed(value, width)));
        let body = format!(
            "{}{}%none = arith.constant 99 : i8\ncf.switch %a : i{width}, [default: ^end(%none : i8){}]\n^end(%r: i8):{}",
            cut("%a", "%x", width),
            String::from_iter(constants),
            String::from_iter(arms),
            give("%r", 8),
        );
        let inputs = Vec::from_iter(
            values.iter().flat_map(|value| [0, 1, u128::MAX].map(|step| [value.wrapping_add(step), 0, 0])),
        );
        let case_of =
            |[x, ..]: [u128; 3]| values.iter().position(|&value| value == unsigned(x, width)).unwrap_or(99);
        cases.suite.add(body, &inputs, |input| Some(case_of(input) as u128));
    }
    cases.suite.check();
}

fn check_rows(rows: &[Row], widths: &[u32], constants: usize) {
    let mut cases = Cases::new(constants);
    pairs(widths, rows).for_each(|(&width, (ops, result))| cases.add(ops, width, width, result));
    cases.suite.check();
}

fn pairs<'a, A, B>(firsts: &'a [A], seconds: &'a [B]) -> impl Iterator<Item = (&'a A, &'a B)> {
    firsts.iter().flat_map(move |first| seconds.iter().map(move |second| (first, second)))
}

struct Cases {
    suite: Suite,
    random: Rng,
    /// How many functions have a constant for `%b`. Then one also has it for `%a`, and one for all.
    constants: usize,
}

impl Cases {
    fn new(constants: usize) -> Self {
        Self { suite: Suite::default(), random: Rng::with_seed(1), constants }
    }

    fn add(&mut self, ops: &str, width: u32, result_width: u32, result: impl Fn(&Operands) -> Option<u128>) {
        let others = if self.constants > 0 { vec![[true, false, false], [true; 3]] } else { Vec::new() };
        let variants =
            [[false; 3]].into_iter().chain(vec![[false, true, false]; self.constants]).chain(others);
        for are_constant in Vec::from_iter(variants) {
            let fixed = are_constant.map(|is_constant| is_constant.then(|| awkward(&mut self.random, width)));
            let define = |((name, source), fixed): ((&str, &str), Option<u128>)| match fixed {
                Some(value) => format!("{name} = arith.constant {} : i{width}\n", unsigned(value, width)),
                None => cut(name, source, width),
            };
            let operands = String::from_iter(
                [("%a", "%x"), ("%b", "%y"), ("%c", "%z")].into_iter().zip(fixed).map(define),
            );
            let body = operands + &ops.replace('T', &format!("i{width}")) + &give("%r", result_width);
            let inputs =
                Vec::from_iter((0..60).map(|_| {
                    fixed.map(|constant| constant.unwrap_or_else(|| awkward(&mut self.random, width)))
                }));
            self.suite.add(body, &inputs, |input| {
                let operands = Operands {
                    width,
                    unsigned: input.map(|bits| unsigned(bits, width)),
                    signed: input.map(|bits| signed(bits, width)),
                };
                result(&operands).map(|result| unsigned(result, result_width))
            });
        }
    }
}

impl Operands {
    fn count(&self, operand: usize) -> Option<u128> {
        Some(self.unsigned[operand]).filter(|&count| count < self.width.into())
    }

    fn rotation(&self, operand: usize) -> u32 {
        (self.unsigned[operand] % u128::from(self.width)) as u32
    }

    /// The high half of two operands side by side, after a shift to the left.
    fn funnel(&self, high: usize, low: usize, count: u32) -> u128 {
        self.unsigned[high].unbounded_shl(count) | self.unsigned[low].unbounded_shr(self.width - count)
    }

    fn fitting_unsigned(&self, op: fn(u128, u128) -> Option<u128>) -> Option<u128> {
        op(self.unsigned[0], self.unsigned[1]).filter(|&exact| exact == unsigned(exact, self.width))
    }

    fn fitting_signed(&self, op: fn(i128, i128) -> Option<i128>) -> Option<u128> {
        op(self.signed[0], self.signed[1])
            .filter(|&exact| exact == signed(exact as u128, self.width))
            .map(|value| value as u128)
    }

    fn clamped(&self, op: fn(i128, i128) -> i128) -> u128 {
        let max = i128::MAX >> (128 - self.width);
        op(self.signed[0], self.signed[1]).clamp(!max, max) as u128
    }

    /// The high half of the exact product, computed by shifts and additions in 256 bits.
    fn high_product(&self, is_signed: bool) -> u128 {
        let [left, right] =
            [0, 1].map(|side| if is_signed { self.signed[side] as u128 } else { self.unsigned[side] });
        let bit = |value: u128, position: u32| {
            if position < 128 { value >> position & 1 } else { u128::from(is_signed) & value >> 127 }
        };
        let mut carry = 0;
        let mut high = 0;
        for position in 0..2 * self.width {
            let column = carry
                + (0..=position).map(|from| bit(left, from) & bit(right, position - from)).sum::<u128>();
            high |= position.checked_sub(self.width).map_or(0, |place| (column & 1) << place);
            carry = column >> 1;
        }
        high
    }
}
