//! The formats of `printf` and `scanf`, whose conversions name types that differ between systems.

use phiground_ir::System;

/// The first conversion that our library would not read as the library of `system` does.
pub fn first_difference(format: &[u8], system: System, is_scanned: bool) -> Option<String> {
    let mut rest = format;
    while let Some(start) = rest.iter().position(|&byte| byte == b'%') {
        let conversion = &rest[start + 1..];
        let flags = conversion.iter().take_while(|byte| b"0123456789-+ #.*$'".contains(byte)).count();
        let modifiers = conversion[flags..].iter().take_while(|byte| b"hljztL".contains(byte)).count();
        let end = flags + modifiers;
        let letter = conversion.get(end).copied().unwrap_or(0);
        if !is_same(&conversion[flags..end], letter, system) {
            let shown = &conversion[..conversion.len().min(end + 1)];
            return Some(format!("%{}", shown.escape_ascii()));
        }
        rest = &conversion[end + 1..];
        if letter == b'[' && is_scanned {
            // The first member of a set may be the closing bracket itself.
            let members = rest.strip_prefix(b"^").unwrap_or(rest).get(1..).unwrap_or_default();
            rest = members.splitn(2, |&byte| byte == b']').nth(1).unwrap_or_default();
        }
    }
    None
}

fn is_same(modifier: &[u8], letter: u8, system: System) -> bool {
    let is_float = b"aAeEfFgG".contains(&letter);
    // Any other letter is an extension of one library, such as the `I` of Windows' `%I64d`.
    let is_standard = is_float || b"diouxXcspn[%".contains(&letter);
    match modifier {
        // A `long double` has another format on nearly every target.
        b"L" => false,
        // On Windows, a `long` has 32 bits and a `wchar_t` 16.
        b"l" if system == System::Windows => is_float,
        _ => is_standard,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_conversions_of_types_that_differ_are_named() {
        for (format, system, wanted) in [
            ("%d %5.2lf %lld %zu 100%%ld %-*s", System::Windows, None),
            ("%d %08lx", System::Windows, Some("%08lx")),
            ("%ls", System::Windows, Some("%ls")),
            ("%I64d", System::Windows, Some("%I")),
            ("%[^]%l] %d", System::Windows, None),
            ("%ld %lu", System::Apple, None),
            ("%.3Lf", System::Apple, Some("%.3Lf")),
            ("50%", System::Apple, Some("%")),
        ] {
            assert_eq!(first_difference(format.as_bytes(), system, true).as_deref(), wanted, "{format}");
        }
    }
}
