//! Reading files within a limit, and writing them so that nothing is lost or leaked.
//!
//! There is one rule for every output, and [`Outputs`] applies it. No output replaces a proof, a
//! secret or anything that is being read; no secret goes in a folder of proofs; and each file
//! appears whole, or not at all.

mod claim;
mod contents;
mod error;
mod outputs;
mod places;
mod secret_folder;
mod staged;

pub(crate) use contents::{Contents, SECRET_ENDINGS, read_ordinary};
pub use contents::{read, read_from};
pub(crate) use error::At;
pub use error::{DiskError, DiskFault};
pub use outputs::{Destination, Outputs, ProofDestination, SavedProof};
pub(crate) use places::{
    JOB_FILE, batch_folder_around, index_in, is_secrets_folder, proof_name, resolve, secrets_of,
    set_aside, with_suffix,
};
pub(crate) use secret_folder::SecretFolder;
pub use staged::Holds;
pub(crate) use staged::{PARTIAL, Staged, create_secret_folder, rename_new};
