//! Generates the arguments of trials. Boundary values come first, from the plainest on, then the program's
//! own constants, then seeded random values.
//!
//! A *trial* runs two functions on one list of arguments. Each argument is a text, in the syntax that a user
//! would give to `run`. The odds in this module are heuristics: they decide how soon a difference is found,
//! and never whether a trial counts as one.

mod constants;
mod layouts;
mod structs;

use fastrand::Rng;
use indexmap::IndexSet;
use phiground_interp::ParameterKind;

pub use constants::constants_of;
pub use layouts::{LayoutId, Layouts};

/// How many boundary values each type has. A *pick* is the index of one of them.
const BOUNDARIES: usize = 12;
/// How many elements a made-up array behind a pointer has.
const POINTEE_LENGTH: u64 = 16;

/// The description of one argument to generate.
pub struct ArgumentSpec {
    pub kind: ParameterKind,
    /// For a pointer, how the program uses the memory behind it.
    pub layout: Option<LayoutId>,
}

/// Makes lists of arguments for one function.
pub struct Generator<'a> {
    specs: &'a [ArgumentSpec],
    layouts: &'a Layouts,
    constants: &'a [i64],
    rng: Rng,
    /// The range of the numbers in the list being made.
    numbers: NumberRange,
    /// The size of each dynamic dimension in the list being made.
    length: u64,
}

#[derive(Clone, Copy)]
enum NumberRange {
    /// Numbers of either sign, with about this many bits.
    Bits(u32),
    /// Numbers from zero up to this bound, so that each can serve as the length of an array or as an index
    /// into it.
    UpTo(u8),
}

impl<'a> Generator<'a> {
    pub fn new(specs: &'a [ArgumentSpec], layouts: &'a Layouts, constants: &'a [i64], seed: u64) -> Self {
        Self {
            specs,
            layouts,
            constants,
            rng: Rng::with_seed(seed),
            numbers: NumberRange::UpTo(3),
            length: 1,
        }
    }

    /// At most `count` lists of arguments, all different. Boundary values fill up to half of them, values
    /// next to the program's constants up to three quarters, and random values the rest.
    pub fn trials(&mut self, count: usize) -> Vec<Vec<String>> {
        let specs = self.specs;
        if specs.is_empty() {
            return vec![Vec::new()];
        }
        let mut trials = IndexSet::new();
        // Any two neighbouring parameters meet in every pair of boundary values.
        let picks = |trial: usize| {
            (0..specs.len()).map(move |position| (trial + position * (trial / BOUNDARIES)) % BOUNDARIES)
        };
        let mut order: Vec<usize> = (0..BOUNDARIES * BOUNDARIES).collect();
        order.sort_by_key(|&trial| picks(trial).max());
        for trial in order {
            if trials.len() < count.div_ceil(2) {
                trials.insert(
                    specs.iter().zip(picks(trial)).map(|(spec, pick)| self.boundary(spec, pick)).collect(),
                );
            }
        }
        let near_constants = [0, 1, -1]
            .into_iter()
            .flat_map(|step| self.constants.iter().map(move |&constant| i128::from(constant) + step));
        for number in near_constants {
            for (position, ArgumentSpec { kind, .. }) in specs.iter().enumerate() {
                if matches!(kind, ParameterKind::Int(_) | ParameterKind::Float(_))
                    && trials.len() < count * 3 / 4
                {
                    let mut arguments = self.random();
                    arguments[position] = integer(kind, number);
                    trials.insert(arguments);
                }
            }
        }
        // Small types may have fewer values than are asked for.
        for _ in 0..count * 4 {
            if trials.len() < count {
                trials.insert(self.random());
            }
        }
        trials.into_iter().collect()
    }

    /// One of the `corpus` lists with one argument changed, or now and then a new list.
    pub fn variation(&mut self, corpus: &[Vec<String>]) -> Vec<String> {
        let mut fresh = self.random();
        if corpus.is_empty() || fresh.is_empty() || self.rng.u8(..4) == 0 {
            return fresh;
        }
        let mut arguments = corpus[self.below(corpus.len())].clone();
        let position = self.below(fresh.len());
        arguments[position] = fresh.swap_remove(position);
        arguments
    }

    fn random(&mut self) -> Vec<String> {
        let has_memory = self
            .specs
            .iter()
            .any(|spec| matches!(spec.kind, ParameterKind::Pointer | ParameterKind::MemRef(..)));
        self.length = self.rng.u64(1..=8);
        // A function that takes memory mostly gets small numbers, which can serve as its lengths and indices.
        self.numbers = if self.rng.u8(..8) < if has_memory { 5 } else { 1 } {
            NumberRange::UpTo(self.rng.u8(1..=self.length as u8))
        } else {
            NumberRange::Bits([4, 4, 7, 7, 12, 127][self.below(6)])
        };
        let specs = self.specs;
        let argument = |spec: &ArgumentSpec| match spec.layout {
            Some(layout) => self.pointer(layout),
            None => self.value(&spec.kind),
        };
        specs.iter().map(argument).collect()
    }

