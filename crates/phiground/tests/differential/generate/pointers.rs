//! Generates LLVM's slots, which are structs and arrays, and accesses to them by field and by byte.

use super::Generator;

pub const PRELUDE: &str = r#"@global = internal global i64 5
@buffer = internal global [16 x i8] zeroinitializer
@format = private constant [5 x i8] c"%ld\0A\00"
declare i32 @printf(ptr, ...)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)
define internal void @poke(ptr %cell, i64 %value) {
  store i64 %value, ptr %cell
  ret void
}
"#;

pub struct Layout {
    ty: &'static str,
    size: usize,
    /// The indices that lead to each scalar, and its type.
    fields: &'static [(&'static [usize], &'static str)],
}

#[rustfmt::skip]
const LAYOUTS: &[Layout] = &[
    Layout { ty: "i32", size: 4, fields: &[(&[], "i32")] },
    Layout { ty: "double", size: 8, fields: &[(&[], "double")] },
    Layout { ty: "ptr", size: 8, fields: &[(&[], "ptr")] },
    Layout { ty: "i128", size: 16, fields: &[(&[], "i128")] },
    Layout { ty: "{ i8, i64 }", size: 16, fields: &[(&[0], "i8"), (&[1], "i64")] },
    Layout { ty: "{ float, float }", size: 8, fields: &[(&[0], "float"), (&[1], "float")] },
    Layout { ty: "<{ i8, i32, i16 }>", size: 7, fields: &[(&[0], "i8"), (&[1], "i32"), (&[2], "i16")] },
    Layout { ty: "{ i24, i8 }", size: 8, fields: &[(&[0], "i24"), (&[1], "i8")] },
    Layout { ty: "[2 x i64]", size: 16, fields: &[(&[0], "i64"), (&[1], "i64")] },
    Layout { ty: "[4 x i8]", size: 4, fields: &[(&[0], "i8"), (&[1], "i8"), (&[2], "i8"), (&[3], "i8")] },
    Layout { ty: "[24 x i8]", size: 24, fields: &[(&[0], "i64"), (&[8], "double"), (&[16], "i32"), (&[22], "i16")] },
    Layout {
        ty: "{ i16, [2 x { i32, i8 }] }",
        size: 20,
        fields: &[(&[0], "i16"), (&[1, 0, 0], "i32"), (&[1, 0, 1], "i8"), (&[1, 1, 0], "i32"), (&[1, 1, 1], "i8")],
    },
];

const SCALARS: &[(&str, usize)] =
    &[("i8", 1), ("i16", 2), ("i32", 4), ("float", 4), ("i64", 8), ("double", 8)];

#[derive(Clone)]
pub struct Slot {
    name: String,
    layout: &'static Layout,
    /// Whether the slot's padding is written too, so that any of its bytes may be read.
    is_filled: bool,
}

