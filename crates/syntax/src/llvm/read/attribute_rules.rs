//! Where LLVM lets an attribute stand: on which types, and beside which other attributes.

use phiground_ir::{Attr, Context, Diagnostic, Name, Span, StructType, Type, TypeKind};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Reader;
use crate::cursor::{ByteSet, Cursor, Lexicon, Parse, fail};

#[rustfmt::skip]
const ONLY_ON_POINTERS: &[&str] = &[
    "allocptr", "byref", "byval", "captures", "dead_on_return", "dead_on_unwind", "dereferenceable",
    "dereferenceable_or_null", "elementtype", "inalloca", "initializes", "nest", "noalias", "nocapture", "nonnull",
    "preallocated", "readnone", "readonly", "sret", "swifterror", "writable", "writeonly",
];
#[rustfmt::skip]
const ALLOWED_ON_RESULTS: &[&str] = &[
    "align", "alignstack", "dereferenceable", "dereferenceable_or_null", "inreg", "noalias", "noext", "nofpclass",
    "nonnull", "noundef", "range", "signext", "zeroext",
];
/// No two attributes of one row may stand together on a parameter.
const EXCLUSIVE_ON_PARAMETERS: &[&[&str]] = &[
    &["signext", "zeroext"],
    &["readnone", "readonly", "writeonly"],
    &["readnone", "readonly", "writable"],
    &["byval", "byref", "inalloca", "preallocated", "nest", "sret"],
    &["byval", "byref", "inalloca", "preallocated", "nest", "inreg"],
    &["inalloca", "readonly"],
    &["sret", "returned"],
];
const EXCLUSIVE_ON_FUNCTIONS: &[&[&str]] = &[
    &["noinline", "alwaysinline"],
    &["optnone", "optdebug", "optsize"],
    &["optnone", "optdebug", "minsize"],
    &["sanitize_realtime", "sanitize_realtime_blocking"],
];
/// At most one parameter of a function may have each of these.
const ON_ONE_PARAMETER: &[&str] =
    &["sret", "returned", "nest", "inalloca", "swiftself", "swiftasync", "swifterror"];

/// A parameter or a result, of a function or of a call.
#[derive(Clone, Copy)]
pub struct Attributed {
    pub attributes: Option<Attr>,
    pub ty: Type,
    pub span: Span,
}

/// Whose parameters and result are being checked.
#[derive(Clone, Copy)]
pub struct Signature {
    pub is_call: bool,
    /// Intrinsics and inline assembly may have `immarg` and `elementtype`.
    pub is_built_in: bool,
    /// How many parameters come before any variable arguments.
    pub fixed: usize,
}

/// The lists of attributes that have occurred. A text repeats the same few, and each is checked once.
#[derive(Default)]
pub struct AttributeUses {
    /// The lists that fit their places, and whether each concerns the other parameters too, as `sret` does.
    fitting: FxHashMap<AttributePlace, bool>,
    /// The first place of each list of a function's attributes, and whether that is a call's.
    of_functions: FxHashMap<(Name, bool), Span>,
    /// The attributes of each group that some rule is about.
    groups: FxHashMap<u32, Vec<&'static str>>,
}

/// A list of attributes on a parameter or a result of some type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct AttributePlace {
    attributes: Attr,
    ty: Type,
    is_result: bool,
}

