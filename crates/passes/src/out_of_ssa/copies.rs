//! Puts the parallel copies of one edge in order.

use std::hash::Hash;

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Move<Place> {
    Copy {
        to: Place,
        from: Place,
    },
    /// Puts the value of a place in the temporary.
    Save(Place),
    /// Copies the temporary to a place.
    Restore(Place),
}

#[derive(Clone, Copy)]
pub(super) struct ParallelCopy<Place> {
    pub to: Place,
    pub from: Place,
}

/// No two copies may write one place, and none may copy a place to itself.
///
/// A copy is safe once no other has yet to read its target. When none is safe, the rest are cycles, and saving one
/// place of a cycle makes the copy into that place safe.
pub(super) fn sequentialise<Place: Copy + Eq + Hash>(copies: &[ParallelCopy<Place>]) -> Vec<Move<Place>> {
    let mut pending: FxHashMap<Place, Place> = copies.iter().map(|copy| (copy.to, copy.from)).collect();
    let mut readers: FxHashMap<Place, usize> = FxHashMap::default();
    copies.iter().for_each(|copy| *readers.entry(copy.from).or_default() += 1);
    let mut moves = Vec::new();
    for copy in copies {
        let mut to = copy.to;
        while readers.get(&to).is_none_or(|&count| count == 0)
            && let Some(from) = pending.remove(&to)
        {
            moves.push(Move::Copy { to, from });
            readers.entry(from).and_modify(|count| *count -= 1);
            to = from;
        }
    }
    for copy in copies {
        let saved = copy.to;
        moves.extend(pending.contains_key(&saved).then_some(Move::Save(saved)));
        let mut to = saved;
        while let Some(from) = pending.remove(&to) {
            moves.push(if from == saved { Move::Restore(to) } else { Move::Copy { to, from } });
            to = from;
        }
    }
    moves
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_parallel_copy_of_five_places_is_ordered_correctly() {
        for code in 0..5usize.pow(5) {
            let wanted = [0, 1, 2, 3, 4].map(|place| code / 5usize.pow(place) % 5);
            let copies = wanted.iter().enumerate().map(|(to, &from)| ParallelCopy { to, from });
            let mut places = [0, 1, 2, 3, 4];
            let mut temporary = usize::MAX;
            for step in sequentialise(&copies.filter(|copy| copy.to != copy.from).collect::<Vec<_>>()) {
                match step {
                    Move::Copy { to, from } => places[to] = places[from],
                    Move::Save(place) => temporary = places[place],
                    Move::Restore(place) => places[place] = temporary,
                }
            }
            assert_eq!(places, wanted);
        }
    }
}
