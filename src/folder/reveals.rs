//! A folder of openings, matched to proofs by their seals and not by their names.

use super::listing::{self, File, PassedOver};
use crate::{
    circuit::Variant,
    disk::{self, Contents, DiskError},
    format::Digest,
    proof::{Opening, Seal, link::Link},
    verifier::{Rejection, Verified},
};
use rayon::prelude::*;
use std::{collections::HashMap, path::Path};

pub(super) struct Reveals {
    openings: Vec<Reveal>,
    others: Vec<PassedOver>,
    /// For each kind of proof that has come up, the openings that have each seal.
    by_seal: HashMap<(Digest, Variant), HashMap<Seal, Vec<usize>>>,
}

struct Reveal {
    file: File,
    opening: Opening,
    is_used: bool,
}

impl Reveals {
    pub(super) fn of(folder: &Path) -> Result<Self, DiskError> {
        let mut reveals =
            Self { openings: Vec::new(), others: Vec::new(), by_seal: HashMap::new() };
        for (file, contents) in listing::walk(folder)? {
            match contents
                .map_err(|fault| fault.to_string())
                .and_then(|contents| read(&file, contents))
            {
                Ok(opening) => reveals.openings.push(Reveal { file, opening, is_used: false }),
                Err(reason) => reveals.others.push(file.passed_over(reason)),
            }
        }
        Ok(reveals)
    }

    /// The opening of each of a true proof's inputs.
    pub(super) fn open_all(&mut self, verified: &Verified) -> Result<Vec<&Opening>, Rejection> {
        let by_seal = self.by_seal.entry((verified.model(), verified.variant()));
        let by_seal = by_seal.or_insert_with(|| seals(&self.openings, verified));
        let mut found = Vec::new();
        for claim in verified.claims() {
            let numbers = claim.seal.and_then(|seal| by_seal.get(&seal));
            for &number in numbers.into_iter().flatten() {
                self.openings[number].is_used = true;
            }
            found.push(numbers.map(|numbers| numbers[0]));
        }
        let checked = found.into_iter().map(|number| {
            let opening = &self.openings[number.ok_or(Rejection::NotOpened)?].opening;
            verified.check_opened(opening).map(|()| opening)
        });
        checked.collect()
    }

    pub(super) fn unused(self) -> Vec<PassedOver> {
        let unused = self.openings.into_iter().filter(|reveal| !reveal.is_used);
        let unused = unused.map(|reveal| reveal.file.passed_over("this opens no true entry"));
        unused.chain(self.others).collect()
    }
}

fn read(file: &File, contents: Contents) -> Result<Opening, String> {
    const NONE: &str = "this is not an opening, and holds no reveal link";
    if !contents.is_secret() {
        return Err(NONE.into());
    }
    let bytes = disk::read(&file.path).map_err(|error| error.fault.to_string())?;
    let opening = match contents {
        Contents::Opening => Opening::from_bytes(&bytes).map(Some),
        _ => Link::parse(&bytes).map(|link| link.opening),
    };
    opening.map_err(|error| error.to_string())?.ok_or(NONE.into())
}

/// An opening's seal depends on the circuit's rows, which `verified` has.
fn seals(openings: &[Reveal], verified: &Verified) -> HashMap<Seal, Vec<usize>> {
    let seals: Vec<_> =
        openings.par_iter().map(|reveal| verified.seal_of(&reveal.opening)).collect();
    let mut by_seal = HashMap::<_, Vec<_>>::new();
    for (number, seal) in seals.into_iter().enumerate() {
        if let Some(seal) = seal {
            by_seal.entry(seal).or_default().push(number);
        }
    }
    by_seal
}
