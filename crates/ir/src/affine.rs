//! The two kinds of affine map that we understand: permutations, and layouts that amount to strides.
//! All of it works on the one spelling that a reader gives a map.

use crate::DYNAMIC;
use crate::questions::{static_product, static_sum};

/// The expressions after the arrow.
pub(crate) fn results(map: &str) -> Option<impl Iterator<Item = &str>> {
    Some(map.split_once(" -> (")?.1.strip_suffix(")>")?.split_terminator(", "))
}

/// The 1 of `d1`.
pub(crate) fn dimension(word: &str) -> Option<usize> {
    word.strip_prefix('d')?.parse().ok()
}

/// The strides and the offset of a map such as `(d0, d1)[s0] -> (d0 * 8 + d1 + s0)`.
pub(crate) fn strides(map: &str, rank: usize) -> Option<(Vec<i64>, i64)> {
    let [sum] = results(map)?.collect::<Vec<_>>()[..] else { return None };
    // The offset comes last.
    let mut totals = vec![0; rank + 1];
    for term in sum.replace(" - ", " + -").split(" + ") {
        let (mut position, mut scale) = (rank, 1);
        for factor in term.split(" * ") {
            let (sign, word) = factor.strip_prefix('-').map_or((1, factor), |word| (-1, word));
            let number = match (dimension(word), word.strip_prefix('s')) {
                (Some(dimension), _) => (std::mem::replace(&mut position, dimension) == rank).then_some(1)?,
                (_, Some(digits)) => digits.parse::<u32>().ok().map(|_| DYNAMIC)?,
                _ => word.parse().ok()?,
            };
            scale = static_product([scale, sign, number]);
        }
        let total = totals.get_mut(position)?;
        *total = static_sum([*total, scale]);
    }
    totals.pop().map(|offset| (totals, offset))
}

#[cfg(test)]
mod tests {
    use super::{DYNAMIC, strides};

    #[test]
    fn only_a_sum_of_scaled_dimensions_has_strides() {
        let of = |results: &str| strides(&format!("affine_map<(d0, d1)[s0] -> ({results})>"), 2);
        assert_eq!(of("d0 * 8 + d1 + 3"), Some((vec![8, 1], 3)));
        assert_eq!(of("d1 * s0 - 2 * d0 + s0"), Some((vec![-2, DYNAMIC], DYNAMIC)));
        for other in ["d1, d0", "d0 * d1", "d0 floordiv 2 + d1", "s0 mod 2"] {
            assert_eq!(of(other), None, "{other}");
        }
    }
}
