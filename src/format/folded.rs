//! Version 4 of a proof: a chunk of a folded aggregate. It holds what version 2 does, but its
//! transcript is of another protocol.

use super::{FileKind, Stored, v1, v2};
use serde::{Deserialize, Serialize};

stored_as! {
    4:
    Chunk<'_> => Proof,
    // As in version 1, these two are hashed and signed, but are no files.
    Statement => Proof,
    Signed<'_> => Proof,
}

pub(crate) type Chunk<'a> = v1::Chunk<'a, Statement>;
pub(crate) type Signed<'a> = v1::Signed<'a, Statement>;

/// It always has a place.
#[derive(Serialize, Deserialize)]
pub(crate) struct Statement(pub(crate) v2::Statement);
