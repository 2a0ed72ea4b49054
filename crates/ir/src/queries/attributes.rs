//! The attributes of functions, calls and globals, and the flags of a module, under the names that LLVM gives
//! them. LLVM IR and MLIR's llvm dialect write them in different ways, and this file hides the difference.

use crate::dialects::llvm::MODULE_FLAGS;
use crate::{Attr, AttrKind, Context, Module, OpRef, Span};

/// One item in the attributes of a function, a call or a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute<'a> {
    /// An attribute of LLVM, such as `noredzone`, `alignstack(32)` or `"frame-pointer"="all"`. The name and
    /// the value have no quotes, and the value is empty if there is none.
    Llvm { name: &'a str, value: &'a str },
    /// `#3`, whose text is in [`crate::LlvmText::attribute_groups`].
    Group(u32),
    /// The key of an MLIR attribute that the op's row does not list.
    Discardable(&'a str),
}

/// An entry of `!llvm.module.flags` or of `llvm.module_flags`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModuleFlag {
    pub name: String,
    /// The number or the string, without its type or its quotes.
    pub value: String,
    pub span: Span,
}

impl<'a> Attribute<'a> {
    /// Splits text such as `#0 nounwind "probe-stack"="inline-asm"` into its items.
    pub fn split(mut text: &'a str) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            text = text.trim_start();
            if text.is_empty() {
                return None;
            }
            let name = take_token(&mut text);
            if let Some(group) = name.strip_prefix('#').and_then(|number| number.parse().ok()) {
                return Some(Self::Group(group));
            }
            text = text.trim_start();
            let value = if let Some(rest) = text.strip_prefix('=') {
                text = rest.trim_start();
                take_token(&mut text)
            } else if let Some(rest) = text.strip_prefix('(') {
                let inside;
                (inside, text) = rest.split_once(')').unwrap_or((rest, ""));
                inside.trim()
            } else {
                ""
            };
            Some(Self::Llvm { name, value })
        })
    }
}

/// Takes a quoted string or a word from the front of the text. A word has at least one character.
fn take_token<'a>(text: &mut &'a str) -> &'a str {
    let token;
    (token, *text) = match text.strip_prefix('"') {
        Some(rest) => rest.split_once('"').unwrap_or((rest, "")),
        None => {
            let ends_word = |next: char| next.is_whitespace() || matches!(next, '=' | '(' | '"');
            let end = text.char_indices().skip(1).find(|&(_, next)| ends_word(next));
            text.split_at(end.map_or(text.len(), |(position, _)| position))
        }
    };
    token
}

impl<'a> OpRef<'a> {
    /// Visits the attributes of a function, a call or a global: the text that LLVM IR had, MLIR's
    /// `passthrough` list, and the properties that stand for an attribute of LLVM.
    pub fn for_each_attribute(self, mut visit: impl FnMut(Attribute<'a>)) {
        let context = self.context;
        for entry in self.body.attributes(self.op) {
            let key = &context[entry.name];
            if key == "ll.attributes" {
                Attribute::split(text_of(context, entry.value)).for_each(&mut visit);
            } else if matches!(key, "passthrough" | "target_specific_attrs") {
                let items = context[entry.value].as_array().unwrap_or(std::slice::from_ref(&entry.value));
                items.iter().for_each(|&item| visit(passed_through(context, item)));
            } else if let Some(name) = llvm_name(key) {
                visit(Attribute::Llvm { name, value: text_of(context, entry.value) });
            } else if !key.starts_with("ll.") && self.def().property(key).is_none() {
                visit(Attribute::Discardable(key));
            }
        }
    }

    /// The flags that the op lists, if it is an `llvm.module_flags`.
    pub fn module_flags(self) -> Option<impl Iterator<Item = ModuleFlag> + 'a> {
        if self.def() != &MODULE_FLAGS {
            return None;
        }
        let flags = self.kind("flags")?.as_array()?.iter();
        Some(flags.map(move |&flag| ModuleFlag::parse(text_of(self.context, flag), self.span())))
    }
}

impl Module {
    /// The value of an LLVM attribute of a function or a call, which may be in one of its groups. The value of a bare
    /// word is empty.
    pub fn attribute<'a>(&'a self, op: OpRef<'a>, wanted: &str) -> Option<&'a str> {
        let value_in = |attribute| match attribute {
            Attribute::Llvm { name, value } if name == wanted => Some(value),
            _ => None,
        };
        let mut found = None;
        op.for_each_attribute(|attribute| {
            found = found.or(match attribute {
                // Searching a group's text is much quicker than splitting it.
                Attribute::Group(number) => (self.llvm.attribute_groups.get(&number))
                    .filter(|text| text.contains(wanted))
                    .and_then(|text| Attribute::split(text).find_map(value_in)),
                _ => value_in(attribute),
            });
        });
        found
    }

