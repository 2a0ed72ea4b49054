//! Memref slots in every kind of region, and in graphs with irreducible loops and unreachable blocks.

use super::Writer;

const FUEL: &str = "%fuel[] : memref<index>";

pub fn program(mut out: Writer) -> String {
    out.line("func.func @f() -> index {");
    for number in [0, 1, 2, 3, 31, 60] {
        out.line(format!("%n{number} = arith.constant {number} : index"));
    }
    out.line(format!("%fuel = memref.alloca() : memref<index> memref.store %n60, {FUEL}"));
    let mut program = Program { out, cells: Vec::new() };
    (0..3).for_each(|_| program.declare());
    program.graph(3, None);
    let mut hash = "%n1".to_owned();
    for cell in program.cells.clone() {
        hash = program.mix(&hash, &cell);
    }
    program.out.line(format!("return {hash} : index }}"));
    program.out.text
}

struct Program {
    out: Writer,
    /// The cells in scope, as a load or store names them.
    cells: Vec<String>,
}

impl Program {
    fn declare(&mut self) {
        let (ty, indices) =
            self.out.pick(&[("memref<index>", &[""][..]), ("memref<2xindex>", &["%n0", "%n1"])]);
        let slot = self.out.value(format!("memref.alloca() : {ty}"));
        for index in indices {
            let cell = format!("{slot}[{index}] : {ty}");
            let first = self.out.pick(&["%n1", "%n2", "%n31"]);
            self.out.line(format!("memref.store {first}, {cell}"));
            self.cells.push(cell);
        }
    }

    fn load(&mut self) -> String {
        let cell = self.out.pick(&self.cells);
        self.out.value(format!("memref.load {cell}"))
    }

    fn mix(&mut self, value: &str, cell: &str) -> String {
        let scaled = format!("arith.muli {value}, %n31 : index");
        let loaded = format!("memref.load {cell}");
        let scaled = self.out.value(scaled);
        let loaded = self.out.value(loaded);
        self.out.value(format!("arith.addi {scaled}, {loaded} : index"))
    }

    /// From 0 to 2.
    fn small(&mut self) -> String {
        let value = self.load();
        self.out.value(format!("arith.remui {value}, %n3 : index"))
    }

    /// A condition that is true only a bounded number of times in all, so every loop ends.
    fn condition(&mut self) -> String {
        let fuel = self.out.value(format!("memref.load {FUEL}"));
        let small = self.small();
        let left = self.out.value(format!("arith.subi {fuel}, %n1 : index"));
        self.out.line(format!("memref.store {left}, {FUEL}"));
        let least = self.out.value(format!("arith.minsi {left}, {small} : index"));
        self.out.value(format!("arith.cmpi sgt, {least}, %n0 : index"))
    }

    fn assign(&mut self) {
        let source = self.out.pick(&self.cells);
        let target = self.out.pick(&self.cells);
        let value = match self.out.random.u8(..5) {
            0 => "%n2".into(),
            1 => self.out.value(format!("memref.load {target}")),
            2 => self.load(),
            _ => {
                let value = self.load();
                self.mix(&value, &source)
            }
        };
        self.out.line(format!("memref.store {value}, {target}"));
    }

    /// Statements between two lines, with a scope of their own.
    fn scope(&mut self, head: &str, depth: u32, tail: &str) {
        let visible = self.cells.len();
        self.out.line(head);
        (0..self.out.random.u8(..4)).for_each(|_| self.statement(depth));
        self.out.line(tail);
        self.cells.truncate(visible);
    }

    fn statement(&mut self, depth: u32) {
        let Some(depth) = depth.checked_sub(1) else { return self.assign() };
        match self.out.random.u8(..12) {
            kind @ (0 | 1) => {
                let head = format!("scf.if {} {{", self.condition());
                self.scope(&head, depth, "}");
                (0..kind).for_each(|_| self.scope("else {", depth, "}"));
            }
            2 => {
                let head = format!("scf.for %{} = %n0 to {} step %n1 {{", self.out.fresh(), self.small());
                self.scope(&head, depth, "}");
            }
            3 => {
                self.scope("scf.while : () -> () {", depth, "");
                let head = format!("scf.condition({}) }} do {{", self.condition());
                self.scope(&head, depth, "scf.yield }");
            }
            4 => {
                let head = format!("scf.index_switch {}", self.small());
                self.out.line(head);
                for case in 0..self.out.random.u8(..3) {
                    self.scope(&format!("case {case} {{"), depth, "scf.yield }");
                }
                self.scope("default {", depth, "}");
            }
            5 => self.scope("memref.alloca_scope {", depth, "}"),
            6 => {
                self.out.line("scf.execute_region {");
                self.graph(depth, Some("scf.yield"));
                self.out.line("scf.yield }");
            }
            7 => self.declare(),
            _ => self.assign(),
        }
    }

    /// Leaves its last block open. Others may end in `exit`.
    fn graph(&mut self, depth: u32, exit: Option<&str>) {
        let labels: Vec<String> =
            (0..self.out.random.u8(2..6)).map(|_| format!("^{}", self.out.fresh())).collect();
        self.out.line(format!("cf.br {}", labels[0]));
        for (position, label) in labels[..labels.len() - 1].iter().enumerate() {
            self.scope(&format!("{label}:"), depth, "");
            let anywhere = self.out.pick(&labels);
            let onward = self.out.pick(&labels[position + 1..]);
            let terminator = match (self.out.random.u8(..6), exit) {
                (0, Some(exit)) => exit.into(),
                (1, _) => format!("cf.br {onward}"),
                _ => format!("cf.cond_br {}, {anywhere}, {}", self.condition(), labels[position + 1]),
            };
            self.out.line(terminator);
        }
        self.out.line(format!("{}:", labels[labels.len() - 1]));
    }
}
