//! How messages spell names: the subscripts of TAC, and "did you mean ...?".

/// The candidate closest to a misspelt word, if any is close enough to be meant.
pub fn nearest<S: AsRef<str>>(word: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    const LONGEST_WORD: usize = 100;
    /// Each of a hundred errors may ask for a suggestion, in a text that has a million names.
    const MOST_CANDIDATES: usize = 4000;
    let most_edits = (word.len() / 3).min(3);
    let letters = letter_counts(word);
    // An edit changes the counts of two letters at most. That rules out most candidates much more cheaply than
    // computing their edit distance would.
    let differences =
        |other: &str| letter_counts(other).iter().zip(&letters).map(|(a, b)| a.abs_diff(*b)).sum::<usize>();
    let similar = |candidate: &S| {
        let other = candidate.as_ref();
        word.len() <= LONGEST_WORD
            && other.len().abs_diff(word.len()) <= most_edits
            && differences(other) <= 2 * most_edits
    };
    let scored = candidates
        .into_iter()
        .take(MOST_CANDIDATES)
        .filter(similar)
        .map(|candidate| (strsim::osa_distance(word, candidate.as_ref()), candidate));
    let near = scored.filter(|(edits, _)| (1..=most_edits).contains(edits));
    // The alphabet settles a tie, so that the order of the candidates does not matter.
    near.min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref()))).map(|(_, candidate)| candidate)
}

/// How often each character occurs, with characters folded into 32 classes.
fn letter_counts(word: &str) -> [usize; 32] {
    let mut counts = [0; 32];
    word.chars().for_each(|character| counts[character as usize % 32] += 1);
    counts
}

pub const SUBSCRIPTS: [char; 10] = ['₀', '₁', '₂', '₃', '₄', '₅', '₆', '₇', '₈', '₉'];

/// Splits the name of a version of a variable: `x_2` gives `x` and `2`.
pub fn split_version(name: &str) -> Option<(&str, &str)> {
    let (stem, digits) = name.rsplit_once('_')?;
    let is_version =
        !stem.is_empty() && !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_version.then_some((stem, digits))
}

/// Writes a version as a subscript: `x_12` gives `x₁₂`. Any other name stays as it is.
pub fn subscripted(name: &str) -> String {
    let Some((stem, digits)) = split_version(name) else { return name.into() };
    stem.chars().chain(digits.bytes().map(|digit| SUBSCRIPTS[usize::from(digit - b'0')])).collect()
}
