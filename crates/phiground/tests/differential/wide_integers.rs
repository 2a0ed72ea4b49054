//! Each op on integers of over 128 bits, against a library of big numbers.
//!
//! The interpreter cannot compute with such integers, but it can run what legalisation makes of them. So each
//! program is checked twice: legalised and interpreted, and assembled.

use std::fmt::Write;

use fastrand::Rng;
use num_bigint::BigInt;
use num_traits::{FromPrimitive, Signed, ToPrimitive};
use phiground_x86::Syntax;

use crate::check::{assemble, interpret, lower, read};
use crate::generate::Form;
use crate::native;

/// Widths with and without a partial word, and past the lengths at which loops and boxes begin.
const WIDTHS: [u32; 5] = [129, 192, 208, 256, 1040];
const TRIALS: usize = 2;

#[test]
fn wide_integers_compute_what_big_numbers_do() {
    for width in WIDTHS {
        let mut program = Program { width, rng: Rng::with_seed(width.into()), ..Program::default() };
        (0..TRIALS).for_each(|_| program.check_all_ops());
        let text = program.finish();
        let mut module = read(Form::Llvm, &text).unwrap();
        let listing = assemble(module.clone(), Syntax::Att).unwrap();
        assert_eq!(native::run(&listing).unwrap(), "0\n", "the number of the wrong check in:\n{text}");
        lower(&mut module).unwrap();
        assert_eq!(
            interpret(&module, u64::MAX).unwrap().printed,
            "0\n",
            "the number of the wrong check in:\n{text}"
        );
    }
}

/// A list of functions `@checkN`, each of which says whether its op gave the expected bytes.
#[derive(Default)]
struct Program {
    width: u32,
    rng: Rng,
    text: String,
    checks: usize,
}

impl Program {
    fn check_all_ops(&mut self) {
        let width = self.width;
        let modulus = BigInt::from(1) << width;
        let half = BigInt::from(1) << (width - 1);
        let unsigned = |number: &BigInt| -> BigInt { number & (&modulus - 1) };
        let a = self.operand();
        let b = self.operand();
        let amount = self.rng.u32(..width);
        let [ua, ub] = [&a, &b].map(unsigned);
        // This is neither 0 nor -1.
        let divisor: BigInt = (&b >> self.rng.u32(2..width - 2)) * 4 + 2;
        let ones = |number: &BigInt| number.magnitude().count_ones();
        let reversed =
            (0..width).filter(|&bit| ua.bit(bit.into())).map(|bit| BigInt::from(1) << (width - 1 - bit));
        let pair = (&ua << width) | &ub;

        let shift = BigInt::from(amount);
        #[rustfmt::skip]
        let instructions = [
            ("add", &b, &a + &b), ("sub", &b, &a - &b), ("mul", &b, &a * &b), ("xor", &b, &a ^ &b),
            ("sdiv", &divisor, &a / &divisor), ("srem", &divisor, &a % &divisor),
            ("udiv", &divisor, &ua / unsigned(&divisor)), ("urem", &divisor, &ua % unsigned(&divisor)),
            ("shl", &shift, &a << amount), ("ashr", &shift, &a >> amount), ("lshr", &shift, &ua >> amount),
        ];
        for (name, right, expected) in instructions {
            self.check(&format!("%r = {name} T %a, %b"), [&a, right], &expected);
        }
        self.check(&format!("%r = ashr T %a, {amount}"), [&a, &b], &(&a >> amount));
        self.check(&format!("%r = and T %a, {b}"), [&a, &b], &(&a & &b));

        #[rustfmt::skip]
        let intrinsics = [
            ("smax", ", T %b", (&a).max(&b).clone()), ("umin", ", T %b", (&ua).min(&ub).clone()),
            ("abs", ", i1 false", a.abs()), ("ctpop", "", ones(&ua).into()), ("bitreverse", "", reversed.sum()),
            ("ctlz", ", i1 false", (u64::from(width) - ua.bits()).into()),
            ("cttz", ", i1 false", ua.trailing_zeros().unwrap_or(width.into()).into()),
            ("sadd.sat", ", T %b", (&a + &b).clamp(-&half, &half - 1)),
            ("usub.sat", ", T %b", (&ua - &ub).max(BigInt::ZERO)),
            ("fshr", ", T %b, T %b", &pair >> (&ub % width).to_u32().unwrap()),
            ("fshl", ", T %b, T 70", &pair >> (width - 70)),
            ("scmp.T", ", T %b", (a.cmp(&b) as i8).into()),
        ];
        for (name, more, expected) in intrinsics {
            self.check(&format!("%r = call T @llvm.{name}.T(T %a{more})"), [&a, &b], &expected);
        }

        for (predicate, holds) in [("eq", a == b), ("slt", a < b), ("sge", a >= b), ("ule", ua <= ub)] {
            self.check(
                &format!("%c = icmp {predicate} T %a, %b; %r = zext i1 %c to T"),
                [&a, &b],
                &holds.into(),
            );
        }
        for (name, overflows) in
            [("smul", !(-&half..half.clone()).contains(&(&a * &b))), ("uadd", &ua + &ub >= modulus)]
        {
            let lines = format!(
                "%p = call {{T, i1}} @llvm.{name}.with.overflow.T(T %a, T %b); %c = extractvalue {{T, i1}} %p, 1; \
                 %r = zext i1 %c to T"
            );
            self.check(&lines, [&a, &b], &overflows.into());
        }
        self.check("%n = trunc T %a to i100; %r = zext i100 %n to T", [&a, &b], &(&ua % (1u128 << 100)));
        self.check(
            "%w = sext T %a to i2000; %s = ashr i2000 %w, 900; %r = trunc i2000 %s to T",
            [&a, &b],
            &(&a >> 900),
        );

        let finite = &a >> width.saturating_sub(1000);
        let rounded = BigInt::from_f64(finite.to_f64().unwrap()).unwrap();
        let halved = "%f = sitofp T %a to double; %h = fmul double %f, 0.5; %r = fptosi double %h to T";
        self.check(halved, [&finite, &b], &(rounded / 2));
        // Only the lowest bit says that this number is past the middle of two doubles.
        let past_middle = (BigInt::from((1u64 << 53) + 1) << 75) + 1;
        let rounded_up = BigInt::from((1u64 << 53) + 2) << 75;
        self.check("%f = uitofp T %a to double; %r = fptoui double %f to T", [&past_middle, &b], &rounded_up);

        let switch = "switch T %a, label %other [T -1, label %case T 0, label %case]; case:; br label %other; other:; \
                      %r = phi T [0, %entry], [1, %case]";
        self.check(switch, [&BigInt::from(-1), &b], &1.into());
        self.check(switch, [&(BigInt::from(-1) << 128), &b], &0.into());
    }