impl Generator<'_> {
    pub(super) fn declare_object(&mut self) {
        let layout = &LAYOUTS[self.tape.below(LAYOUTS.len())];
        let slot = Slot { name: self.slot(layout.ty), layout, is_filled: self.tape.one_in(2) };
        if self.tape.one_in(4) {
            self.line(format!("call void @llvm.lifetime.start.p0(ptr {})", slot.name));
        }
        if slot.is_filled {
            self.fill(&slot.name, layout.size);
        } else {
            for &(path, ty) in layout.fields {
                let address = self.field(&slot, path);
                let value = self.expression(0);
                let value = self.narrow(&value, ty);
                self.store(&address, &value, ty);
            }
        }
        self.scope.objects.push(slot);
    }

    pub(super) fn read_object(&mut self) -> String {
        let (address, ty) = self.scalar();
        let value = self.load(&address, ty);
        self.widen(&value, ty)
    }

    pub(super) fn write_object(&mut self, value: &str) {
        let (address, ty) = self.scalar();
        let value = self.narrow(value, ty);
        self.store(&address, &value, ty);
    }

    pub(super) fn object_special(&mut self) {
        match self.tape.below(if self.scope.objects.is_empty() { 4 } else { 8 }) {
            0 => {
                let value = self.read();
                self.op(format!("call i32 (ptr, ...) @printf(ptr @format, i64 {value})"));
            }
            1 => self.bit_field(),
            2 | 3 => self.partly_poisoned(),
            4 | 5 => self.duplicate(),
            _ => self.overwrite_bytes(),
        }
    }

    /// Merges bits into a word that is otherwise never written.
    fn bit_field(&mut self) {
        let word = self.slot("i64");
        let value = self.expression(1);
        let old = self.get(&word);
        let bits = self.with_constant("and", &value, 0xff0);
        let rest = self.with_constant("and", &old, !0xff0);
        let merged = self.binary("or", &rest, &bits, "i64");
        self.set(&word, &merged);
        let new = self.get(&word);
        let field = self.with_constant("and", &new, 0xff0);
        self.write(&field);
    }

    fn duplicate(&mut self) {
        let source = self.tape.pick(&self.scope.objects);
        let Layout { ty, size, .. } = source.layout;
        let name = self.slot(ty);
        let by_value = self.tape.one_in(3);
        if by_value {
            let value = self.load(&source.name, ty);
            self.store(&name, &value, ty);
        } else {
            self.line(format!(
                "call void @llvm.memcpy.p0.p0.i64(ptr {name}, ptr {}, i64 {size}, i1 false)",
                source.name
            ));
        }
        // A struct as a value has no padding.
        self.scope.objects.push(Slot { name, is_filled: source.is_filled && !by_value, ..source });
    }

    fn overwrite_bytes(&mut self) {
        let [target, source] = [(); 2].map(|()| self.tape.pick(&self.scope.objects));
        let most = target.layout.size.min(source.layout.size);
        let size = self.tape.pick(&[most, 4, 8, 3, 1]).min(most);
        let [to, from] = [&target, &source].map(|slot| self.bytes(slot, size));
        if source.is_filled {
            self.line(format!(
                "call void @llvm.memmove.p0.p0.i64(ptr {to}, ptr {from}, i64 {size}, i1 false)"
            ));
        } else {
            self.fill(&to, size);
        }
    }

    fn fill(&mut self, address: &str, size: usize) {
        let value = self.expression(0);
        let byte = if self.tape.one_in(2) {
            self.narrow(&value, "i8")
        } else {
            self.tape.pick(&["0", "-86"]).into()
        };
        self.line(format!("call void @llvm.memset.p0.i64(ptr {address}, i8 {byte}, i64 {size}, i1 false)"));
    }

    /// Returns the address and the type of a field, or of any bytes of a filled slot.
    fn scalar(&mut self) -> (String, &'static str) {
        let (slot, (ty, size)) = (self.tape.pick(&self.scope.objects), self.tape.pick(SCALARS));
        if slot.is_filled && size <= slot.layout.size && self.tape.one_in(2) {
            return (self.bytes(&slot, size), ty);
        }
        let (path, ty) = self.tape.pick(slot.layout.fields);
        (self.field(&slot, path), ty)
    }

    fn field(&mut self, slot: &Slot, path: &[usize]) -> String {
        let indices: String = path.iter().map(|index| format!(", i32 {index}")).collect();
        match path {
            [] => slot.name.clone(),
            _ => self
                .op(format!("getelementptr inbounds {}, ptr {}, i32 0{indices}", slot.layout.ty, slot.name)),
        }
    }

    /// Returns the address of `size` bytes of a slot. The address is mostly aligned, and seldom computed at run time.
    fn bytes(&mut self, slot: &Slot, size: usize) -> String {
        let places = slot.layout.size - size + 1;
        let offset = match (self.tape.below(8), self.tape.below(places)) {
            (7, _) => {
                let value = self.tape.pick(&self.scope.values);
                self.with_constant("urem", &value, places as i64)
            }
            (6, offset) => offset.to_string(),
            (_, offset) => (offset - offset % size).to_string(),
        };
        self.op(format!("getelementptr inbounds i8, ptr {}, i64 {offset}", slot.name))
    }
}
