//! [`Check`], which every rule of the verifier is given, and the comparisons that many rules share.

use crate::analysis::Symbols;
use crate::spelling::nearest;
use crate::{Body, BodyId, Diagnostic, Module, Name, OpRef, Span, Type, TypeKind, Value, plural};

pub type CheckResult<T = ()> = Result<T, Box<Diagnostic>>;

/// The op that is being verified, with its surroundings. By the time a row's own rule runs, the op has the
/// operands, results, properties, regions and edges that the row lists. Any other op, even its parent, may be
/// broken in any way.
pub struct Check<'a> {
    pub module: &'a Module,
    pub symbols: &'a Symbols,
    pub body: BodyId,
    pub op: OpRef<'a>,
}

impl<'a> Check<'a> {
    /// An error at the op. The op's name is put in front of the message, so the message starts with a verb.
    pub fn error(&self, message: impl AsRef<str>) -> Diagnostic {
        Diagnostic::error(self.op.span(), format!("{} {}", self.op.shown_name(), message.as_ref()))
    }

    /// Fails with an [`error`](Self::error) unless the condition holds.
    #[inline]
    pub fn require(&self, holds: bool, message: impl FnOnce() -> String) -> CheckResult {
        if holds { Ok(()) } else { Err(self.failure(message)) }
    }

    #[cold]
    #[inline(never)]
    fn failure(&self, message: impl FnOnce() -> String) -> Box<Diagnostic> {
        self.error(message()).into()
    }

    pub fn kind(&self, ty: Type) -> &'a TypeKind {
        &self.op.context[ty]
    }

    /// A type as messages spell it.
    pub fn show(&self, ty: Type) -> String {
        self.op.context.show_type(ty)
    }

    pub fn show_value(&self, value: Value) -> String {
        self.op.body.show_value(self.op.context, value)
    }

    /// The op that directly holds this one, isolated or not.
    pub fn parent(&self) -> Option<OpRef<'a>> {
        let inside = self.op.body.parent(self.op.op).map(|parent| self.module.view(self.body, parent));
        inside.or_else(|| self.module.owner(self.body))
    }

    /// The body of an isolated op, such as a function.
    pub fn body_of(&self, op: OpRef) -> Option<&'a Body> {
        op.body.inner(op.op).map(|inner| &self.module.bodies[inner])
    }

    /// Whether an isolated op has any block. A function that is only declared has none.
    pub fn has_blocks(&self, op: OpRef) -> bool {
        self.body_of(op).is_some_and(|body| body.entry(Body::ROOT).is_some())
    }

    /// The op that defines a symbol that this op uses.
    pub fn resolve(&self, name: Name) -> CheckResult<OpRef<'a>> {
        let context = self.op.context;
        let Some((body, op)) = self.symbols.resolve(self.body, name) else {
            let error = self.error(format!("uses {}, which is not defined", context.show_symbol(name)));
            let visible = self.symbols.visible(self.body).map(|name| &context[name]);
            return Err(Box::new(match nearest(&context[name], visible) {
                Some(near) => error.help(format!("did you mean @{near}?")),
                None => error,
            }));
        };
        Ok(self.module.view(body, op))
    }

    /// Checks that the `values` which the op hands to a receiver have the `wanted` number and types. In an
    /// error, `verb` says what the op does ("passes", "yields"), and `receiver` gives the receiver with its
    /// own verb ("^loop takes") and its place.
    pub fn hands_over(
        &self,
        verb: &str,
        values: &[Value],
        wanted: impl ExactSizeIterator<Item = Type> + Clone,
        receiver: impl FnOnce() -> (String, Span),
    ) -> CheckResult {
        let body = self.op.body;
        let mismatch = values.iter().zip(wanted.clone()).find(|&(&value, ty)| body.type_of(value) != ty);
        if values.len() == wanted.len() && mismatch.is_none() {
            return Ok(());
        }
        let (receiver, place) = receiver();
        let message = match mismatch {
            Some((&value, ty)) if values.len() == wanted.len() => {
                let name = self.show_value(value);
                let actual = self.show(body.type_of(value));
                format!("{verb} {name} of type {actual} where {receiver} {}", self.show(ty))
            }
            _ => format!("{verb} {}, but {receiver} {}", plural(values.len(), "value"), wanted.len()),
        };
        Err(self
            .error(message)
            .note(place, format!("{receiver} {}", self.op.context.show_types(wanted)))
            .into())
    }

    /// Checks that `values` have exactly the `wanted` types. In an error, `what` names the values ("results",
    /// "block arguments").
    pub fn has_types(
        &self,
        what: &str,
        values: &[Value],
        wanted: impl Iterator<Item = Type> + Clone,
    ) -> CheckResult {
        let context = self.op.context;
        let actual = self.op.body.types_of(values);
        self.require(actual.clone().eq(wanted.clone()), || {
            format!(
                "needs {what} of types {}, but has {}",
                context.show_types(wanted),
                context.show_types(actual)
            )
        })
    }
}
