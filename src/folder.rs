//! Checks a folder of proofs, such as a batch or a contest's entries. Every file in it, however
//! deep, is either checked or named.

mod listing;
mod reveals;

use crate::{
    disk::{self, DiskError},
    format::Digest,
    proof::{Seal, link::Link},
    verifier::{
        Accepted, Cause, Count, Refusal, Rejection, Requirements, Verdict, Verified, Verifier,
        repeated,
    },
};
use listing::{File, Listing};
pub use listing::{Gap, PassedOver};
use reveals::Reveals;
use std::{
    collections::{HashMap, HashSet},
    path::Path,
};

/// Proofs that are in memory at once: this many, or fewer that fill these bytes.
const GROUP_PROOFS: usize = 512;
const GROUP_BYTES: usize = 16 << 20;

/// What to check, and against what.
pub struct FolderCheck<'a> {
    /// The verifier of the model that every proof must be about.
    pub verifier: &'a Verifier,
    /// What each proof must meet. Its count is of the different inputs in the whole folder.
    pub required: &'a Requirements,
    /// A folder of openings and reveal links, which must open every input.
    pub openings: Option<&'a Path>,
}

/// What a folder holds. Files are named from the folder down, in order.
#[derive(Debug)]
#[non_exhaustive]
pub struct FolderReport {
    /// Each proof file, and each text with a proof link.
    pub entries: Vec<Entry>,
    /// The files that are no entries, and no secrets.
    pub passed_over: Vec<PassedOver>,
    /// The files that give an input away.
    pub secrets: Vec<String>,
    /// The numbers that a batch's proofs leave out.
    pub gaps: Vec<Gap>,
    /// The groups of accepted entries that share a seal or an attestation, and so are about one input.
    pub repeated_seals: Vec<Vec<String>>,
    /// The inputs of the true entries, where those of one such group are one.
    pub inputs: usize,
    /// The number of inputs that was required, if the folder has another.
    pub missed_count: Option<usize>,
    /// The files among the openings that open no true entry.
    pub unused_openings: Vec<PassedOver>,
}

/// One file, and the verdict on it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Entry {
    /// Its name.
    pub file: String,
    /// The verdict.
    pub verdict: Verdict,
}

/// Why a folder has no verdict.
#[derive(Debug, thiserror::Error)]
pub enum FolderError {
    /// It, or the folder of openings, cannot be listed.
    #[error(transparent)]
    Disk(#[from] DiskError),
    /// There is nothing to check.
    #[error("this holds no .proof files or links")]
    NoEntries,
    /// The verifier's own key is at fault.
    #[error("{}", Rejection::DamagedKey)]
    DamagedKey,
}

impl FolderReport {
    /// Whether every entry is accepted, and they are as many as required.
    pub fn is_accepted(&self) -> bool {
        self.missed_count.is_none() && self.accepted().count() == self.entries.len()
    }

    /// What the accepted entries prove.
    pub fn accepted(&self) -> impl Iterator<Item = &Accepted> {
        self.entries.iter().filter_map(|entry| entry.verdict.as_result().ok())
    }
}

impl FolderCheck<'_> {
    /// Checks a folder, or one file as a folder of one. `observe` is told how many entries have
    /// been checked, and how many there are.
    pub fn run(
        &self,
        folder: &Path,
        observe: impl Fn(usize, usize),
    ) -> Result<FolderReport, FolderError> {
        let listing = Listing::of(folder)?;
        if listing.proofs.is_empty() {
            return Err(FolderError::NoEntries);
        }
        let mut tally = Tally {
            verifier: self.verifier,
            each: Requirements {
                count: self.required.count.and(Some(Count::Any)),
                ..self.required.clone()
            },
            reveals: self.openings.map(Reveals::of).transpose()?,
            entries: Vec::new(),
            seals: Vec::new(),
            unsealed: HashMap::new(),
        };
        let mut files = listing.proofs.iter().peekable();
        while files.peek().is_some() {
            tally.check_group(read_group(&mut files))?;
            observe(tally.entries.len(), listing.proofs.len());
        }

        let different_seals: HashSet<_> = tally.seals.iter().map(|(seal, _)| seal).collect();
        let inputs = different_seals.len() + tally.unsealed.values().sum::<usize>();
        let missed_count = match self.required.count {
            Some(Count::Exactly(wanted)) if wanted.get() != inputs => Some(wanted.get()),
            _ => None,
        };
        if missed_count.is_some() && (self.required.names_a_message() || self.openings.is_some()) {
            tally.reject_several();
        }
        Ok(FolderReport {
            gaps: listing.gaps(),
            entries: tally.entries,
            passed_over: listing.others,
            secrets: listing.secrets,
            repeated_seals: repeated(tally.seals),
            inputs,
            missed_count,
            unused_openings: tally.reveals.map(Reveals::unused).unwrap_or_default(),
        })
    }
}

