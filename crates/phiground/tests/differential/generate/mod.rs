//! Generates programs in memory form that terminate and have no undefined behaviour. Each has an `@entry() -> i64`
//! whose result depends on its slots. Values are `i64` except on their way into and out of a slot. A "cell" is a
//! plain slot for one `i64`.

mod blocks;
mod expressions;
mod families;
mod memrefs;
mod parallel;
mod pointers;
mod poison;
mod snippets;
mod structured;
mod views;

use crate::tape::Tape;

const MAX_FUNCTIONS: usize = 3;
const MAX_DEPTH: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Mlir,
    Llvm,
}

struct Generator<'a> {
    form: Form,
    tape: &'a mut Tape,
    lines: Vec<String>,
    names: usize,
    /// How many functions are finished, and so may be called.
    functions: usize,
    /// The line after which the function's entry block takes more slots.
    prologue: usize,
    depth: usize,
    scope: Scope,
}

/// The slots and values whose definitions dominate the line being generated.
#[derive(Clone, Default)]
struct Scope {
    memrefs: Vec<memrefs::Slot>,
    objects: Vec<pointers::Slot>,
    /// Plain `i64` slots, whose addresses may be passed around.
    cells: Vec<String>,
    values: Vec<String>,
    conditions: Vec<String>,
}

pub fn generate(form: Form, tape: &mut Tape) -> String {
    let (lines, names, functions, prologue, depth, scope) = Default::default();
    let mut generator = Generator { form, tape, lines, names, functions, prologue, depth, scope };
    loop {
        let start = generator.tape.position();
        // The first function draws too, so that shrinking can put the second in its place.
        if generator.tape.below(2) == 0 && generator.functions > 0 || generator.functions == MAX_FUNCTIONS {
            break;
        }
        generator.function();
        generator.tape.end_part(start);
    }
    generator.entry();
    let parts = match form {
        Form::Mlir => vec![memrefs::PRELUDE, snippets::MLIR_PRELUDE],
        Form::Llvm => vec![pointers::PRELUDE, snippets::LLVM_PRELUDE],
    };
    parts.concat() + &generator.lines.join("\n") + "\n"
}

