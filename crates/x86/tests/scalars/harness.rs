//! Compiles small functions from three `i128` to one, and calls them from C.

use std::fmt::Write;
use std::fs;
use std::process::Command;

use phiground_x86::{Options, Syntax, compile};

const DRIVER: &str = "
#include <stdio.h>
int main(void) {
  for (word call[4]; fread(call, sizeof call, 1, stdin);) {
    word result = functions[call[0]](call[1], call[2], call[3]);
    fwrite(&result, sizeof result, 1, stdout);
  }
}";

#[derive(Default)]
pub struct Suite {
    bodies: Vec<String>,
    calls: Vec<Call>,
}

struct Call {
    function: usize,
    arguments: [u128; 3],
    wanted: u128,
}

impl Suite {
    /// Adds a function whose body has `%x`, `%y` and `%z` as arguments, and defines `%out`. The test calls it with each
    /// input for which `wanted` has a result.
    pub fn add(&mut self, body: String, inputs: &[[u128; 3]], wanted: impl Fn([u128; 3]) -> Option<u128>) {
        let function = self.bodies.len();
        self.bodies.push(body);
        self.calls.extend(
            inputs
                .iter()
                .filter_map(|&arguments| Some(Call { function, arguments, wanted: wanted(arguments)? })),
        );
    }

    pub fn check(&self) {
        assert!(!self.calls.is_empty());
        for syntax in [Syntax::Att, Syntax::Intel] {
            let output = self.run(&self.assemble(syntax));
            assert_eq!(output.len(), 16 * self.calls.len());
            for (call, result) in self.calls.iter().zip(output.as_chunks().0) {
                let (got, Call { function, arguments, wanted }) = (u128::from_le_bytes(*result), call);
                let body = &self.bodies[*function];
                assert!(
                    got == *wanted,
                    "{body}\nof {arguments:x?} is {got:x} in {syntax:?}, and not {wanted:x}"
                );
            }
        }
    }

    fn assemble(&self, syntax: Syntax) -> String {
        let mut text = String::new();
        for (number, body) in self.bodies.iter().enumerate() {
            writeln!(text, "func.func @f{number}(%x: i128, %y: i128, %z: i128) -> i128 {{\n{body}\nreturn %out : i128\n}}").unwrap();
        }
        let mut reading = phiground_syntax::mlir::read(&text, 0..text.len(), false);
        reading.diagnostics.extend(phiground_ir::verify::verify(&reading.module).errors);
        let fail =
            |error: &phiground_ir::Diagnostic| panic!("{}: {}", error.message, &text[error.span.range()]);
        reading.diagnostics.iter().for_each(fail);
        phiground_passes::flatten_functions(&mut reading.module);
        let assembly =
            compile(&reading.module, &Options { syntax, check_allocation: true, ..Options::default() });
        assembly.diagnostics.iter().for_each(fail);
        assembly.listing.text
    }

    fn run(&self, listing: &str) -> Vec<u8> {
        let names = Vec::from_iter((0..self.bodies.len()).map(|number| format!("f{number}"))).join(", ");
        let types = "typedef unsigned __int128 word; typedef word function(word, word, word);";
        let words =
            self.calls.iter().flat_map(|call| [call.function as u128].into_iter().chain(call.arguments));
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        fs::write(path("driver.c"), format!("{types} function {names}, *functions[] = {{{names}}};{DRIVER}"))
            .unwrap();
        fs::write(path("listing.s"), listing).unwrap();
        fs::write(path("calls"), Vec::from_iter(words.flat_map(u128::to_le_bytes))).unwrap();
        let flags = ["driver.c", "listing.s", "-lm", "-Wa,--fatal-warnings", "-o", "program"];
        assert!(Command::new("cc").current_dir(&folder).args(flags).status().unwrap().success());
        let output =
            Command::new(path("program")).stdin(fs::File::open(path("calls")).unwrap()).output().unwrap();
        assert!(output.status.success(), "{}", output.status);
        output.stdout
    }
}

/// Defines `target` as the low `width` bits of the `i128` `source`. The other bits stay in its register.
pub fn cut(target: &str, source: &str, width: u32) -> String {
    match width {
        128 => format!("{target} = llvm.freeze {source} : i128\n"),
        _ => format!("{target} = arith.trunci {source} : i128 to i{width}\n"),
    }
}

/// Defines `%out` as `source`, extended with zeros.
pub fn give(source: &str, width: u32) -> String {
    match width {
        128 => format!("\n%out = llvm.freeze {source} : i128"),
        _ => format!("\n%out = arith.extui {source} : i{width} to i128"),
    }
}

pub fn unsigned(value: u128, width: u32) -> u128 {
    value << (128 - width) >> (128 - width)
}

pub fn signed(value: u128, width: u32) -> i128 {
    (value as i128) << (128 - width) >> (128 - width)
}

/// A value that is likely to lie at some edge, with arbitrary bits above its width.
pub fn awkward(random: &mut fastrand::Rng, width: u32) -> u128 {
    let magnitude = match random.u8(..5) {
        0 => random.u128(..12),
        1 => (1u128 << (width - 1)).wrapping_add(random.u128(..3)).wrapping_sub(1),
        2 => (1u128 << random.u32(..width)).wrapping_add(random.u128(..3)).wrapping_sub(1),
        3 => random.u32(..width).into(),
        _ => random.u128(..) >> (127 - random.u32(..width)),
    };
    let value = if random.u8(..3) == 0 { magnitude.wrapping_neg() } else { magnitude };
    unsigned(value, width) | random.u128(..).checked_shl(width).unwrap_or(0)
}
