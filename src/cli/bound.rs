//! The flags that give a bound.

use crate::model::{Amount, Bound, BoundError, ClassName, Readout};

#[derive(clap::Args)]
#[command(next_help_heading = "Bounds")]
pub(super) struct BoundFlags {
    /// The model's value, or the probability that --of names, is at least this.
    #[arg(long, value_name = "X", allow_hyphen_values = true)]
    at_least: Option<Amount>,
    /// It is at most this, such as 0.05 or 5%. A proof of a bound reveals nothing more.
    #[arg(long, value_name = "X", allow_hyphen_values = true)]
    at_most: Option<Amount>,
    /// Which of two classes' probability is meant, by name or number.
    #[arg(long, value_name = "CLASS", allow_hyphen_values = true)]
    of: Option<String>,
}

impl BoundFlags {
    pub(super) fn read(&self, readout: &Readout) -> Result<Option<Bound>, BoundError> {
        Bound::new(readout, self.of.clone().map(ClassName::Either), self.at_least, self.at_most)
    }
}