impl Generator<'_> {
    fn function(&mut self) {
        let name = self.functions;
        self.line(self.either(
            format!("func.func private @f{name}(%a: i64, %b: i64) -> i64 {{"),
            format!("define internal i64 @f{name}(i64 %a, i64 %b) personality ptr @__gcc_personality_v0 {{"),
        ));
        self.prologue = self.lines.len();
        self.scope = Scope { values: vec!["%a".into(), "%b".into()], ..Scope::default() };
        for initial in ["%a", "%b"] {
            let cell = self.cell(initial);
            self.scope.cells.push(cell);
        }
        self.statements(10);
        let mut total = self.read();
        for cell in self.scope.cells.clone() {
            let value = self.get(&cell);
            total = self.mix(&total, &value);
        }
        self.finish(&total);
        self.functions += 1;
    }

    fn entry(&mut self) {
        self.line(self.either(
            "func.func @entry() -> i64 {",
            "define i64 @entry() personality ptr @__gcc_personality_v0 {",
        ));
        let mut total = self.constant(17);
        for function in 0..self.functions {
            for other in [3, -40] {
                let other = self.constant(other);
                let result = self.call(function, &total, &other);
                total = self.mix(&total, &result);
            }
        }
        let global = self.global();
        let global = self.get(&global);
        total = self.mix(&total, &global);
        self.finish(&total);
    }

    fn finish(&mut self, result: &str) {
        self.line(self.either(format!("return {result} : i64"), format!("ret i64 {result}")));
        self.line("}");
    }

    /// Generates about `mean` statements.
    fn statements(&mut self, mean: usize) {
        for _ in 0..2 * mean {
            let start = self.tape.position();
            if self.tape.below(mean + 1) == 0 {
                break;
            }
            self.statement();
            self.tape.end_part(start);
        }
    }

    fn statement(&mut self) {
        let is_mlir = self.form == Form::Mlir;
        match self.tape.below(if self.depth < MAX_DEPTH { 16 } else { 10 }) {
            3 => self.uncommon_ops(),
            0..=2 => {
                let value = self.expression(2);
                self.write(&value);
            }
            4 => self.alias(),
            5 | 6 if is_mlir => self.declare_memref(),
            5 | 6 => self.declare_object(),
            7 => {
                let value = self.expression(2);
                self.scope.values.push(value);
            }
            8 | 9 if is_mlir => self.memref_special(),
            8 | 9 => self.object_special(),
            10 | 11 => {
                let condition = self.condition();
                let has_else = self.tape.one_in(2);
                self.branch(&condition, Self::body, has_else);
            }
            12 => self.sometimes_written(),
            13 => self.jumps(),
            _ if is_mlir => self.structured(),
            14 => self.block_loop(),
            _ => self.block_switch(),
        }
    }

    fn body(&mut self) {
        self.statements(2);
    }

    /// Generates a few of the ops that ordinary expressions do not use.
    fn uncommon_ops(&mut self) {
        for _ in 0..=self.tape.below(3) {
            let start = self.tape.position();
            let value = if self.tape.one_in(5) { self.snippet() } else { self.family_member() };
            self.absorb(&value);
            self.tape.end_part(start);
        }
    }

    /// Mixes a value into a cell, so that it is likely to reach the function's result.
    fn absorb(&mut self, value: &str) {
        let cell = self.tape.pick(&self.scope.cells);
        let total = self.get(&cell);
        let total = self.mix(&total, value);
        self.set(&cell, &total);
    }

    /// Reads a cell back after it may have been changed under another name.
    fn alias(&mut self) {
        let [cell, other] = [(); 2].map(|()| self.tape.pick(&self.scope.cells));
        let before = self.read();
        self.set(&cell, &before);
        self.write_through_alias(&cell, &other);
        let after = self.get(&cell);
        let total = self.get(&other);
        let total = self.mix(&total, &after);
        self.set(&other, &total);
    }

    fn write_through_alias(&mut self, cell: &str, other: &str) {
        let value = self.expression(1);
        let ty = self.either("memref<i64>", "ptr");
        let alias = match self.tape.below(4) {
            0 => {
                let call = format!("func.call @poke({cell}, {value}) : ({ty}, i64) -> ()");
                return self.line(self.either(call, format!("call void @poke(ptr {cell}, i64 {value})")));
            }
            1 => {
                let condition = self.condition();
                self.select(&condition, cell, other, ty)
            }
            2 => self.global(),
            _ => {
                let holder = self.slot(ty);
                self.store(&holder, cell, ty);
                self.load(&holder, ty)
            }
        };
        self.set(&alias, &value);
    }

    /// Generates a cell that is read only on paths where it has been written, which no analysis can tell.
    fn sometimes_written(&mut self) {
        let cell = self.slot("i64");
        let condition = self.condition();
        let value = self.expression(1);
        self.branch(&condition, |this| this.set(&cell, &value), false);
        self.nested(Self::body);
        let use_it = |this: &mut Self| {
            let value = this.get(&cell);
            this.write(&value);
        };
        self.branch(&condition, use_it, false);
    }

    fn branch(&mut self, condition: &str, then: impl FnOnce(&mut Self), has_else: bool) {
        match self.form {
            Form::Mlir => self.scf_if(condition, then, has_else),
            Form::Llvm => self.block_if(condition, then, has_else),
        }
    }

    fn read(&mut self) -> String {
        match self.tape.below(2) {
            1 if !self.scope.memrefs.is_empty() => self.read_memref(),
            1 if !self.scope.objects.is_empty() => self.read_object(),
            _ => {
                let cell = self.tape.pick(&self.scope.cells);
                self.get(&cell)
            }
        }
    }

    fn write(&mut self, value: &str) {
        match self.tape.below(2) {
            1 if !self.scope.memrefs.is_empty() => self.write_memref(value),
            1 if !self.scope.objects.is_empty() => self.write_object(value),
            _ => {
                let cell = self.tape.pick(&self.scope.cells);
                self.set(&cell, value);
            }
        }
    }

    fn global(&mut self) -> String {
        if self.form == Form::Llvm {
            "@global".into()
        } else {
            self.op("memref.get_global @global : memref<i64>")
        }
    }

    /// Allocates a slot for one value, and leaves it unwritten.
    fn slot(&mut self, ty: &str) -> String {
        if self.form == Form::Mlir {
            return self.op(format!("memref.alloca() : memref<{ty}>"));
        }
        let slot = self.op(format!("alloca {ty}"));
        if !self.tape.one_in(8) {
            self.lines[self.prologue..].rotate_right(1);
        }
        slot
    }

    fn cell(&mut self, initial: &str) -> String {
        let cell = self.slot("i64");
        self.set(&cell, initial);
        cell
    }

    fn get(&mut self, cell: &str) -> String {
        self.load(cell, "i64")
    }

    fn set(&mut self, cell: &str, value: &str) {
        self.store(cell, value, "i64");
    }

    fn load(&mut self, slot: &str, ty: &str) -> String {
        self.op(self.either(
            format!("memref.load {slot}[] : memref<{ty}>"),
            format!("load {ty}, ptr {slot}, align 1"),
        ))
    }

    fn store(&mut self, slot: &str, value: &str, ty: &str) {
        let llvm = format!("store {ty} {value}, ptr {slot}, align 1");
        self.line(self.either(format!("memref.store {value}, {slot}[] : memref<{ty}>"), llvm));
    }

    /// Runs `inside` one level deeper. The values that `inside` defines go out of scope afterwards.
    fn nested(&mut self, inside: impl FnOnce(&mut Self)) {
        let outer = self.scope.clone();
        self.depth += 1;
        inside(self);
        self.depth -= 1;
        self.scope = outer;
    }

    fn either<T>(&self, mlir: T, llvm: T) -> T {
        if self.form == Form::Mlir { mlir } else { llvm }
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn op(&mut self, text: impl AsRef<str>) -> String {
        let name = self.fresh("%v");
        self.line(format!("{name} = {}", text.as_ref()));
        name
    }

    fn line(&mut self, text: impl AsRef<str>) {
        self.lines.push("  ".repeat(self.depth) + text.as_ref());
    }
}
