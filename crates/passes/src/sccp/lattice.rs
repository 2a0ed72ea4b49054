//! What the solver believes of a value. A belief only ever moves down, so it changes at most four times.
//!
//! ```text
//!       Unreached          no run has been found to define the value
//!           |
//!        poison            an optimiser may put any value in its place
//!           |
//!         Undef            any number will do, but poison will not
//!        /  |  \
//!  ... -1   0   1 ...      always these bits, so 0.0 and -0.0 differ
//!        \  |  /
//!        Varying
//! ```

use std::cmp::Ordering;

use phiground_ir::eval::{Constant, Scalar};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum State {
    #[default]
    Unreached,
    Undef,
    /// Poison, or a number.
    Constant(Constant),
    Varying,
}

impl State {
    /// The highest state that is no higher than either.
    pub fn meet(self, other: Self) -> Self {
        match self.height().cmp(&other.height()) {
            Ordering::Less => self,
            Ordering::Greater => other,
            Ordering::Equal if self == other => self,
            Ordering::Equal => Self::Varying,
        }
    }

    fn height(self) -> u8 {
        match self {
            Self::Unreached => 4,
            Self::Constant(Constant::Poison) => 3,
            Self::Undef => 2,
            Self::Constant(Constant::Scalar(_)) => 1,
            Self::Varying => 0,
        }
    }

    pub fn constant(self) -> Option<Constant> {
        match self {
            Self::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    pub fn scalar(self) -> Option<Scalar> {
        self.constant()?.scalar()
    }
}