    pub fn has_attribute(&self, op: OpRef, name: &str) -> bool {
        self.attribute(op, name).is_some()
    }
}

/// Whether a function of this name returns twice even without the attribute. GCC has the same rule, and pasted IR has
/// often lost its attributes.
pub fn is_known_to_return_twice(name: &str) -> bool {
    matches!(name.trim_start_matches('_'), "setjmp" | "sigsetjmp" | "savectx" | "vfork" | "getcontext")
}

impl ModuleFlag {
    /// Reads `!{i32 8, !"PIC Level", i32 2}` or `min, "PIC Level", 2 : i32`. A text of any other form becomes
    /// the name, so that no one takes it for a known flag.
    pub fn parse(text: &str, span: Span) -> Self {
        let parts = text.split_once('"').and_then(|(_, rest)| rest.split_once('"'));
        let (name, rest) = parts.unwrap_or((text, ""));
        let value = match rest.split('"').nth(1) {
            Some(string) => string,
            None => rest.split([' ', ',', ':', '}']).find(|word| word.parse::<i128>().is_ok()).unwrap_or(""),
        };
        Self { name: name.into(), value: value.into(), span }
    }
}

/// An item of `passthrough` is `"name"` or `["name", "value"]`.
fn passed_through(context: &Context, item: Attr) -> Attribute<'_> {
    match context[item].as_array() {
        Some(&[name, value]) => {
            Attribute::Llvm { name: text_of(context, name), value: text_of(context, value) }
        }
        _ => Attribute::Llvm { name: text_of(context, item), value: "" },
    }
}

/// The text of a string, or what stands between the angle brackets of a dialect's attribute.
fn text_of(context: &Context, attr: Attr) -> &str {
    match context[attr] {
        AttrKind::String(text) => &context[text],
        AttrKind::Opaque { text, .. } => {
            context[text].split_once('<').map_or("", |(_, inside)| inside.trim_end_matches('>').trim())
        }
        _ => "",
    }
}

/// The attribute of LLVM that MLIR's translation makes of a property.
fn llvm_name(property: &str) -> Option<&str> {
    Some(match property {
        "always_inline" => "alwaysinline",
        "denormal_fp_math" => "denormal-fp-math",
        "denormal_fp_math_f32" => "denormal-fp-math-f32",
        "fp_contract" => "fp-contract",
        "frame_pointer" => "frame-pointer",
        "inline_hint" => "inlinehint",
        "instrument_function_entry" => "instrument-function-entry",
        "instrument_function_exit" => "instrument-function-exit",
        "memory_effects" => "memory",
        "no_infs_fp_math" => "no-infs-fp-math",
        "no_inline" => "noinline",
        "no_nans_fp_math" => "no-nans-fp-math",
        "no_signed_zeros_fp_math" => "no-signed-zeros-fp-math",
        "no_unwind" => "nounwind",
        "optimize_none" => "optnone",
        "prefer_vector_width" => "prefer-vector-width",
        "reciprocal_estimates" => "reciprocal-estimates",
        "target_cpu" => "target-cpu",
        "target_features" => "target-features",
        "tune_cpu" => "tune-cpu",
        "uwtable_kind" => "uwtable",
        "will_return" => "willreturn",
        "convergent" | "vscale_range" => property,
        _ if property.starts_with("arm_") => property,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn attributes_split_at_spaces_outside_quotes_and_parentheses() {
        let text = r#"#12 ssp memory(argmem: read) "a b"="c d" alignstack = 32 "bare" cold"#;
        let llvm = |name, value| Attribute::Llvm { name, value };
        let wanted = [
            Attribute::Group(12),
            llvm("ssp", ""),
            llvm("memory", "argmem: read"),
            llvm("a b", "c d"),
            llvm("alignstack", "32"),
            llvm("bare", ""),
            llvm("cold", ""),
        ];
        assert_eq!(Vec::from_iter(Attribute::split(text)), wanted);
    }

    #[test]
    fn a_module_flag_reads_the_same_in_both_languages() {
        for (text, value) in [
            (r#"!{i32 8, !"Level", i32 2}"#, "2"),
            (r#"min, "Level", 2 : i32"#, "2"),
            (r#"!{i32 1, !"Level", !"high"}"#, "high"),
        ] {
            let flag = ModuleFlag::parse(text, Span::default());
            assert_eq!((&*flag.name, &*flag.value), ("Level", value));
        }
    }
}
