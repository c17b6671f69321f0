use super::{
    output::{Output, note},
    prove::ProveOptions,
};
use crate::{
    Disclosure, Prover,
    attest::{Attester, Date, IssuerSecret},
    compute::{self, Gpu, Vectors},
    field::Fp,
    input::{self, InputKind},
    proof_system::params,
    prover::Backend,
    verifier::{Requirements, Verifier},
};
use anyhow::Result;
use ff::Field;
use pollster::block_on;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;
use std::{collections::BTreeMap, hint::black_box, num::NonZeroU32, time::Instant};

/// The input bytes of one timed batch of inferences.
const INFERENCE_BYTES: usize = 1 << 23;

/// Time proving, verifying and inference on this machine.
///
/// Times are medians of warm runs, with witness generation and all randomness included. `auto`
/// times `cpu`, `reference` and a real GPU; any other back end is timed alone.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  zkwnn bench --model small.hdf5 --reveal scores --json")]
pub(super) struct Bench {
    #[command(flatten)]
    options: ProveOptions,
    /// Runs of each measurement. Slow ones stop after three runs and three seconds.
    #[arg(long, default_value = "21")]
    runs: NonZeroU32,
}

/// What attestation adds: times as ratios, and bytes without a subject.
#[derive(Clone, Copy, serde::Serialize)]
struct Attested {
    prove: f64,
    verify: f64,
    bytes: usize,
}

impl Bench {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let options = &self.options;
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let model = options.model.load()?;
        let disclosure = options.disclosure(model.readout())?;
        let inputs: Vec<_> =
            (0..64).map(|_| random_input(model.input(), &mut rng)).collect::<Result<_>>()?;
        let mut next_input = inputs.iter().cycle();

        let start = Instant::now();
        let cpu = Prover::with(&model, options.circuit.variant(false), Backend::Cpu)?;
        let setup_ms = milliseconds(start);
        let backends = match options.backend {
            Backend::Auto if block_on(Gpu::request(false)).is_ok() => {
                vec![Backend::Cpu, Backend::Gpu, Backend::Reference]
            }
            Backend::Auto => vec![Backend::Cpu, Backend::Reference],
            chosen => vec![chosen],
        };
        let (mut prove_ms, mut adapter) = (BTreeMap::new(), None);
        for backend in backends {
            let prover = cpu.on(backend, 1)?;
            let is_software =
                backend == Backend::Gpu && block_on(Gpu::request(true))?.is_software();
            let name = if is_software { "gpu_software".into() } else { backend.to_string() };
            note(format!("Timing {name}…"));
            let prove = || {
                let input = next_input.next().expect("a cycle has no end");
                Ok(prover.prove(input, &disclosure)?)
            };
            prove_ms.insert(name, self.median_ms(prove)?);
            adapter = prover.adapter().or(adapter);
        }

        let proof = cpu.prove(&inputs[0], &disclosure)?.proof;
        let (verifier, required) = (
            Verifier::new(&model),
            Requirements { allow_unsealed: true, allow_residue: true, ..Default::default() },
        );
        let verify_ms = self.median_ms(|| Ok(verifier.verify(&proof, &required)?))?;
        let attested = self.attested(&cpu, &verifier, &required, &inputs[0], &disclosure)?;
        let batch =
            inputs.concat().repeat(INFERENCE_BYTES.div_ceil(inputs.concat().len()).min(160));
        let samples = batch.len() / model.input().bytes();
        let per_second =
            (samples as f64 * 1000.0 / self.median_ms(|| Ok(model.scores(&batch)?))?).round();
        let yardstick_ms = self.yardstick_ms(&mut rng)?;

