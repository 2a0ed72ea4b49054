//! Generates MLIR's slots, which are memrefs, and the accesses to them.

use super::Generator;
use super::expressions::in_mlir;
use super::views::View;

pub const PRELUDE: &str = r#"memref.global "private" @global : memref<i64> = dense<5>
func.func private @poke(%cell: memref<i64>, %value: i64) {
  memref.store %value, %cell[] : memref<i64>
  return
}
"#;

#[derive(Clone)]
pub struct Slot {
    name: String,
    element: &'static str,
    shape: &'static [usize],
    /// Whether the slot may be accessed in ways that prevent its promotion.
    may_stay_in_memory: bool,
}

impl Slot {
    fn whole(&self) -> View {
        View::row_major(self.name.clone(), in_mlir(self.element), self.shape)
    }

    fn ty(&self) -> String {
        self.whole().ty()
    }
}

impl Generator<'_> {
    pub(super) fn declare_memref(&mut self) {
        let element = self.tape.pick(&["i64", "i32", "i8", "i1", "double", "float"]);
        let shape = self.tape.pick::<&[usize]>(&[&[], &[], &[1], &[1], &[2], &[4], &[2, 2], &[2, 4]]);
        let mut slot = Slot { name: String::new(), element, shape, may_stay_in_memory: self.tape.one_in(3) };
        slot.name = self.op(format!("memref.alloca() : {}", slot.ty()));
        for mut position in 0..shape.iter().product() {
            let value = self.expression(0);
            let value = self.narrow(&value, element);
            let indices = shape.iter().map(|size| {
                let index = self.index(position % size);
                position /= size;
                index
            });
            let indices = indices.collect::<Vec<_>>().join(", ");
            self.line(format!("memref.store {value}, {}[{indices}] : {}", slot.name, slot.ty()));
        }
        self.scope.memrefs.push(slot);
    }

    pub(super) fn read_memref(&mut self) -> String {
        let (place, element) = self.place();
        let value = self.op(format!("memref.load {place}"));
        self.widen(&value, element)
    }

    pub(super) fn write_memref(&mut self, value: &str) {
        let (place, element) = self.place();
        let value = self.narrow(value, element);
        self.line(format!("memref.store {value}, {place}"));
    }

    /// Generates one more cell, or a copy of a whole slot.
    pub(super) fn memref_special(&mut self) {
        if self.scope.memrefs.is_empty() || self.tape.below(2) == 0 {
            let value = self.expression(1);
            let cell = self.cell(&value);
            return self.scope.cells.push(cell);
        }
        let source = self.tape.pick(&self.scope.memrefs);
        let name = self.op(format!("memref.alloca() : {}", source.ty()));
        let ty = source.ty();
        self.line(format!("memref.copy {}, {name} : {ty} to {ty}", source.name));
        self.scope.memrefs.push(Slot { name, ..source });
    }

    fn place(&mut self) -> (String, &'static str) {
        let slot = self.tape.pick(&self.scope.memrefs);
        let mut view = slot.whole();
        if slot.may_stay_in_memory && self.tape.one_in(2) {
            view = self.views_of(view);
        }
        let indices = view.sizes.iter().map(|&size| {
            match self.tape.below(size + usize::from(slot.may_stay_in_memory)) {
                number if number < size => self.index(number),
                _ => self.small_index((1 << size.ilog2()) - 1),
            }
        });
        let indices = indices.collect::<Vec<_>>().join(", ");
        (format!("{}[{indices}] : {}", view.name, view.ty()), slot.element)
    }

    pub(super) fn index(&mut self, number: usize) -> String {
        self.op(format!("arith.constant {number} : index"))
    }

    pub(super) fn small_index(&mut self, mask: i64) -> String {
        let value = self.tape.pick(&self.scope.values);
        let value = self.with_constant("and", &value, mask);
        self.cast("index_cast", &value, "i64", "index")
    }
}
