//! Attributes of parameters and of functions, attribute groups, and calling conventions.

use phiground_ir::dialects::llvm::CALLING_CONVENTION;
use phiground_ir::{Attr, AttrKind, Diagnostic, NamedAttr, Span, Type};

use super::attribute_arguments::{broken_string_rule, check_arguments};
use super::draft::Draft;
use super::{Reader, faults, suggesting};
use crate::cursor::{ByteSet, Cursor, Parse, fail};
use crate::llvm::words::key;

/// What follows the word of a parameter's attribute.
#[derive(Clone, Copy)]
enum ArgumentKind {
    Nothing,
    Alignment,
    Number,
    Type,
    /// Something in parentheses that we keep as text.
    Text,
}

#[inline]
fn parameter_attribute(word: &str) -> Option<ArgumentKind> {
    Some(match word {
        "noundef" | "nonnull" | "signext" | "zeroext" | "noalias" | "readonly" | "writeonly" | "readnone"
        | "nocapture" | "immarg" | "returned" | "writable" | "dead_on_unwind" | "dead_on_return"
        | "inreg" | "nest" | "noext" | "nofree" | "allocalign" | "allocptr" | "swiftasync" | "swifterror"
        | "swiftself" => ArgumentKind::Nothing,
        "align" => ArgumentKind::Alignment,
        "dereferenceable" | "dereferenceable_or_null" | "alignstack" => ArgumentKind::Number,
        "byval" | "sret" | "byref" | "elementtype" | "inalloca" | "preallocated" => ArgumentKind::Type,
        "captures" | "range" | "nofpclass" | "initializes" => ArgumentKind::Text,
        _ => return None,
    })
}

/// The function attributes of LLVM 22, and the older ones that it upgrades. The list is sorted for binary search.
#[rustfmt::skip]
const FUNCTION_ATTRIBUTES: &[&str] = &[
    "alignstack", "allockind", "allocsize", "alwaysinline", "argmemonly", "builtin", "cold", "convergent",
    "coro_elide_safe", "coro_only_destroy_when_complete", "disable_sanitizer_instrumentation",
    "fn_ret_thunk_extern", "hot", "hybrid_patchable", "inaccessiblemem_or_argmemonly", "inaccessiblememonly",
    "inlinehint", "jumptable", "memory", "minsize", "mustprogress", "naked", "nobuiltin", "nocallback",
    "nocf_check", "nocreateundeforpoison", "nodivergencesource", "noduplicate", "nofree", "noimplicitfloat",
    "noinline", "nomerge", "nonlazybind", "noprofile", "norecurse", "noredzone", "noreturn", "nosanitize_bounds",
    "nosanitize_coverage", "nosync", "nounwind", "null_pointer_is_valid", "optdebug", "optforfuzzing", "optnone",
    "optsize", "preallocated", "presplitcoroutine", "readnone", "readonly", "returns_twice", "safestack",
    "sanitize_address", "sanitize_alloc_token", "sanitize_hwaddress", "sanitize_memory", "sanitize_memtag",
    "sanitize_numerical_stability", "sanitize_realtime", "sanitize_realtime_blocking", "sanitize_thread",
    "sanitize_type", "shadowcallstack", "skipprofile", "speculatable", "speculative_load_hardening", "ssp",
    "sspreq", "sspstrong", "strictfp", "uwtable", "vscale_range", "willreturn", "writeonly",
];

