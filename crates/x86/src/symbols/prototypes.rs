//! The prototypes that functions of the C library have on x86-64 Linux.
//!
//! A prototype is written as a letter for each parameter, a `>`, and a letter for each result: `i` is an `int`,
//! `l` a 64-bit integer, `p` a pointer, `f` a `float`, `d` a `double`, `q` an `fp128`, and `.` the variable
//! arguments. A struct or an array is its members.
//!
//! The table lists only functions that depend on no struct and no constant of a platform's headers. A
//! declaration with the listed prototype therefore means the same on every target, but for the few cases that
//! [`crate::portability`] names.

use std::sync::LazyLock;

use phiground_ir::{Context, FloatFormat, OpRef, Type, TypeKind};
use rustc_hash::FxHashMap;

use super::for_format;

#[rustfmt::skip]
const WITHOUT_FLOAT_TWIN: &[(&str, &str)] = &[
    // Input and output. A `FILE` is only ever handled through its pointer.
    (">i", "getchar getchar_unlocked"),
    ("i>i", "putchar putchar_unlocked close isatty"),
    ("p>i", "puts fgetc getc fclose fflush feof ferror fileno remove unlink"),
    ("p>", "perror rewind clearerr"),
    ("p>l", "ftell"),
    (">p", "tmpfile"),
    ("ip>i", "fputc putc ungetc"),
    ("pp>i", "fputs rename vprintf vscanf"),
    ("pp>p", "fopen"),
    ("pip>p", "fgets"),
    ("ppp>p", "freopen"),
    ("ppp>i", "vfprintf vsprintf vfscanf vsscanf"),
    ("plpp>i", "vsnprintf"),
    ("plilpp>i", "__vsnprintf_chk"),
    ("ppp>l", "getline"),
    ("ppip>l", "getdelim"),
    ("pli>i", "fseek"),
    ("ppil>i", "setvbuf"),
    ("pllp>l", "fread fwrite"),
    ("ipl>l", "read write"),
    ("p.>i", "printf scanf __isoc99_scanf __isoc23_scanf"),
    ("ip.>i", "dprintf __printf_chk"),
    ("pp.>i", "fprintf sprintf asprintf fscanf sscanf __isoc99_fscanf __isoc99_sscanf __isoc23_fscanf __isoc23_sscanf"),
    ("pip.>i", "__fprintf_chk"),
    ("plp.>i", "snprintf"),
    ("pilp.>i", "__sprintf_chk"),
    ("plilp.>i", "__snprintf_chk"),
    // Memory and strings.
    ("l>p", "malloc"),
    ("ll>p", "calloc aligned_alloc"),
    ("pl>p", "realloc strndup"),
    ("pll>i", "posix_memalign"),
    ("p>", "free"),
    ("pl>", "bzero"),
    ("p>l", "strlen"),
    ("pl>l", "strnlen"),
    ("pp>l", "strspn strcspn"),
    ("p>p", "strdup getenv"),
    ("pi>p", "strchr strrchr"),
    ("pp>p", "strcpy stpcpy strcat strstr strcasestr strpbrk strtok strsep"),
    ("ppp>p", "strtok_r"),
    ("pp>i", "strcmp strcoll strcasecmp"),
    ("ppl>i", "memcmp bcmp strncmp strncasecmp"),
    ("ppl>p", "memcpy memmove strncpy strncat __strcpy_chk __stpcpy_chk __strcat_chk"),
    ("ppll>p", "__memcpy_chk __memmove_chk __strncpy_chk __strncat_chk"),
    ("pil>p", "memset memchr"),
    ("pill>p", "__memset_chk"),
    ("i>i", "isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit"),
    ("i>i", "isascii toascii tolower toupper"),
    // Numbers.
    ("p>i", "atoi"),
    ("p>l", "atol atoll"),
    ("p>d", "atof"),
    ("pp>d", "strtod"),
    ("pp>f", "strtof"),
    ("ppi>l", "strtol strtoul strtoll strtoull __isoc23_strtol __isoc23_strtoul __isoc23_strtoll __isoc23_strtoull"),
    ("i>i", "abs ffs"),
    ("l>l", "labs llabs"),
    ("ii>l", "div"),
    ("ll>ll", "ldiv lldiv"),
    ("dd>d", "cabs carg"),
    (">i", "rand"),
    (">l", "random lrand48 mrand48"),
    (">d", "drand48"),
    ("l>", "srand48"),
    ("i>", "srand srandom"),
    ("pllp>", "qsort"),
    ("ppllp>p", "bsearch"),
    // The process and the time.
    (">", "abort"),
    ("i>", "exit _Exit _exit"),
    ("p>i", "atexit system"),
    (">i", "getpid"),
    ("i>i", "sleep usleep raise"),
    (">l", "clock"),
    ("p>l", "time"),
    ("ll>d", "difftime"),
    // What glibc's headers and the Itanium C++ ABI make of the source.
    (">p", "__errno_location __ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc"),
    ("ppip>", "__assert_fail"),
    (">", "__cxa_pure_virtual __cxa_deleted_virtual __cxa_throw_bad_array_new_length __stack_chk_fail"),
    ("p>i", "__cxa_guard_acquire"),
    ("p>", "__cxa_guard_release __cxa_guard_abort"),
    ("ppp>i", "__cxa_atexit __cxa_thread_atexit"),
    ("l>p", "__cxa_allocate_exception"),
    ("ppp>", "__cxa_throw"),
    ("pppl>p", "__dynamic_cast"),
];