    /// A signed number whose words are often all zeros or all ones, so that carries run far.
    fn operand(&mut self) -> BigInt {
        let mut number = BigInt::from(self.rng.i64(..));
        for _ in 0..self.width / 64 {
            let word = [0, u64::MAX, self.rng.u64(..), self.rng.u64(..)][self.rng.usize(..4)];
            number = (number << 64) + word;
        }
        number >> (64 - self.width % 64)
    }

    /// In `lines`, `T` is the type, and `;` ends a line. The operands come from memory, so nothing is folded.
    fn check(&mut self, lines: &str, [a, b]: [&BigInt; 2], expected: &BigInt) {
        self.checks += 1;
        let number = self.checks;
        let size = self.width as usize / 64 * 8 + 8;
        let mut bytes = (expected & ((BigInt::from(1) << self.width) - 1u32)).to_bytes_le().1;
        bytes.resize(size, 0);
        let bytes = Vec::from_iter(bytes.iter().map(|byte| format!("i8 {byte}"))).join(", ");
        let bits = 8 * size;
        let function = format!(
            "@a{number} = global T {a}; @b{number} = global T {b}; @expected{number} = constant [{size} x i8] [{bytes}]
             define i32 @check{number}() {{; entry:; %memory = alloca i{bits}
             %a = load T, ptr @a{number}; %b = load T, ptr @b{number}; {lines}
             %bytes = zext T %r to i{bits}; store i{bits} %bytes, ptr %memory
             %order = call i32 @memcmp(ptr %memory, ptr @expected{number}, i64 {size}); ret i32 %order; }}; "
        );
        self.text += &function.replace('T', &format!("i{}", self.width)).replace("; ", "\n");
    }

    /// Adds `@entry`, which returns the number of the last check that fails, or else zero.
    fn finish(mut self) -> String {
        self.text += "declare i32 @memcmp(ptr, ptr, i64)\ndefine i64 @entry() {\n%wrong0 = add i64 0, 0\n";
        for number in 1..=self.checks {
            let previous = number - 1;
            writeln!(
                self.text,
                "%order{number} = call i32 @check{number}()
                 %fails{number} = icmp ne i32 %order{number}, 0
                 %wrong{number} = select i1 %fails{number}, i64 {number}, i64 %wrong{previous}"
            )
            .unwrap();
        }
        format!("{}ret i64 %wrong{}\n}}\n", self.text, self.checks)
    }
}
