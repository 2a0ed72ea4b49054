//! `llvm` slots that are loaded, stored, filled and copied with little regard for their types.

use super::Writer;

/// Each type with its size.
const SLOTS: &[(&str, u64)] = &[
    ("i64", 8),
    ("double", 8),
    ("<2 x i16>", 4),
    ("{ i8, i32 }", 8),
    ("<{ i8, i32, {}, float }>", 9),
    ("{ i16, [2 x { i32, i8 }], double }", 32),
    ("{ i32, [17 x i16] }", 40),
    ("[24 x i8]", 24),
];
/// Each type with the integer that it is cast to, and its size.
const SCALARS: &[(&str, &str, u64)] = &[
    ("i8", "i8", 1),
    ("i16", "i16", 2),
    ("i24", "i24", 3),
    ("i32", "i32", 4),
    ("float", "i32", 4),
    ("<2 x i16>", "i32", 4),
    ("double", "i64", 8),
];

pub fn program(mut out: Writer) -> String {
    out.line("declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)");
    out.line("declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)");
    let noise: String = (0..48).map(|_| format!("\\{:02X}", out.random.u8(..0x70))).collect();
    out.line(format!("@noise = global [48 x i8] c\"{noise}\"\ndefine i128 @f() {{"));
    let mut program = Program { out, slots: Vec::new(), hash: "1".into() };
    for _ in 0..program.out.random.u8(1..4) {
        let (ty, size) = program.out.pick(SLOTS);
        let slot = program.out.value(format!("alloca {ty}"));
        program.copy(&slot, "@noise", size);
        program.slots.push((slot, size));
    }
    (0..program.out.random.u8(2..10)).for_each(|_| program.statement());
    for word in 0..6 {
        let address = program.out.value(format!("getelementptr i64, ptr @noise, i64 {word}"));
        program.observe(&address, "i64", "i64");
    }
    program.out.line(format!("ret i128 {}\n}}", program.hash));
    program.out.text
}

struct Program {
    out: Writer,
    slots: Vec<(String, u64)>,
    hash: String,
}

impl Program {
    fn statement(&mut self) {
        let (ty, integer, size) = self.out.pick(SCALARS);
        let any = self.out.random.u64(..12);
        let (_, whole) = self.out.pick(&self.slots);
        let length = self.out.pick(&[any, whole]);
        match self.out.random.u8(..8) {
            0..3 => {
                let address = self.place(size);
                self.observe(&address, ty, integer);
            }
            3 | 4 => {
                let value = self.out.value(format!("load {ty}, ptr @noise, align 1"));
                let address = self.place(size);
                self.out.line(format!("store {ty} {value}, ptr {address}, align 1"));
            }
            5 => {
                let unknown = self.out.value("load i8, ptr @noise");
                let byte = self.out.pick(&["0", "90", &unknown]);
                let target = self.place(length);
                self.out.line(format!(
                    "call void @llvm.memset.p0.i64(ptr {target}, i8 {byte}, i64 {length}, i1 false)"
                ));
            }
            kind => {
                let target = if kind == 6 { "@noise".into() } else { self.place(length) };
                let source = self.place(length);
                self.copy(&target, &source, length);
            }
        }
    }

    /// The address of so many bytes, in a slot if the one that it picks has room.
    fn place(&mut self, length: u64) -> String {
        let (slot, size) = self.out.pick(&self.slots);
        let Some(room) = size.checked_sub(length) else { return "@noise".into() };
        let offset = self.out.random.u64(..=room);
        let offset = self.out.pick(&[0, offset, offset & !3]);
        self.out.value(format!("getelementptr i8, ptr {slot}, i64 {offset}"))
    }

    fn copy(&mut self, target: &str, source: &str, length: u64) {
        self.out.line(format!(
            "call void @llvm.memmove.p0.p0.i64(ptr {target}, ptr {source}, i64 {length}, i1 false)"
        ));
    }

    fn observe(&mut self, address: &str, ty: &str, integer: &str) {
        let value = self.out.value(format!("load {ty}, ptr {address}, align 1"));
        let bits = self.out.value(format!("bitcast {ty} {value} to {integer}"));
        let wide = self.out.value(format!("zext {integer} {bits} to i128"));
        let scaled = self.out.value(format!("mul i128 {}, 1000003", self.hash));
        self.hash = self.out.value(format!("add i128 {scaled}, {wide}"));
    }
}
