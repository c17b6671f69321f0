//! Runs many proofs in step.
//!
//! A proof is a future that pauses whenever it needs commitments. Once all have paused, their
//! requests go to the back end together, so a GPU sees one large dispatch for each round.

use super::task::{Stage, Task};
use crate::compute::msm::Msm;
use pasta_curves::{Eq, EqAffine, arithmetic::CurveExt};
use rayon::prelude::*;
use std::{
    future::poll_fn,
    pin::Pin,
    sync::{Mutex, MutexGuard},
    task::{Context, Poll, Waker},
};

/// A proving key, whatever its vector type.
pub(super) trait Rounds: Send + Sync {
    fn prove<'a>(
        &'a self,
        task: Task,
        mailbox: &'a Mailbox,
    ) -> Pin<Box<dyn Future<Output = Vec<u8>> + Send + 'a>>;
}

/// Where one proof leaves its request and finds the answer.
#[derive(Default)]
pub(super) struct Mailbox(Mutex<Letters>);

#[derive(Default)]
struct Letters {
    request: Option<(Stage, Vec<Msm>)>,
    answer: Option<Vec<EqAffine>>,
}

impl Mailbox {
    pub(super) async fn ask(&self, stage: Stage, msms: Vec<Msm>) -> Vec<EqAffine> {
        self.letters().request = Some((stage, msms));
        poll_fn(|_| self.letters().answer.take().map_or(Poll::Pending, Poll::Ready)).await
    }

    fn letters(&self) -> MutexGuard<'_, Letters> {
        self.0.lock().expect("no holder panics")
    }
}

/// Each task's transcript. `multiply` is the back end, and only it can fail. If it were an
/// `AsyncFn`, the compiler could not tell that this future is `Send`.
pub(super) async fn run<E, F: Future<Output = Result<Vec<Eq>, E>>>(
    key: &dyn Rounds,
    tasks: Vec<Task>,
    report: impl Fn(Stage),
    multiply: impl Fn(Vec<Msm>) -> F,
) -> Result<Vec<Vec<u8>>, E> {
    let mailboxes: Vec<_> = tasks.iter().map(|_| Mailbox::default()).collect();
    let mut proofs: Vec<_> =
        tasks.into_iter().zip(&mailboxes).map(|(task, at)| key.prove(task, at)).collect();
    let mut reported = Stage::Witness;
    loop {
        let polled = proofs.par_iter_mut().map(|proof| {
            match proof.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(transcript) => Some(transcript),
                Poll::Pending => None,
            }
        });
        // Proofs of one circuit take the same number of rounds, so they all finish together.
        // Collecting straight into an `Option` would stop polling at the first that pauses.
        let polled: Vec<Option<_>> = polled.collect();
        if let Some(transcripts) = polled.into_iter().collect() {
            return Ok(transcripts);
        }

        let mut msms = Vec::new();
        let mut counts = Vec::new();
        for mailbox in &mailboxes {
            let (stage, asked) =
                mailbox.letters().request.take().expect("a proof pauses only to ask");
            if stage != reported {
                reported = stage;
                report(stage);
            }
            counts.push(asked.len());
            msms.extend(asked);
        }
        let mut points = vec![EqAffine::default(); msms.len()];
        Eq::batch_normalize_vartime(&multiply(msms).await?, &mut points);
        let mut points = points.into_iter();
        for (mailbox, count) in mailboxes.iter().zip(counts) {
            mailbox.letters().answer = Some(points.by_ref().take(count).collect());
        }
    }
}
