//! The two kinds of affine map that we understand: permutations, and layouts that amount to strides.
//! All of it works on the one spelling that a reader gives a map.

use crate::DYNAMIC;
use crate::queries::{static_product, static_sum};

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
    let spaced = sum.replace('(', "( ").replace(')', " )").replace(" - ", " + -").replace('-', "-1 * ");
    let number = |number: i64| Linear { scales: vec![0; rank], offset: number };
    // For each open bracket, the sum of the terms before the present one, and the product so far.
    let mut open = vec![(number(0), number(1))];
    for token in spaced.split(' ') {
        let factor = match token {
            "*" => continue,
            "+" => {
                let (sum, product) = open.pop()?;
                open.push((sum.plus(product), number(1)));
                continue;
            }
            "(" if open.len() < MAX_BRACKETS => {
                open.push((number(0), number(1)));
                continue;
            }
            ")" => open.pop().map(|(sum, product)| sum.plus(product))?,
            _ if token.starts_with('s') => number(DYNAMIC),
            _ => match dimension(token) {
                Some(dimension) => {
                    Linear { scales: (0..rank).map(|n| (n == dimension).into()).collect(), offset: 0 }
                }
                None => number(token.parse().ok()?),
            },
        };
        let (sum, product) = open.pop()?;
        open.push((sum, product.times(factor)?));
    }
    open.pop().map(|(sum, product)| sum.plus(product)).map(|whole| (whole.scales, whole.offset))
}

const MAX_BRACKETS: usize = 64;

/// Each dimension times its scale, plus an offset.
struct Linear {
    scales: Vec<i64>,
    offset: i64,
}

impl Linear {
    fn plus(self, other: Self) -> Self {
        let scales = self.scales.iter().zip(other.scales).map(|(&a, b)| static_sum([a, b])).collect();
        Self { scales, offset: static_sum([self.offset, other.offset]) }
    }

    /// One of the two must have no dimension in it.
    fn times(self, other: Self) -> Option<Self> {
        let is_number = |it: &Self| it.scales.iter().all(|&scale| scale == 0);
        let (whole, by) = if is_number(&self) { (other, self) } else { (self, other) };
        let scale = |number: i64| static_product([number, by.offset]);
        is_number(&by).then(|| Self {
            scales: whole.scales.into_iter().map(scale).collect(),
            offset: scale(whole.offset),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{DYNAMIC, strides};

    #[test]
    fn only_a_sum_of_scaled_dimensions_has_strides() {
        let of = |results: &str| strides(&format!("affine_map<(d0, d1)[s0] -> ({results})>"), 2);
        assert_eq!(of("d0 * 8 + d1 + 3"), Some((vec![8, 1], 3)));
        assert_eq!(of("d1 * s0 - 2 * d0 + s0"), Some((vec![-2, DYNAMIC], DYNAMIC)));
        assert_eq!(of("(d0 + 1) * 4 - (-d1 - 2)"), Some((vec![4, 1], 6)));
        for other in ["d1, d0", "d0 * d1", "d0 floordiv 2 + d1", "s0 mod 2"] {
            assert_eq!(of(other), None, "{other}");
        }
    }
}
