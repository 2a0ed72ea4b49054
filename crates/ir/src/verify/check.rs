//! What a rule is given, and the comparisons that many rules share.

use crate::analysis::Symbols;
use crate::spelling::nearest;
use crate::{BodyId, Diagnostic, Module, Name, OpRef, Span, Type, TypeKind, Value, plural};

pub type CheckResult<T = ()> = Result<T, Box<Diagnostic>>;

/// One op under the verifier's eye. By the time a row's own rule runs, the op has the operands, results,
/// properties, regions and edges that the row lists. Other ops, its parent too, may be broken in any way.
pub struct Check<'a> {
    pub module: &'a Module,
    pub symbols: &'a Symbols,
    pub body: BodyId,
    pub op: OpRef<'a>,
}

impl<'a> Check<'a> {
    /// An error at the op. The message continues its name.
    pub fn error(&self, message: impl AsRef<str>) -> Diagnostic {
        Diagnostic::error(self.op.span(), format!("{} {}", self.op.shown_name(), message.as_ref()))
    }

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

    /// The op `verb`s (passes, yields) `values` to something that wants other types or another number.
    /// `receiver` names it along with its verb, as in "^loop takes", and gives its place.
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
        let message = match mismatch.filter(|_| values.len() == wanted.len()) {
            Some((&value, ty)) => {
                let (name, actual) = (self.show_value(value), self.show(body.type_of(value)));
                format!("{verb} {name} of type {actual} where {receiver} {}", self.show(ty))
            }
            None => format!("{verb} {}, but {receiver} {}", plural(values.len(), "value"), wanted.len()),
        };
        Err(self
            .error(message)
            .note(place, format!("{receiver} {}", self.op.context.show_types(wanted)))
            .into())
    }

    /// The op's `what` (its results, the arguments of its body) must have exactly these types.
    pub fn has_types(
        &self,
        what: &str,
        values: &[Value],
        wanted: impl Iterator<Item = Type> + Clone,
    ) -> CheckResult {
        let (context, actual) = (self.op.context, self.op.body.types_of(values));
        self.require(actual.clone().eq(wanted.clone()), || {
            format!(
                "needs {what} of types {}, but has {}",
                context.show_types(wanted),
                context.show_types(actual)
            )
        })
    }
}