/// The functions of libm for `double`. Each also exists for `float` and `fp128`.
#[rustfmt::skip]
const WITH_FLOAT_TWIN: &[(&str, &str)] = &[
    ("d>d", "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp10 exp2 expm1 fabs floor lgamma log"),
    ("d>d", "log10 log1p log2 logb nearbyint rint round sin sinh sqrt tan tanh tgamma trunc"),
    ("dd>d", "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder"),
    ("ddd>d", "fma"),
    ("di>d", "ldexp scalbn"),
    ("dp>d", "frexp modf"),
    ("dpp>", "sincos"),
    ("p>d", "nan"),
    ("d>l", "llrint llround lrint lround"),
];

/// No function of the table has more parameters, and no aggregate in the table has more members.
const MAX_LETTERS: usize = 16;

static PROTOTYPES: LazyLock<FxHashMap<String, String>> = LazyLock::new(|| {
    let rows = |table: &'static [(&str, &str)]| {
        table.iter().flat_map(|&(prototype, names)| names.split(' ').map(move |name| (name, prototype)))
    };
    let twins =
        [(FloatFormat::Single, "f"), (FloatFormat::Quad, "q")].into_iter().flat_map(|(format, letter)| {
            rows(WITH_FLOAT_TWIN)
                .map(move |(name, prototype)| (for_format(name, format), prototype.replace('d', letter)))
        });
    let listed = rows(WITHOUT_FLOAT_TWIN).chain(rows(WITH_FLOAT_TWIN));
    listed.map(|(name, prototype)| (name.into(), prototype.into())).chain(twins).collect()
});

/// Whether the op is a function with the prototype that the table has for `name`.
pub fn has_library_prototype(name: &str, op: OpRef) -> bool {
    PROTOTYPES.get(name).is_some_and(|wanted| prototype_of(op).as_ref() == Some(wanted))
}

/// Whether the table lists the name.
pub fn is_listed(name: &str) -> bool {
    PROTOTYPES.contains_key(name)
}

fn prototype_of(function: OpRef) -> Option<String> {
    let (inputs, results) = function.signature()?;
    let mut letters = String::new();
    for (position, &ty) in inputs.iter().enumerate() {
        let parameter = function.parameter(position);
        if parameter.by_value().or(parameter.struct_return()).is_some() {
            return None;
        }
        add_letters(function.context, ty, &mut letters)?;
    }
    letters.push_str(if function.is_variadic() { ".>" } else { ">" });
    results.iter().try_for_each(|&ty| add_letters(function.context, ty, &mut letters))?;
    Some(letters)
}

fn add_letters(context: &Context, ty: Type, letters: &mut String) -> Option<()> {
    let letter = |ty: Type| match ty {
        Type::I32 => Some('i'),
        Type::I64 | Type::INDEX => Some('l'),
        Type::PTR => Some('p'),
        Type::F32 => Some('f'),
        Type::F64 => Some('d'),
        _ => (FloatFormat::of(&context[ty]) == Some(FloatFormat::Quad)).then_some('q'),
    };
    if matches!(context[ty], TypeKind::Struct(_) | TypeKind::Array { .. }) {
        for member in (0..MAX_LETTERS as u64).map_while(|position| context[ty].member(position)) {
            letters.push(letter(member)?);
        }
    } else {
        letters.push(letter(ty)?);
    }
    (letters.len() < MAX_LETTERS).then_some(())
}