#[rustfmt::skip]
const CONVENTIONS: &[&str] = &[
    "fastcc", "coldcc", "ghccc", "anyregcc", "preserve_mostcc", "preserve_allcc", "preserve_nonecc", "swiftcc",
    "swifttailcc", "cxx_fast_tlscc", "tailcc", "cfguard_checkcc", "graalcc", "hhvmcc", "hhvm_ccc", "x86_stdcallcc",
    "x86_fastcallcc", "x86_thiscallcc", "x86_vectorcallcc", "x86_regcallcc", "x86_intrcc", "x86_64_sysvcc",
    "win64cc", "intel_ocl_bicc", "arm_apcscc", "arm_aapcscc", "arm_aapcs_vfpcc", "aarch64_vector_pcs",
    "aarch64_sve_vector_pcs", "aarch64_sme_preservemost_from_x0", "aarch64_sme_preservemost_from_x1",
    "aarch64_sme_preservemost_from_x2", "msp430_intrcc", "avr_intrcc", "avr_signalcc", "m68k_rtdcc", "ptx_kernel",
    "ptx_device", "spir_func", "spir_kernel", "amdgpu_vs", "amdgpu_ls", "amdgpu_hs", "amdgpu_es", "amdgpu_gs",
    "amdgpu_ps", "amdgpu_cs", "amdgpu_cs_chain", "amdgpu_cs_chain_preserve", "amdgpu_kernel", "amdgpu_gfx",
    "amdgpu_gfx_whole_wave", "riscv_vector_cc", "riscv_vls_cc", "cheriot_compartmentcallcc",
    "cheriot_compartmentcalleecc", "cheriot_librarycallcc",
];

