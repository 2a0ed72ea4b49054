//! What a file of LLVM IR says outside its functions and globals, as attributes of an MLIR module. Without them,
//! the MLIR that we print for it would be another program: one for x86-64, whose functions have no attributes.

use phiground_ir::{Attr, BodyId, Meaning, Module, ModuleFlag, OpRef, write_quoted};

// Each of these attributes is an array of pairs of strings.
const ATTRIBUTE_GROUPS: &str = "ll.attribute_groups";
const COMDATS: &str = "ll.comdats";
const MODULE_FLAGS: &str = "ll.module_flags";

/// The dictionary for the module around a file of LLVM IR, unless it would be empty.
pub fn module_attributes(module: &Module) -> Option<String> {
    let llvm = &module.llvm;
    let mut groups: Vec<_> = llvm.attribute_groups.iter().collect();
    groups.sort_unstable();
    let mut comdats: Vec<_> =
        llvm.comdats.iter().map(|(&name, kind)| (&module.context[name], kind)).collect();
    comdats.sort_unstable();
    // MLIR sorts the entries by their keys.
    let entries = [
        (ATTRIBUTE_GROUPS, array(groups.iter().map(|(number, text)| pair(&number.to_string(), text)))),
        (COMDATS, array(comdats.iter().map(|(name, kind)| pair(name, kind)))),
        (MODULE_FLAGS, array(llvm.module_flags.iter().map(|flag| pair(&flag.name, &flag.value)))),
        ("llvm.data_layout", llvm.data_layout.as_deref().map(quoted)),
        ("llvm.module_asm", array(llvm.module_assembly.iter().map(|(line, _)| quoted(line)))),
        ("llvm.target_triple", llvm.triple.as_deref().map(quoted)),
    ];
    let entries: Vec<_> =
        entries.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}", value?))).collect();
    (!entries.is_empty()).then(|| format!("{{{}}}", entries.join(", ")))
}

/// Reads what [`module_attributes`] has written back into `module.llvm`. The attributes that start with `llvm.` are
/// left alone, since their users look them up on the module op.
pub fn restore(module: &mut Module) {
    let modules: Vec<BodyId> = module
        .bodies
        .keys()
        .filter(|&id| module.owner(id).is_some_and(|op| op.meaning() == Meaning::Module))
        .collect();
    for id in modules {
        let Some(op) = module.owner(id) else { continue };
        let span = op.span();
        let [groups, comdats, flags] = [ATTRIBUTE_GROUPS, COMDATS, MODULE_FLAGS].map(|key| pairs(op, key));
        let Module { llvm, context, .. } = module;
        llvm.attribute_groups.extend(
            groups.into_iter().filter_map(|(number, text)| Some((number.parse::<u32>().ok()?, text))),
        );
        llvm.comdats.extend(comdats.into_iter().map(|(name, kind)| (context.name(&name), kind)));
        llvm.module_flags.extend(flags.into_iter().map(|(name, value)| ModuleFlag { name, value, span }));
    }
}

fn pairs(op: OpRef, key: &str) -> Vec<(String, String)> {
    let text = |attr| op.context.bytes(attr).map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    let items = op.kind(key).and_then(|list| list.as_array()).unwrap_or_default();
    let pair = |&item: &Attr| match *op.context[item].as_array()? {
        [first, second] => text(first).zip(text(second)),
        _ => None,
    };
    items.iter().filter_map(pair).collect()
}

fn array(items: impl Iterator<Item = String>) -> Option<String> {
    let items: Vec<String> = items.collect();
    (!items.is_empty()).then(|| format!("[{}]", items.join(", ")))
}

fn pair(first: &str, second: &str) -> String {
    format!("[{}, {}]", quoted(first), quoted(second))
}

fn quoted(text: &str) -> String {
    let mut out = String::new();
    write_quoted(&mut out, text.as_bytes());
    out
}