        let (bytes, rows) = (proof.to_bytes().len(), cpu.circuit().layout().rows());
        let (threads, vectors) =
            (compute::threads(), format!("{:?}", Vectors::best()).to_lowercase());
        let time = |what: &str, ms: f64| {
            format!("{what:<20}{ms:>9.1} ms {:>7.2} yardsticks", ms / yardstick_ms)
        };
        let mut lines = vec![format!("{rows} rows, {threads} threads, {vectors} arithmetic")];
        lines.extend(adapter.iter().map(|adapter| format!("adapter: {adapter}")));
        lines.extend(prove_ms.iter().map(|(name, &ms)| time(&format!("prove, {name}"), ms)));
        lines.extend([time("set-up, once", setup_ms), time("verify", verify_ms)]);
        if let Some(Attested { prove, verify, bytes }) = attested {
            let times = format!("{prove:>9.3} times as long to prove, {verify:.3} to verify");
            lines.push(format!("{:<20}{times}, and {bytes} more bytes", "attested"));
        }
        lines.push(format!(
            "{:<20}{yardstick_ms:>9.1} ms (pasta_curves: {})",
            "yardstick",
            pasta_curves::BACKEND
        ));
        lines.extend([
            format!("{:<20}{bytes:>9} bytes", "proof"),
            format!("{:<20}{per_second:>9} a second", "inference"),
        ]);
        let json = json!({
            "prove_ms": prove_ms, "verify_ms": verify_ms, "proof_bytes": bytes, "yardstick_ms": yardstick_ms,
            "yardstick_arithmetic": pasta_curves::BACKEND, "setup_ms": setup_ms, "inferences_per_second": per_second,
            "rows": rows, "threads": threads, "vectors": vectors, "adapter": adapter, "attested": attested,
        });
        output.result(json, lines)
    }

    /// `None` for an unsealed prover.
    fn attested(
        &self,
        prover: &Prover,
        verifier: &Verifier,
        required: &Requirements,
        input: &[u8],
        disclosure: &Disclosure,
    ) -> Result<Option<Attested>> {
        let circuit = prover.circuit();
        if !circuit.variant().sealed {
            return Ok(None);
        }
        let secret = IssuerSecret::generate()?;
        let attester = Attester::covering(circuit.model(), &secret, circuit.variant().lookup)?;
        let credential = attester.attest(input, "", Some(Date::today()))?;
        let plain = || prover.prove(input, disclosure);
        let attested = || prover.prove_attested(&credential, disclosure);
        let proofs = [plain()?.proof, attested()?.proof];
        let verify = |proof| verifier.verify(proof, required);
        Ok(Some(Attested {
            prove: self.median_ratio(plain, attested)?,
            verify: self.median_ratio(|| verify(&proofs[0]), || verify(&proofs[1]))?,
            bytes: proofs[1].to_bytes().len() - proofs[0].to_bytes().len(),
        }))
    }

    /// Takes turns, so that a machine's changing load cancels out of a small difference.
    fn median_ratio<T, E>(
        &self,
        base: impl Fn() -> Result<T, E>,
        other: impl Fn() -> Result<T, E>,
    ) -> Result<f64, E> {
        let time = |work: &dyn Fn() -> Result<T, E>| {
            let start = Instant::now();
            black_box(work()?);
            Ok(milliseconds(start))
        };
        self.median(|| Ok(time(&other)? / time(&base)?))
    }

    fn median_ms<T>(&self, mut work: impl FnMut() -> Result<T>) -> Result<f64> {
        work()?;
        self.median(|| {
            let start = Instant::now();
            black_box(work()?);
            Ok(milliseconds(start))
        })
    }

    fn median<E>(&self, mut measure: impl FnMut() -> Result<f64, E>) -> Result<f64, E> {
        let start = Instant::now();
        let mut values = Vec::new();
        while values.len() < self.runs.get() as usize
            && (values.len() < 3 || milliseconds(start) < 3000.0)
        {
            values.push(measure()?);
        }
        values.sort_by(f64::total_cmp);
        Ok(values[values.len() / 2])
    }

    /// halo2's MSM of 1,024 random scalars on one thread, by which figures scale across machines.
    fn yardstick_ms(&self, rng: &mut ChaCha8Rng) -> Result<f64> {
        let bases = params::get(10).get_g();
        let scalars: Vec<_> = bases.iter().map(|_| Fp::random(&mut *rng)).collect();
        let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
        one_thread.install(|| {
            self.median_ms(|| Ok(halo2_proofs::arithmetic::best_multiexp(&scalars, &bases)))
        })
    }
}

/// A scribble for a drawing model, and noise for any other.
fn random_input(kind: &InputKind, rng: &mut ChaCha8Rng) -> Result<Vec<u8>> {
    Ok(match kind {
        InputKind::Drawing => input::normalise_strokes(&[(0..6).map(|_| rng.random()).collect()])?,
        _ => (0..kind.bytes()).map(|_| rng.random::<u8>()).collect(),
    })
}

fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_micros() as f64 / 1000.0
}
