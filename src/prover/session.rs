//! One proof's transcript and randomness.

use super::{lockstep::Mailbox, task::Stage};
use crate::{compute::msm::Msm, field::Fp};
use halo2_proofs::transcript::{Blake2bWrite, Challenge255, Transcript, TranscriptWrite};
use pasta_curves::EqAffine;
use rand_chacha::ChaCha20Rng;

/// The challenges that the constraints depend on.
#[derive(Clone, Copy)]
pub(super) struct Challenges {
    pub(super) theta: Fp,
    pub(super) beta: Fp,
    pub(super) gamma: Fp,
}

pub(super) struct Session<'a> {
    transcript: Blake2bWrite<Vec<u8>, EqAffine, Challenge255<EqAffine>>,
    mailbox: &'a Mailbox,
    pub(super) rng: ChaCha20Rng,
}

/// A transcript refuses only the identity, which a blinded commitment is with negligible chance.
const WRITABLE: &str = "a commitment is not the identity";

impl<'a> Session<'a> {
    pub(super) fn new(key_hash: Fp, mailbox: &'a Mailbox, rng: ChaCha20Rng) -> Self {
        let mut transcript = Blake2bWrite::init(Vec::new());
        transcript.common_scalar(key_hash).expect(WRITABLE);
        Self { transcript, mailbox, rng }
    }

    pub(super) async fn multiply(&self, stage: Stage, msms: Vec<Msm>) -> Vec<EqAffine> {
        self.mailbox.ask(stage, msms).await
    }

    /// Computes commitments and sends them.
    pub(super) async fn commit(&mut self, stage: Stage, msms: Vec<Msm>) {
        let points = self.multiply(stage, msms).await;
        self.send_points(&points);
    }

    /// Hashes points that the verifier computes for itself.
    pub(super) fn absorb(&mut self, points: &[EqAffine]) {
        for &point in points {
            self.transcript.common_point(point).expect(WRITABLE);
        }
    }

    pub(super) fn send_points(&mut self, points: &[EqAffine]) {
        for &point in points {
            self.transcript.write_point(point).expect(WRITABLE);
        }
    }

    pub(super) fn send_scalars(&mut self, scalars: &[Fp]) {
        for &scalar in scalars {
            self.transcript.write_scalar(scalar).expect(WRITABLE);
        }
    }

    pub(super) fn challenge(&mut self) -> Fp {
        *self.transcript.squeeze_challenge_scalar::<()>()
    }

    pub(super) fn finish(self) -> Vec<u8> {
        self.transcript.finalize()
    }
}