type Read<'a> = (&'a File, Result<Link, Refusal>);

fn read_group<'a>(files: &mut impl Iterator<Item = &'a File>) -> Vec<Read<'a>> {
    let mut group = Vec::new();
    let mut held = 0;
    for file in files.take(GROUP_PROOFS) {
        let given = match disk::read_ordinary(&file.path) {
            Ok(bytes) => {
                held += bytes.len();
                Link::from_file(&bytes).map_err(Refusal::from)
            }
            Err(error) => Err(Refusal { cause: Cause::NotAProof, reason: error.fault.to_string() }),
        };
        group.push((file, given));
        if held >= GROUP_BYTES {
            break;
        }
    }
    group
}

/// The verdicts so far.
struct Tally<'a> {
    verifier: &'a Verifier,
    /// What one entry must meet.
    each: Requirements,
    reveals: Option<Reveals>,
    entries: Vec<Entry>,
    /// Each accepted seal, with its file.
    seals: Vec<(Seal, String)>,
    /// How many inputs each different unsealed proof is about.
    unsealed: HashMap<Digest, usize>,
}

impl Tally<'_> {
    fn check_group(&mut self, group: Vec<Read<'_>>) -> Result<(), FolderError> {
        let proofs = group.iter().filter_map(|(_, given)| Some(&given.as_ref().ok()?.proof));
        let mut outcomes = self.verifier.verify_batch(proofs, &self.each).into_iter();
        for (file, given) in group {
            let verdict = match given {
                Err(refusal) => Verdict::Unreadable(refusal),
                Ok(given) => {
                    let outcome = outcomes.next().expect("each proof has an outcome");
                    match outcome.and_then(|verified| self.accept(file, &verified, &given)) {
                        Ok(accepted) => Verdict::Accepted(accepted),
                        Err(Rejection::DamagedKey) => return Err(FolderError::DamagedKey),
                        Err(rejection) => Verdict::Rejected(rejection.into()),
                    }
                }
            };
            self.entries.push(Entry { file: file.name.clone(), verdict });
        }
        Ok(())
    }

    fn accept(
        &mut self,
        file: &File,
        verified: &Verified,
        given: &Link,
    ) -> Result<Accepted, Rejection> {
        let mut accepted = verified.report(given.opening.as_ref())?;
        let is_opened = accepted.input.is_some() && verified.claims().len() == 1;
        if let Some(reveals) = &mut self.reveals {
            match reveals.open_all(verified) {
                Ok(openings) if openings.len() == 1 => {
                    accepted = Accepted::new(verified, Some((0, openings[0])))
                }
                Ok(_) => {}
                Err(Rejection::NotOpened) if is_opened => {}
                Err(rejection) => return Err(rejection),
            }
        }
        // Proofs from one credential have different seals, and are still about one input.
        let attested =
            given.proof.statement().attestation.as_ref().map(|signed| Seal(signed.commitment));
        let seals = verified.claims().iter().filter_map(|claim| attested.or(claim.seal));
        self.seals.extend(seals.map(|seal| (seal, file.name.clone())));
        if verified.claims().iter().all(|claim| claim.seal.is_none()) {
            // A proof and its short link are one, and start with the same blinded commitments.
            let start = given.proof.chunks()[0].transcript.chunks(128).next().unwrap_or_default();
            self.unsealed.insert(Digest::of(start), verified.claims().len());
        }
        Ok(accepted)
    }

    /// A total that is missed does not vouch for an entry that is many.
    fn reject_several(&mut self) {
        for Entry { verdict, .. } in &mut self.entries {
            let count = verdict.as_result().map_or(0, |accepted| accepted.claims.len());
            if count > 1 {
                *verdict = Verdict::Rejected(Rejection::Several(count).into());
            }
        }
    }
}
