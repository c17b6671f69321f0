//! What the rounds have made of one input so far.

use super::{column::Column, lookup::Lookup};

/// The columns that belong to one input.
pub(super) struct Witness<P> {
    pub(super) instance: Column<P>,
    pub(super) advice: Vec<Column<P>>,
    pub(super) lookup: Option<Lookup<P>>,
    /// The permutation argument's running products.
    pub(super) products: Vec<Column<P>>,
    pub(super) lookup_product: Option<Column<P>>,
}