impl Reader<'_> {
    /// Reads the attributes of a parameter, an argument or a result, and returns their dictionary if there are
    /// any. Old text leaves the type of `byval` and `sret` to the `pointee`.
    #[inline]
    pub(super) fn parameter_attributes(&mut self, pointee: Option<Type>) -> Parse<Option<Attr>> {
        let may_be_attribute = |cursor: &Cursor| matches!(cursor.peek(), b'a'..=b'z' | b'"');
        let mut ahead = self.cursor;
        if !may_be_attribute(&ahead) {
            Ok(None)
        } else if ahead.eat("noundef") && !may_be_attribute(&ahead) {
            // clang gives nearly every argument this attribute alone, so its dictionary is made only once.
            match self.only_noundef {
                Some(_) => self.cursor = ahead,
                None => self.only_noundef = self.some_parameter_attributes(pointee)?,
            }
            Ok(self.only_noundef)
        } else {
            self.some_parameter_attributes(pointee)
        }
    }

    fn some_parameter_attributes(&mut self, pointee: Option<Type>) -> Parse<Option<Attr>> {
        let mut entries = Vec::new();
        while matches!(self.cursor.peek(), b'a'..=b'z' | b'"')
            && let Some(entry) = self.parameter_attribute(pointee)?
        {
            entries.retain(|earlier: &NamedAttr| earlier.name != entry.name);
            entries.push(entry);
            if entries.len() > MAX_PARAMETER_ATTRIBUTES {
                return self.cursor.expected("an end to these attributes");
            }
        }
        Ok((!entries.is_empty()).then(|| self.context().intern_attr(AttrKind::Dictionary(entries.into()))))
    }

    fn parameter_attribute(&mut self, pointee: Option<Type>) -> Parse<Option<NamedAttr>> {
        let start = self.cursor.position();
        let word = self.cursor.peek_word();
        if self.cursor.peek() == b'"' {
            let name = ["ll.\"", self.cursor.quoted()?, "\""].concat();
            let value = if self.cursor.eat("=") {
                ["=\"", self.cursor.quoted()?, "\""].concat()
            } else {
                String::new()
            };
            let value = self.context().string_attr(value.as_bytes());
            return Ok(Some(self.context().named_attr(&name, value)));
        }
        let Some(kind) = parameter_attribute(word) else { return Ok(None) };
        self.cursor.advance(word.len());
        if matches!(kind, ArgumentKind::Number | ArgumentKind::Text) {
            check_arguments(word, self.cursor, false)?;
        }
        let is_open = !matches!(kind, ArgumentKind::Nothing | ArgumentKind::Text) && self.cursor.eat("(");
        let value = match kind {
            ArgumentKind::Nothing => Attr::UNIT,
            ArgumentKind::Alignment => {
                self.alignment().map(|bytes| self.context().int_attr(bytes, Type::I64))?
            }
            ArgumentKind::Number => {
                let number: u64 = self.cursor.natural("a number of bytes")?;
                self.context().int_attr(number.into(), Type::I64)
            }
            ArgumentKind::Type => match if is_open { Some(self.any_type()?.0) } else { pointee } {
                Some(ty) => self.context().type_attr(ty),
                None => {
                    return fail(
                        self.cursor.span_from(start),
                        format!("{word} needs a type, as in {word}(i32)"),
                    );
                }
            },
            ArgumentKind::Text => {
                self.bracketed(b'(').map(|text| self.context().string_attr(text.as_bytes()))?
            }
        };
        if is_open {
            self.cursor.expect(")")?;
        } else if matches!(kind, ArgumentKind::Type) {
            self.tolerate(self.cursor.span_from(start), faults::OLD_TYPED_ATTRIBUTE);
        }
        let prefix = if matches!(kind, ArgumentKind::Text) { "ll." } else { "llvm." };
        Ok(Some(self.context().named_attr(&[prefix, word].concat(), value)))
    }

    /// Sets `arg_attrs` or `res_attrs`, unless nothing has an attribute.
    pub(super) fn set_parameters(&mut self, op: &mut Draft, key: &str, dictionaries: &[Option<Attr>]) {
        if dictionaries.iter().any(Option::is_some) {
            let context = self.context();
            let mut or_empty = |dictionary: &Option<Attr>| {
                dictionary.unwrap_or_else(|| context.intern_attr(AttrKind::Dictionary([].into())))
            };
            let list = AttrKind::Array(dictionaries.iter().map(&mut or_empty).collect());
            let list = context.intern_attr(list);
            self.set(op, key, list);
        }
    }

    /// Reads the attributes of a function or a call, and the groups of them that it mentions.
    pub(super) fn function_attributes(&mut self, op: &mut Draft) -> Parse {
        let start = self.cursor.position();
        let mut text = String::new();
        self.more_function_attributes(&mut text)?;
        self.note_function_attributes(&text, true, self.cursor.span_from(start));
        self.set_text(op, key::ATTRIBUTES, &text);
        Ok(())
    }

    /// Reads attributes and mentions of groups for as long as they come, and appends their text.
    pub(super) fn more_function_attributes(&mut self, text: &mut String) -> Parse {
        loop {
            let start = self.cursor.position();
            if self.cursor.peek() == b'#' && self.cursor.peek_at(1).is_ascii_digit() {
                let group = self.group_number()?;
                self.links.group_mentions.push((group, self.cursor.span_from(start)));
                if self.omissions.groups.contains(&group) {
                    continue;
                }
            } else if self.at_function_attribute() && !self.at_label() {
                self.skip_attribute(false)?;
            } else {
                return Ok(());
            }
            text.extend([if text.is_empty() { "" } else { " " }, &self.kept_from(start)]);
        }
    }

    /// Adds a suggestion to an error that may be about a misspelt attribute.
    pub(super) fn suggesting_attribute(&self, error: Diagnostic) -> Box<Diagnostic> {
        suggesting(error, "", self.cursor.peek_word(), FUNCTION_ATTRIBUTES)
    }

    fn group_number(&mut self) -> Parse<u32> {
        self.cursor.expect("#")?;
        self.cursor.natural("the number of an attribute group")
    }

    fn at_function_attribute(&self) -> bool {
        self.cursor.peek() == b'"' || FUNCTION_ATTRIBUTES.binary_search(&self.cursor.peek_word()).is_ok()
    }

    /// Moves past one attribute of a function, and checks its arguments.
    fn skip_attribute(&mut self, is_in_group: bool) -> Parse {
        let start = self.cursor.position();
        let is_known = self.at_function_attribute();
        let is_string = self.cursor.peek() == b'"';
        let word_or_string = |this: &mut Self| {
            if is_string { this.cursor.quoted() } else { Ok(this.cursor.take(&ByteSet::WORD)) }
        };
        let key = word_or_string(self)?;
        let mut value = "";
        if !is_string && (is_known || key == "align") {
            check_arguments(key, self.cursor, is_in_group)?;
        }
        if self.cursor.eat("=") {
            value = word_or_string(self)?;
        } else if !is_string && self.cursor.peek() == b'(' {
            self.bracketed(b'(')?;
        }
        match broken_string_rule(key, value) {
            Some(wanted) => {
                fail(self.cursor.span_from(start), format!("the value of \"{key}\" must be {wanted}"))
            }
            None => Ok(()),
        }
    }

    /// Reads `attributes #0 = { ... }`.
    pub(super) fn attribute_group(&mut self) -> Parse {
        self.cursor.expect("attributes")?;
        let group = self.group_number()?;
        self.cursor.expect("=")?;
        let opening = self.cursor.position();
        self.cursor.expect("{")?;
        if self.cursor.peek() == b'}' {
            self.tolerate(self.cursor.span_from(opening), faults::EMPTY_GROUP);
        }
        // `text` is printed back, and has only the attributes that LLVM 22 knows. `whole` has them all.
        let mut text = String::new();
        let mut is_optnone = false;
        let whole = self.module.llvm.attribute_groups.remove(&group);
        let mut whole = whole.unwrap_or_default();
        while !self.cursor.eat("}") {
            let start = self.cursor.position();
            let word = self.cursor.peek_word();
            is_optnone |= word == "optnone";
            let is_known = self.at_function_attribute();
            let may_be_new = self.cursor.peek().is_ascii_lowercase()
                && !matches!(word, "attributes" | "define" | "declare");
            if !is_known && !may_be_new {
                return self.cursor.expected("'}'");
            }
            self.skip_attribute(true)?;
            whole.extend([&self.kept_from(start), " "]);
            if is_known || word == "align" {
                text.extend([&self.kept_from(start), " "])
            } else {
                self.tolerate(self.cursor.span_from(start), faults::UNKNOWN_ATTRIBUTE)
            }
        }
        self.module.llvm.attribute_groups.insert(group, whole);
        // LLVM refuses an empty group, so it counts as missing.
        if !text.is_empty() {
            self.links.groups.insert(group, is_optnone);
            self.note_attribute_group(group, &text);
            self.footer_line(b'#').push_str(&format!("attributes #{group} = {{ {text}}}\n"));
        }
        Ok(())
    }

    pub(super) fn calling_convention(&mut self, op: &mut Draft) -> Parse {
        let start = self.cursor.position();
        let word = self.cursor.peek_word();
        let prefixes = ["amdgpu_", "spir_", "ptx_", "aarch64_"];
        let is_numbered =
            word.strip_prefix("cc").is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_digit()));
        let is_next =
            is_numbered || word.ends_with("cc") || prefixes.iter().any(|prefix| word.starts_with(prefix));
        if !is_next
            || self.cursor.eat("ccc")
            || CONVENTIONS.contains(&word) && self.eat_case(op, "CConv", CALLING_CONVENTION)
        {
            return Ok(());
        }
        if !is_numbered && !CONVENTIONS.contains(&word) {
            let error = Diagnostic::error(
                Span::new(start, start + word.len()),
                format!("there is no calling convention {word}"),
            );
            return Err(suggesting(error, "", word, CONVENTIONS));
        }
        self.cursor.advance(word.len());
        if word == "cc" {
            self.cursor.natural::<u16>("the number of a calling convention")?;
        } else if self.cursor.peek() == b'(' {
            self.bracketed(b'(')?;
        }
        let text = self.kept_from(start);
        self.set_text(op, key::CONVENTION, &text);
        Ok(())
    }
}

/// Far more attributes than LLVM has kinds of. The limit keeps the search for repeated ones short.
const MAX_PARAMETER_ATTRIBUTES: usize = 100;