impl Reader<'_> {
    /// Checks the attributes of the result and the parameters of a function or a call.
    #[inline]
    pub(super) fn check_attributes(
        &mut self,
        result: Attributed,
        parameters: &[Attributed],
        of: Signature,
    ) -> Parse {
        self.check_fit(result, true)?;
        let mut concerns_others = false;
        for &parameter in parameters {
            concerns_others |= self.check_fit(parameter, false)?;
        }
        if concerns_others { self.check_together(result.ty, parameters, of) } else { Ok(()) }
    }

    /// Checks that the attributes suit their type and each other. Returns whether they concern the other parameters
    /// too.
    #[inline]
    fn check_fit(&mut self, Attributed { attributes, ty, span }: Attributed, is_result: bool) -> Parse<bool> {
        let Some(attributes) = attributes else { return Ok(false) };
        if Some(attributes) == self.only_noundef && ty != Type::VOID {
            return Ok(false);
        }
        let place = AttributePlace { attributes, ty, is_result };
        if let Some(&concerns_others) = self.attribute_uses.fitting.get(&place) {
            return Ok(concerns_others);
        }
        let context = &self.module.context;
        let words = parameter_words(context, Some(attributes));
        for (entry, &word) in context[attributes].as_dictionary().unwrap_or_default().iter().zip(&words) {
            if is_result && !ALLOWED_ON_RESULTS.contains(&word) && !word.starts_with('"') {
                return fail(span, format!("a result cannot have the attribute {word}"));
            }
            if let Some(wanted) = unmet_need(context, word, entry.value, ty) {
                return fail(span, format!("{word} needs {wanted}, not {}", self.show(ty)));
            }
            if !matches!(word, "sret" | "elementtype")
                && let Some(pointee) = context[entry.value].as_type()
                && has_no_size(context, pointee)
            {
                return fail(span, format!("{word} needs a type with a size, not {}", self.show(pointee)));
            }
        }
        exclusive(&words, EXCLUSIVE_ON_PARAMETERS, span)?;
        if words.contains(&"immarg") && words.iter().any(|word| !matches!(*word, "immarg" | "range")) {
            return fail(span, "immarg cannot stand with any attribute but range");
        }
        let concerns_others = words
            .iter()
            .any(|word| ON_ONE_PARAMETER.contains(word) || matches!(*word, "immarg" | "elementtype"));
        self.attribute_uses.fitting.insert(place, concerns_others);
        Ok(concerns_others)
    }

    /// Checks the rules that span several parameters.
    fn check_together(&self, result: Type, parameters: &[Attributed], of: Signature) -> Parse {
        let context = &self.module.context;
        let mut taken = SmallVec::<[&str; 4]>::new();
        for (position, parameter) in parameters.iter().enumerate() {
            for word in parameter_words(context, parameter.attributes) {
                let rule = match word {
                    _ if taken.contains(&word) => "is on an earlier parameter too, and only one may have it",
                    "sret" if position >= of.fixed => "cannot be on a variable argument",
                    "sret" if position > 1 => "must be on the first or the second parameter",
                    "sret" if !of.is_call && result != Type::VOID => "needs a function that returns void",
                    "inalloca" if position + 1 < parameters.len() => "must be on the last parameter",
                    "returned" if parameter.ty != result && context[result].element().is_none() => {
                        "needs a parameter of the type that the function returns"
                    }
                    "immarg" | "elementtype" if !of.is_built_in => "is only for the parameters of intrinsics",
                    _ => {
                        taken.extend(ON_ONE_PARAMETER.contains(&word).then_some(word));
                        continue;
                    }
                };
                return fail(parameter.span, format!("{word} {rule}"));
            }
        }
        Ok(())
    }

    /// Notes the attributes of a function or a call. They are checked at the end, since their groups may be defined
    /// later.
    pub(super) fn note_function_attributes(&mut self, text: &str, is_call: bool, span: Span) {
        if !text.is_empty() {
            let text = self.context().name(text);
            self.attribute_uses.of_functions.entry((text, is_call)).or_insert(span);
        }
    }

    pub(super) fn note_attribute_group(&mut self, group: u32, text: &str) {
        let words = self.attribute_uses.groups.entry(group).or_default();
        words.extend(words_with_rules(text));
        words.sort_unstable();
        words.dedup();
    }

    pub(super) fn check_function_attributes(&self) -> Parse {
        let mut lists: Vec<_> = self.attribute_uses.of_functions.iter().collect();
        lists.sort_by_key(|list| list.1);
        let groups = &self.attribute_uses.groups;
        for (&(text, is_call), &span) in lists {
            let text = &self.module.context[text];
            let mentioned =
                text.split(' ').filter_map(|word| groups.get(&word.strip_prefix('#')?.parse().ok()?));
            let mut words = words_with_rules(text);
            words.extend(mentioned.flatten());
            exclusive(&words, EXCLUSIVE_ON_FUNCTIONS, span)?;
            if words.contains(&"optnone") && !words.contains(&"noinline") {
                return fail(span, "optnone needs noinline beside it");
            }
            if !is_call && words.contains(&"builtin") {
                return fail(span, "builtin is an attribute of calls, not of functions");
            }
        }
        Ok(())
    }
}

