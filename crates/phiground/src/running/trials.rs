//! Arguments to try: boundary values, plainest first, and then seeded random ones.

use fastrand::Rng;
use indexmap::IndexSet;
use phiground_interp::ParameterKind;

const BOUNDARIES: usize = 12;
const POINTEE_LENGTH: u64 = 16;

/// At most `count` lists of arguments, all different.
pub fn trials(kinds: &[ParameterKind], count: usize, seed: u64) -> Vec<Vec<String>> {
    let (mut rng, mut trials) = (Rng::with_seed(seed), IndexSet::new());
    // Any two neighbouring parameters meet in every pair of boundary values.
    let picks = |trial: usize| {
        (0..kinds.len()).map(move |position| (trial + position * (trial / BOUNDARIES)) % BOUNDARIES)
    };
    let mut order: Vec<usize> = (0..BOUNDARIES * BOUNDARIES).collect();
    order.sort_by_key(|&trial| picks(trial).max());
    for trial in order {
        if trials.len() < count.div_ceil(2) {
            trials.insert(kinds.iter().zip(picks(trial)).map(|(kind, pick)| boundary(kind, pick)).collect());
        }
    }
    // Small types may have fewer values than are asked for.
    for _ in 0..count * 4 {
        if trials.len() < count {
            let spread = [4, 4, 7, 7, 12, 128][rng.u8(..6) as usize];
            let length = rng.u64(1..=8);
            trials.insert(kinds.iter().map(|kind| random(kind, &mut rng, spread, length)).collect());
        }
    }
    trials.into_iter().collect()
}

/// An unremarkable argument.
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

/// `spread` is about the number of bits in a number, and `length` is each dynamic size.
fn random(kind: &ParameterKind, rng: &mut Rng, spread: u32, length: u64) -> String {
    match *kind {
        ParameterKind::Int(_) => {
            let number = rng.i128(..) >> (128 - spread.min(127) - 1);
            integer(kind, if rng.bool() { number.wrapping_abs() } else { number })
        }
        ParameterKind::Float(_) => ((rng.i64(..) >> (60 - spread.min(50))) as f64 / 8.0).to_string(),
        _ => buffer(kind, length, &mut |element| random(element, rng, spread, length)),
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

/// A long dimension gets a short list, which is repeated to fill it.
fn buffer(kind: &ParameterKind, length: u64, element: &mut dyn FnMut(&ParameterKind) -> String) -> String {
    let (kind, shape) = match kind {
        ParameterKind::Pointer => (&ParameterKind::Int(32), &[Some(POINTEE_LENGTH)][..]),
        ParameterKind::MemRef(kind, shape) => (&**kind, &shape[..]),
        _ => return String::new(),
    };
    let longest = [1, 31, 7, 3].get(shape.len()).copied().unwrap_or(1);
    let sizes: Vec<u64> = shape.iter().map(|size| size.unwrap_or(length).min(longest)).collect();
    let mut items: Vec<String> = (0..sizes.iter().product()).map(|_: u64| element(kind)).collect();
    for &size in sizes.iter().rev() {
        items = items.chunks(size.max(1) as usize).map(|row| format!("[{}]", row.join(", "))).collect();
    }
    items.pop().unwrap_or("[]".into())
}
