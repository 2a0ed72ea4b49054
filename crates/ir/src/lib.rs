//! Phiground's IR, shaped like MLIR: ops hold regions, regions hold blocks, blocks take arguments.
//!
//! A [`Module`] is a [`Context`] of interned names, types and attributes, and one [`Body`] for each op
//! that is isolated from above. Everything in a body is a `u32` id that is never reused, so an analysis
//! is a dense side table. What an op looks like and means is its row in [`dialects`].

mod affine;
pub mod analysis;
mod attributes;
mod body;
pub mod budget;
mod builder;
mod cloning;
mod context;
pub mod debug_info;
mod diagnostic;
pub mod dialects;
mod display;
mod edit;
mod escapes;
pub mod eval;
mod float_format;
mod graph_edit;
mod layout;
pub mod limits;
mod list;
mod llvm_text;
mod module;
mod names;
mod parallel;
mod queries;
mod renumber;
mod source_language;
mod source_map;
mod spelling;
pub mod table;
mod triple;
mod types;
pub mod verify;
mod view;
mod walk;

pub use affine::{AffineExpr, AffineMap, AffineOperator, AffineToken};
pub use attributes::{Attr, AttrKind, NamedAttr};
pub use body::{Block, Body, Def, Edge, Label, Op, Region, Value};
pub use builder::{Builder, Dialect};
pub use cloning::CloneMap;
pub use context::{Alias, Context};
pub use diagnostic::{Diagnostic, Note, Reference, Severity, Span, plural};
pub use display::{Speller, is_bare_identifier, shortened};
pub use escapes::{Escapes, write_quoted};
pub use float_format::FloatFormat;
pub use layout::{DataLayout, Layout};
pub use limits::MAX_NESTING;
pub use llvm_text::{LLVM_FLOATS, LlvmText, PhiText, write_llvm_name, write_llvm_symbol};
pub use module::{BodyId, Module, Unresolved};
pub use names::{Name, spread_hash};
pub use parallel::Turn;
pub use queries::{
    AddressOffset, Allocation, AtomicOp, AtomicUpdate, Attribute, BlockNumbers, Contents, Factor, GotoCase,
    ModuleFlag, Parameter, Product, Run, View, Visibility, is_known_to_return_twice,
};
pub use source_language::{SourceLanguage, Spelling};
pub use source_map::{BlockMark, FunctionMark, HeaderMark, LineMark, Listing, SourceMap, ValueMark};
pub use spelling::{SUBSCRIPTS, nearest, split_version, subscripted};
pub use table::{Meaning, OpDef};
pub use triple::{Architecture, System, Triple};
pub use types::{DYNAMIC, FloatKind, MemRefType, Signedness, StructType, Type, TypeKind};
pub use view::OpRef;
pub use walk::{Step, Walk};
