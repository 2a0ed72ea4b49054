//! Reading a template, in which a `$` starts each of these:
//!
//! | Escape | Meaning |
//! | --- | --- |
//! | `$$` | A dollar sign |
//! | `$1`, `${1}`, `${1:k}` | An operand, perhaps with a *modifier* that says how to write it |
//! | `$(`, `$\|`, `$)` | Variants of the text: the first for AT&T syntax, and the second for Intel's |
//! | `${:uid}`, `${:comment}`, `${:private}` | A number for this statement, and what starts a comment or a local label |

use regalloc2::PReg;

use crate::Syntax;
use crate::attributes::quote;
use crate::machine::{ArgStyle, Fragment, Size, Template, registers};

/// What an operand has become. `arg` is its position among the arguments of the statement's instruction.
#[derive(Clone, Copy)]
pub enum Bound {
    Register {
        arg: usize,
        at: PReg,
        size: Size,
    },
    Memory {
        arg: usize,
    },
    Symbol {
        arg: usize,
    },
    Number(i128),
    /// A template cannot name an output in the flags.
    Flag,
}

/// Fails with the name of what is not supported.
pub fn parse(
    text: &str,
    syntax: Syntax,
    operands: &[Bound],
    unique_number: &str,
) -> Result<Template, String> {
    if let Some(control) =
        text.chars().find(|&character| character.is_control() && !"\t\n".contains(character))
    {
        return Err(format!("the character {} in a template", quote(&control.to_string())));
    }
    let mut template = Template { syntax, fragments: Vec::new() };
    let own_variant = usize::from(syntax == Syntax::Intel);
    let mut variant = None;
    let mut rest = text.trim();
    while !rest.is_empty() {
        let token;
        (token, rest) = rest.split_at(token_length(rest));
        match token {
            "$(" if variant.is_none() => variant = Some(0),
            "$|" if let Some(index) = variant => variant = Some(index + 1),
            "$)" => variant = None,
            _ if variant.is_some_and(|index| index != own_variant) => {}
            "$$" if syntax == Syntax::Intel => {}
            "$$" => add_text(&mut template, "$"),
            "$|" => add_text(&mut template, "|"),
            "${:uid}" => add_text(&mut template, unique_number),
            "${:comment}" => add_text(&mut template, "#"),
            "${:private}" => add_text(&mut template, ".L"),
            _ if token.starts_with('$') => add_operand(&mut template, token, operands)
                .ok_or_else(|| format!("{} in this template", quote(token)))?,
            _ => add_text(&mut template, token),
        }
    }
    Ok(template)
}

/// The length of the escape, or of the plain text, that comes first.
fn token_length(text: &str) -> usize {
    let Some(escape) = text.strip_prefix('$') else { return text.find('$').unwrap_or(text.len()) };
    1 + match escape.chars().next() {
        Some('{') => escape.find('}').map_or(escape.len(), |end| end + 1),
        Some('0'..='9') => escape.find(|next: char| !next.is_ascii_digit()).unwrap_or(escape.len()),
        other => other.map_or(0, char::len_utf8),
    }
}

fn add_text(template: &mut Template, text: &str) {
    match template.fragments.last_mut() {
        Some(Fragment::Text(last)) => last.push_str(text),
        _ => template.fragments.push(Fragment::Text(text.into())),
    }
}

/// Returns `None` if there is no such operand, or the modifier does not suit it.
fn add_operand(template: &mut Template, escape: &str, operands: &[Bound]) -> Option<()> {
    let reference = match escape.strip_prefix("${") {
        Some(braced) => braced.strip_suffix('}')?,
        None => &escape[1..],
    };
    let (number, modifier) = reference.split_once(':').unwrap_or((reference, ""));
    let resized = match modifier {
        "b" => Some(Size::Byte),
        "w" => Some(Size::Word),
        "k" => Some(Size::Long),
        "q" => Some(Size::Quad),
        _ => None,
    };
    // A modifier for a size changes only a general register.
    let is_plain = modifier.is_empty() || resized.is_some();
    let is_att = template.syntax == Syntax::Att;
    let (arg, style) = match (*operands.get(number.parse::<usize>().ok()?)?, modifier) {
        (Bound::Register { arg, size, .. }, _) if is_plain => {
            (arg, ArgStyle::Register(resized.unwrap_or(size)))
        }
        (Bound::Register { arg, size: Size::Octa, .. }, "x") => (arg, ArgStyle::Register(Size::Octa)),
        (Bound::Register { arg, size, .. }, "V") => (arg, ArgStyle::BareRegister(size)),
        (Bound::Register { arg, size: Size::Quad, .. }, "a") => (arg, ArgStyle::Memory(0)),
        (Bound::Register { arg, at, .. }, "h") => {
            registers::high_byte_name(at).map(|_| (arg, ArgStyle::HighByte))?
        }
        (Bound::Memory { arg }, _) if is_plain || modifier == "a" => (arg, ArgStyle::Memory(0)),
        (Bound::Memory { arg }, "H") => (arg, ArgStyle::Memory(8)),
        (Bound::Symbol { arg }, "a") => (arg, ArgStyle::Memory(0)),
        (Bound::Symbol { arg }, "c" | "P" | "p") => (arg, ArgStyle::Symbol),
        (Bound::Symbol { arg }, _) if is_plain => {
            add_text(template, if is_att { "$" } else { "offset " });
            (arg, ArgStyle::Symbol)
        }
        (Bound::Number(number), _) => {
            let text = match modifier {
                _ if is_plain && is_att => format!("${number}"),
                _ if is_plain => number.to_string(),
                "a" | "c" | "P" => number.to_string(),
                "n" => (-number).to_string(),
                _ => return None,
            };
            add_text(template, &text);
            return Some(());
        }
        _ => return None,
    };
    template.fragments.push(Fragment::Arg(arg, style));
    Some(())
}