    fn boundary(&mut self, spec: &ArgumentSpec, pick: usize) -> String {
        match spec.layout {
            Some(_) if pick == 4 => "null".into(),
            Some(layout) => self.pointer(layout),
            None => boundary(&spec.kind, pick),
        }
    }

    /// A random argument, mostly within the current range, and now and then near one of the program's
    /// constants.
    fn value(&mut self, kind: &ParameterKind) -> String {
        match (kind, self.numbers) {
            (ParameterKind::Pointer | ParameterKind::MemRef(..) | ParameterKind::Other, _) => {
                buffer(kind, self.length, &mut |element| self.value(element))
            }
            (_, NumberRange::UpTo(bound)) if self.rng.u8(..16) > 0 => {
                integer(kind, self.rng.u8(..=bound).into())
            }
            _ if !self.constants.is_empty() && self.rng.u8(..3) == 0 => integer(kind, self.near_constant()),
            (_, NumberRange::UpTo(_)) => integer(kind, -1),
            (ParameterKind::Int(_), NumberRange::Bits(bits)) => {
                let number = self.rng.i128(..) >> (127 - bits);
                integer(kind, if self.rng.bool() { number.wrapping_abs() } else { number })
            }
            (_, NumberRange::Bits(bits)) => {
                ((self.rng.i64(..) >> (60 - bits.min(50))) as f64 / 8.0).to_string()
            }
        }
    }

    /// A constant or its neighbour, or what solves a test such as `x + 5 == 100` or `x * 3 == 300`.
    fn near_constant(&mut self) -> i128 {
        let [first, second] = [(); 2].map(|()| i128::from(self.constants[self.below(self.constants.len())]));
        match self.rng.u8(..12) {
            0 => first + 1,
            1 => first - 1,
            2 => first + second,
            3 => first - second,
            4 => first * second,
            5 => first.checked_div(second).unwrap_or(-first),
            _ => first,
        }
    }

    /// A random index. It is drawn as a `u32`, so that WebAssembly draws the same as a 64-bit host.
    fn below(&mut self, bound: usize) -> usize {
        self.rng.u32(..bound as u32) as usize
    }
}

/// Makes an unremarkable argument, which the page offers as a start.
pub fn example(kind: &ParameterKind, position: u64) -> String {
    let mut next = 0;
    match kind {
        ParameterKind::Int(1) => "true".into(),
        ParameterKind::Int(2..=4) => "1".into(),
        ParameterKind::Int(_) => [10, 4, 7][position as usize % 3].to_string(),
        ParameterKind::Float(_) => format!("{}.5", position + 1),
        _ => buffer(kind, 10, &mut |element| {
            next += 1;
            integer(element, next)
        }),
    }
}

fn boundary(kind: &ParameterKind, pick: usize) -> String {
    match *kind {
        ParameterKind::Int(width) => {
            let most = i128::MAX >> (128 - width);
            let values: [_; BOUNDARIES] = [0, 1, 2, 3, -1, 5, 10, -2, 100, most, -most - 1, most - 1];
            integer(kind, values[pick])
        }
        ParameterKind::Float(width) => {
            let (least, most) = if width == 32 { ("1e-45", "3.4e38") } else { ("5e-324", "1.7e308") };
            let values: [_; BOUNDARIES] =
                ["0", "1", "2", "0.5", "-1", "-0", "10", least, most, "inf", "-inf", "nan"];
            values[pick].into()
        }
        ParameterKind::Pointer if pick == 4 => "null".into(),
        ParameterKind::Pointer if pick == 5 => "\"static single assignment\"".into(),
        _ => {
            let mut picks = (pick..).map(|next| next % (pick + 1));
            buffer(kind, pick as u64 + 1, &mut |element| boundary(element, picks.next().unwrap_or(0)))
        }
    }
}

/// Wraps the number to fit an integer type.
fn integer(kind: &ParameterKind, number: i128) -> String {
    match *kind {
        ParameterKind::Int(1) => (number & 1).to_string(),
        ParameterKind::Int(width) => (number << (128 - width) >> (128 - width)).to_string(),
        _ => number.to_string(),
    }
}

/// Makes the list for a pointer or a memref. A long dimension gets a short list, which is repeated to fill
/// it.
fn buffer(kind: &ParameterKind, length: u64, element: &mut dyn FnMut(&ParameterKind) -> String) -> String {
    let (kind, shape) = match kind {
        ParameterKind::Pointer => (&ParameterKind::Int(32), &[Some(POINTEE_LENGTH)][..]),
        ParameterKind::MemRef(kind, shape) => (&**kind, &shape[..]),
        _ => return String::new(),
    };
    // The longest list for one dimension, by the rank, so that a whole list has some tens of numbers.
    let longest = [1, 31, 7, 3].get(shape.len()).copied().unwrap_or(1);
    let sizes: Vec<u64> = shape.iter().map(|size| size.unwrap_or(length).min(longest)).collect();
    let mut items: Vec<String> = (0..sizes.iter().product()).map(|_: u64| element(kind)).collect();
    for &size in sizes.iter().rev() {
        items = items.chunks(size.max(1) as usize).map(|row| format!("[{}]", row.join(", "))).collect();
    }
    items.pop().unwrap_or("[]".into())
}
