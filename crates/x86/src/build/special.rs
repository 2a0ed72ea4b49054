//! Single instructions that intrinsics ask for by name.

use phiground_ir::table::IntOp;

use super::{Builder, Int, Part};
use crate::machine::registers::{RAX, RDX};
use crate::machine::{Address, Arg, Base, Opcode, Size};

impl Builder<'_> {
    /// Emits an instruction that matters only for its effect, with the memory at `pointer` as its operand, if any.
    pub fn effect(&mut self, opcode: Opcode, pointer: Option<Part>) {
        let size = if matches!(opcode, Opcode::LoadSseControl | Opcode::StoreSseControl) {
            Size::Long
        } else {
            Size::Byte
        };
        let memory = pointer.map(|pointer| self.memory(pointer, 0, size));
        self.volatile(|builder| builder.emit(opcode, size, memory.as_slice()));
    }

    /// Reads the processor's cycle counter with `rdtsc`, which gives it in two halves.
    pub fn time_stamp(&mut self) -> Int {
        let [low, high] = [(); 2].map(|()| self.new_int(Size::Long));
        let args = [Arg::implied_write(low, RAX), Arg::implied_write(high, RDX)];
        self.volatile(|builder| builder.emit(Opcode::ReadTimeStamp, Size::Quad, &args));
        let high = self.int_op_with(IntOp::Shl, Int::word(high), 32);
        self.int_op(IntOp::Or, high, Int::word(low))
    }

    /// Applies `opcode` to each of the first `lanes` of a vector of four `float`s, which is given as its two words.
    pub fn estimate(&mut self, opcode: Opcode, vector: &[Part], lanes: u32) -> [Part; 2] {
        let mut result = [Part::ZERO; 2];
        for lane in 0..4 {
            let mut bits = self.extract_bits(vector, 32 * lane, 32)[0];
            if lane < lanes {
                let float = self.float_from_bits(bits, Size::Long);
                let float = self.reg(float, Size::Long);
                let estimate = self.update(opcode, Size::Long, float.into(), &[Arg::read(float, Size::Long)]);
                bits = self.float_to_bits(estimate.into(), Size::Long).low;
            }
            self.deposit_bits(&mut result, 32 * lane, &[bits], 32);
        }
        result
    }

    /// The address from which the current thread's thread-local variables are found.
    pub fn thread_pointer(&mut self) -> Part {
        self.produce(Opcode::Mov, Size::Quad, Arg::Memory(Address::new(Base::ThreadPointer, 0), Size::Quad))
            .into()
    }
}
