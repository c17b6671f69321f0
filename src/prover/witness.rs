//! What the rounds have made of a witness so far.

use super::{column::Column, lookup::Lookup};

/// The columns that no key holds.
pub(super) struct Witness<P> {
    pub(super) instance: Column<P>,
    pub(super) advice: Vec<Column<P>>,
    pub(super) lookup: Option<Lookup<P>>,
    /// The permutation argument's running products.
    pub(super) products: Vec<Column<P>>,
    pub(super) lookup_product: Option<Column<P>>,
}

impl<P> Witness<P> {
    /// As it is after the first round.
    pub(super) fn new(instance: Column<P>, advice: Vec<Column<P>>) -> Self {
        Self { instance, advice, lookup: None, products: Vec::new(), lookup_product: None }
    }

    /// The advice, the instance, the permutation's products, and then the lookup's three columns.
    pub(super) fn columns(&self) -> Vec<&Column<P>> {
        let mut columns: Vec<_> = self.advice.iter().collect();
        columns.push(&self.instance);
        columns.extend(&self.products);
        if let (Some(product), Some(lookup)) = (&self.lookup_product, &self.lookup) {
            columns.extend([product, &lookup.sorted_input, &lookup.sorted_table]);
        }
        columns
    }
}