/// The words of a parameter's attributes, in their order.
fn parameter_words(context: &Context, attributes: Option<Attr>) -> SmallVec<[&str; 8]> {
    let entries = attributes.and_then(|attributes| context[attributes].as_dictionary()).unwrap_or_default();
    entries.iter().map(|entry| context[entry.name].split_once('.').unwrap_or_default().1).collect()
}

/// The attributes of a function that some rule is about, each once.
fn words_with_rules(text: &str) -> Vec<&'static str> {
    let mut cursor = Cursor::new(text, 0..text.len(), Lexicon::Llvm);
    let mut words = Vec::new();
    while !cursor.at_end() {
        cursor.skip_to(|byte| byte.is_ascii_lowercase());
        let word = cursor.take(&ByteSet::WORD);
        let mut with_rules = EXCLUSIVE_ON_FUNCTIONS.iter().copied().flatten().chain(&["builtin"]);
        words.extend(with_rules.find(|&&known| known == word && !words.contains(&known)));
    }
    words
}

/// Fails if two of the words are in one of the rows.
fn exclusive(words: &[&str], rows: &[&[&str]], span: Span) -> Parse {
    for row in rows {
        let mut present = row.iter().filter(|word| words.contains(word));
        if let Some((one, other)) = present.next().zip(present.next()) {
            let error =
                Diagnostic::error(span, format!("the attributes {one} and {other} exclude each other"));
            return Err(error.help("delete one of them").into());
        }
    }
    Ok(())
}

/// The kind of type that the attribute `word` needs, unless `ty` is of that kind.
fn unmet_need(context: &Context, word: &str, value: Attr, ty: Type) -> Option<&'static str> {
    let kind = &context[ty];
    let scalar = context.scalar_of(ty);
    let (fits, wanted) = match word {
        "signext" | "zeroext" | "allocalign" => (kind.int_width().is_some(), "an integer"),
        "align" => (context[scalar].is_pointer(), "a pointer"),
        "noundef" => (ty != Type::VOID, "a value"),
        "nofpclass" => (holds_only_floats(context, ty), "a float"),
        "range" => {
            let written = context[value]
                .as_name()
                .and_then(|text| context[text].split(['(', ' ']).find(|word| !word.is_empty()));
            (written == Some(&context.show_type(scalar)), "the integer type that it names")
        }
        _ => (kind.is_pointer() || !ONLY_ON_POINTERS.contains(&word), "a pointer"),
    };
    (!fits).then_some(wanted)
}

/// Fast-math flags and `nofpclass` are for floats, and for vectors, arrays and literal structs of one float type.
pub fn holds_only_floats(context: &Context, ty: Type) -> bool {
    match &context[ty] {
        TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => {
            holds_only_floats(context, *element)
        }
        TypeKind::Struct(StructType { name: None, fields: Some(fields), .. }) => {
            fields.first().is_some_and(|&first| {
                fields.iter().all(|&field| field == first) && holds_only_floats(context, first)
            })
        }
        kind => matches!(kind, TypeKind::Float(_)),
    }
}

fn has_no_size(context: &Context, ty: Type) -> bool {
    matches!(
        context[ty],
        TypeKind::Void | TypeKind::LlvmFunction { .. } | TypeKind::Struct(StructType { fields: None, .. })
    )
}
