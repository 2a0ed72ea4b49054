//! Generates arithmetic. This file uses LLVM's names for ops and types, and respells them for MLIR.

use super::{Form, Generator};

const CONSTANTS: &[i64] = &[0, 1, -1, 7, 255, 1 << 31, -(1 << 40), 0x1234_5678_9abc_def1, i64::MIN];
const WRAPPING: &[&str] = &["add", "sub", "mul", "xor", "and", "or"];
const PREDICATES: &[&str] = &["slt", "eq", "ne", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
const WIDTHS: &[u32] = &[64, 64, 32, 8, 16, 13, 48, 128];

impl Generator<'_> {
    pub(super) fn expression(&mut self, depth: usize) -> String {
        let start = self.tape.position();
        let value = match self.tape.below(if depth == 0 { 4 } else { 12 }) {
            0 => self.tape.pick(&self.scope.values),
            1 => {
                let number = self.tape.pick(CONSTANTS);
                self.constant(number)
            }
            2 | 3 => self.read(),
            kind => {
                let [left, right] = [(); 2].map(|()| self.expression(depth - 1));
                match kind {
                    9 => {
                        let condition = self.condition();
                        self.select(&condition, &left, &right, "i64")
                    }
                    10 => self.float_arithmetic(&left, &right),
                    11 if self.functions > 0 && self.depth < 2 => {
                        let function = self.tape.below(self.functions);
                        self.call(function, &left, &right)
                    }
                    _ => self.int_arithmetic(&left, right),
                }
            }
        };
        self.tape.end_part(start);
        value
    }

    /// Returns a condition. The last condition is often reused, so that conditionals can be merged.
    pub(super) fn condition(&mut self) -> String {
        if let Some(last) = self.scope.conditions.last()
            && self.tape.one_in(2)
        {
            return last.clone();
        }
        let left = self.expression(1);
        let right = self.expression(0);
        let predicate = self.tape.pick(PREDICATES);
        let condition = self.compare(predicate, &left, &right);
        self.scope.conditions.push(condition.clone());
        condition
    }

    fn int_arithmetic(&mut self, left: &str, mut right: String) -> String {
        let width = self.tape.pick(WIDTHS);
        let name = match self.tape.below(5) {
            3 => {
                right = self.with_constant("and", &right, (1 << width.ilog2()) - 1);
                self.tape.pick(&["shl", "ashr", "lshr"])
            }
            4 => {
                right = self.divisor(&right);
                self.tape.pick(&["udiv", "urem", "sdiv", "srem"])
            }
            _ => self.tape.pick(WRAPPING),
        };
        let ty = format!("i{width}");
        let [left, right] = [left, &right].map(|value| self.narrow(value, &ty));
        let result = self.binary(name, &left, &right, &ty);
        self.widen(&result, &ty)
    }

    /// Derives from `value` a number that is positive at every integer width.
    pub(super) fn divisor(&mut self, value: &str) -> String {
        let even = self.with_constant("and", value, 126);
        self.with_constant("or", &even, 1)
    }

    /// Generates float arithmetic on numbers that stay far from infinity, so that no NaN arises.
    fn float_arithmetic(&mut self, left: &str, right: &str) -> String {
        let ty = self.tape.pick(&["double", "float"]);
        let name = self.tape.pick(&["fadd", "fsub", "fmul"]);
        let [left, right] = [left, right].map(|value| self.narrow(value, ty));
        let result = self.binary(name, &left, &right, ty);
        self.widen(&result, ty)
    }

    /// Converts an `i64` to the scalar type `ty`.
    pub(super) fn narrow(&mut self, value: &str, ty: &str) -> String {
        match ty {
            "i64" => value.into(),
            "i128" => self.cast("sext", value, "i64", ty),
            "float" | "double" => self.cast("sitofp", value, "i64", ty),
            "ptr" => self.cast("inttoptr", value, "i64", ty),
            _ => self.cast("trunc", value, "i64", ty),
        }
    }

    pub(super) fn widen(&mut self, value: &str, ty: &str) -> String {
        match ty {
            "i64" => value.into(),
            "double" => self.cast("bitcast", value, ty, "i64"),
            "ptr" => self.cast("ptrtoint", value, ty, "i64"),
            "float" => {
                let bits = self.cast("bitcast", value, ty, "i32");
                self.widen(&bits, "i32")
            }
            "i128" => {
                let amount = self.tape.pick(&[0, 40, 64]);
                let amount = self.constant(amount);
                let amount = self.narrow(&amount, ty);
                let shifted = self.binary("lshr", value, &amount, ty);
                self.cast("trunc", &shifted, ty, "i64")
            }
            _ => {
                let name = self.tape.pick(&["zext", "sext"]);
                self.cast(name, value, ty, "i64")
            }
        }
    }

    pub(super) fn mix(&mut self, total: &str, value: &str) -> String {
        let scaled = self.with_constant("mul", total, 1_000_003);
        self.binary("add", &scaled, value, "i64")
    }

    pub(super) fn constant(&mut self, number: i64) -> String {
        if self.form == Form::Llvm {
            number.to_string()
        } else {
            self.op(format!("arith.constant {number} : i64"))
        }
    }

    pub(super) fn with_constant(&mut self, name: &str, value: &str, number: i64) -> String {
        let number = self.constant(number);
        self.binary(name, value, &number, "i64")
    }

    pub(super) fn binary(&mut self, name: &str, left: &str, right: &str, ty: &str) -> String {
        let mlir = format!("arith.{} {left}, {right} : {}", in_mlir(name), in_mlir(ty));
        self.op(self.either(mlir, format!("{name} {ty} {left}, {right}")))
    }

    pub(super) fn compare(&mut self, predicate: &str, left: &str, right: &str) -> String {
        let mlir = format!("arith.cmpi {predicate}, {left}, {right} : i64");
        self.op(self.either(mlir, format!("icmp {predicate} i64 {left}, {right}")))
    }

    pub(super) fn select(&mut self, condition: &str, left: &str, right: &str, ty: &str) -> String {
        let mlir = format!("arith.select {condition}, {left}, {right} : {ty}");
        self.op(self.either(mlir, format!("select i1 {condition}, {ty} {left}, {ty} {right}")))
    }

    pub(super) fn cast(&mut self, name: &str, value: &str, from: &str, to: &str) -> String {
        let mlir = format!("arith.{} {value} : {} to {}", in_mlir(name), in_mlir(from), in_mlir(to));
        self.op(self.either(mlir, format!("{name} {from} {value} to {to}")))
    }

    pub(super) fn call(&mut self, function: usize, left: &str, right: &str) -> String {
        let mlir = format!("func.call @f{function}({left}, {right}) : (i64, i64) -> i64");
        self.op(self.either(mlir, format!("call i64 @f{function}(i64 {left}, i64 {right})")))
    }
}

pub fn in_mlir(word: &str) -> &str {
    const WORDS: &str = "add addi sub subi mul muli xor xori and andi or ori shl shli ashr shrsi lshr shrui \
        udiv divui urem remui sdiv divsi srem remsi fadd addf fsub subf fmul mulf \
        trunc trunci zext extui sext extsi float f32 double f64";
    let words = WORDS.split(' ');
    words.clone().zip(words.skip(1)).step_by(2).find(|pair| pair.0 == word).map_or(word, |pair| pair.1)
}
