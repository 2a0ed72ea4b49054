//! LLVM's slots with poison and undef in some of their bytes. Only the other bytes are read, so the program is
//! well defined, and a pass that lets poison spread changes its result.

use std::ops::Range;

use super::Generator;

/// The types that the memory may have, each with its size. The global is memory that no pass can see into.
const SLOTS: &[(&str, usize)] = &[
    ("i32", 4),
    ("i64", 8),
    ("double", 8),
    ("ptr", 8),
    ("i128", 16),
    ("<2 x i32>", 8),
    ("<4 x float>", 16),
    ("{ i32, i32 }", 8),
    ("{ i16, double }", 16),
    ("[8 x i8]", 8),
    ("[2 x i64]", 16),
];
const GLOBAL: (&str, usize) = ("@buffer", 16);

/// The types of the accesses, each with its size, and with its number of lanes if it is a vector.
#[rustfmt::skip]
const ACCESSES: &[(&str, usize, Option<usize>)] = &[
    ("i8", 1, None), ("i16", 2, None), ("i32", 4, None), ("float", 4, None), ("i64", 8, None), ("ptr", 8, None),
    ("i16", 2, Some(2)), ("i32", 4, Some(2)), ("float", 4, Some(2)), ("i32", 4, Some(4)),
];

struct Memory {
    name: String,
    is_defined: Vec<bool>,
}

impl Generator<'_> {
    /// Generates accesses to partly poisoned memory. The code has no branches, so the generator knows which bytes are
    /// defined at each point.
    pub(super) fn partly_poisoned(&mut self) {
        let mut memories = vec![Memory { name: GLOBAL.0.into(), is_defined: vec![false; GLOBAL.1] }];
        for _ in 0..=self.tape.below(2) {
            let (ty, size) = self.tape.pick(SLOTS);
            memories.push(Memory { name: self.slot(ty), is_defined: vec![false; size] });
        }
        for _ in 0..4 + self.tape.below(8) {
            let target = self.tape.below(memories.len());
            if self.tape.one_in(3) {
                let source = self.tape.below(memories.len());
                self.copy_part(&mut memories, source, target);
            } else {
                self.store_part(&mut memories[target]);
            }
        }
        let mut total = self.constant(1);
        for memory in &memories {
            for _ in 0..3 {
                if let Some(value) = self.read_defined_part(memory) {
                    total = self.mix(&total, &value);
                }
            }
        }
        self.write(&total);
    }

    fn store_part(&mut self, memory: &mut Memory) {
        let (scalar, size, lanes) = self.tape.pick(ACCESSES);
        let Some(bytes) = self.range_in(memory, size * lanes.unwrap_or(1)) else { return };
        let ty = lanes.map_or(scalar.into(), |lanes| format!("<{lanes} x {scalar}>"));
        let mut stored = String::from("poison");
        for (lane, start) in bytes.clone().step_by(size).enumerate() {
            let (value, is_defined) = self.maybe_undefined(scalar);
            memory.is_defined[start..start + size].fill(is_defined);
            stored = match lanes {
                Some(_) => self.op(format!("insertelement {ty} {stored}, {scalar} {value}, i32 {lane}")),
                None => value,
            };
        }
        let address = self.address_in(memory, bytes.start);
        self.store(&address, &stored, &ty);
    }

    /// Returns a value of type `ty`, and whether that value is defined.
    fn maybe_undefined(&mut self, ty: &str) -> (String, bool) {
        match self.tape.below(6) {
            3 => ("undef".into(), false),
            4 => ("poison".into(), false),
            5 => {
                let overflow = self.op(format!("add nsw i64 {}, 1", i64::MAX));
                (self.narrow(&overflow, ty), false)
            }
            _ => {
                let value = self.expression(0);
                (self.narrow(&value, ty), true)
            }
        }
    }

    fn copy_part(&mut self, memories: &mut [Memory], source: usize, target: usize) {
        let most = memories[source].is_defined.len().min(memories[target].is_defined.len());
        let size = self.tape.pick(&[most, most, 8, 4, 3]).min(most);
        let (Some(from), Some(to)) =
            (self.range_in(&memories[source], size), self.range_in(&memories[target], size))
        else {
            return;
        };
        let copied = memories[source].is_defined[from.clone()].to_vec();
        memories[target].is_defined[to.clone()].copy_from_slice(&copied);
        let from = self.address_in(&memories[source], from.start);
        let to = self.address_in(&memories[target], to.start);
        self.line(format!("call void @llvm.memmove.p0.p0.i64(ptr {to}, ptr {from}, i64 {size}, i1 false)"));
    }

    /// Loads a scalar, or a whole vector for one of its lanes. The result is an `i64`.
    fn read_defined_part(&mut self, memory: &Memory) -> Option<String> {
        let (scalar, size, lanes) = self.tape.pick(ACCESSES);
        let bytes = self.range_in(memory, size * lanes.unwrap_or(1))?;
        let lane = memory.is_defined[bytes.clone()].chunks(size).position(|lane| !lane.contains(&false))?;
        let address = self.address_in(memory, bytes.start);
        let value = match lanes {
            None => self.load(&address, scalar),
            Some(lanes) => {
                let ty = format!("<{lanes} x {scalar}>");
                let vector = self.load(&address, &ty);
                self.op(format!("extractelement {ty} {vector}, i32 {lane}"))
            }
        };
        Some(self.widen(&value, scalar))
    }

    /// Picks a range of `size` bytes in `memory`, mostly aligned. Returns `None` if the memory is too small.
    fn range_in(&mut self, memory: &Memory, size: usize) -> Option<Range<usize>> {
        let offset = self.tape.below(memory.is_defined.len().checked_sub(size)? + 1);
        let start = if self.tape.one_in(6) { offset } else { offset - offset % size };
        Some(start..start + size)
    }

    fn address_in(&mut self, memory: &Memory, offset: usize) -> String {
        self.op(format!("getelementptr inbounds i8, ptr {}, i64 {offset}", memory.name))
    }
}
