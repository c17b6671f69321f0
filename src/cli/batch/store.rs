//! A batch's files. A proof is written after its opening, so a proof that exists is finished.

use super::{Sample, Shard};
use crate::{
    circuit::Variant,
    cli::{
        files::{self, Readers},
        verify::proof_files,
    },
    input::Source,
    model::Model,
    proof::{Opening, Proof, Statement},
    prover::{Disclosure, Proved},
};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
};

pub(super) const SAMPLES_CHANGED: &str =
    "the samples have changed since this job began; use a new output";

/// What all runs that write to one place must agree on.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Terms {
    pub(super) model: String,
    pub(super) variant: Variant,
    pub(super) disclosure: Disclosure,
    pub(super) samples: usize,
    /// An aggregate's limit and shard, which separate proofs may change between runs.
    pub(super) aggregate: Option<(usize, Shard)>,
}

pub(super) struct Store {
    pub(super) job: Terms,
    /// The folder of proofs, or the aggregate's file.
    pub(super) output: PathBuf,
    secrets: PathBuf,
}

impl Store {
    pub(super) fn open(output: &Path, job: Terms) -> Result<Self> {
        let cannot_make = |path: &Path| format!("cannot make {}", path.display());
        let output = if job.variant.aggregate {
            files::check_destination(output, [])?;
            output.to_owned()
        } else {
            fs::create_dir_all(output).with_context(|| cannot_make(output))?;
            check_shareable(output)?;
            // `proofs/` and `.` must not put the secrets inside.
            if output.file_name().is_some() {
                output.components().collect()
            } else {
                output.canonicalize()?
            }
        };
        let secrets = files::with_suffix(&output, ".openings");
        let mut folder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(&secrets).with_context(|| cannot_make(&secrets))?;

        let store = Self { job, output, secrets };
        let _lock = store.lock()?;
        store.check_job()?;
        for folder in [&store.output, &store.secrets].into_iter().filter(|path| path.is_dir()) {
            for entry in fs::read_dir(folder)? {
                let entry = entry?;
                if entry.file_name().to_string_lossy().starts_with(files::PARTIAL) {
                    fs::remove_file(entry.path())?;
                }
            }
        }
        Ok(store)
    }

    pub(super) fn secrets(&self) -> &Path {
        &self.secrets
    }

    /// Shards may share a folder. Every write happens under this lock, which ends with its holder.
    pub(super) fn lock(&self) -> Result<File> {
        let file = File::create(self.secrets.join(".lock"))?;
        file.lock()?;
        Ok(file)
    }

    fn check_job(&self) -> Result<()> {
        let (record, name) = (self.secrets.join("job.json"), self.output.display());
        let proofs = if self.output.is_dir() {
            proof_files(&self.output)?
        } else {
            Vec::from_iter(self.output.exists().then(|| self.output.clone()))
        };
        for path in &proofs {
            let proof = files::parse(path, Proof::from_bytes)?;
            let same = proof.chunks().iter().all(|chunk| self.job.describes(&chunk.statement));
            ensure!(
                same,
                "{} was made with another model or other options; use a new output",
                path.display()
            );
        }
        if record.exists() {
            let earlier: Terms = files::parse(&record, |bytes| serde_json::from_slice(bytes))?;
            ensure!(
                earlier == self.job,
                "{name} belongs to a job with another model, other options or other data ({}); use a new output",
                record.display()
            );
            return Ok(());
        }
        files::write(&record, &serde_json::to_vec_pretty(&self.job)?, Readers::Owner)
    }

    /// Lists where samples came from. Every shard writes the same list, and it never shrinks.
    pub(super) fn write_manifest(&self, source: &Source, end: usize) -> Result<()> {
        let (path, _lock) = (self.secrets.join("manifest.jsonl"), self.lock()?);
        let line = |index| {
            json!({ "index": index, "name": name(index), "source": source.name(index) }).to_string()
        };
        let mut listed = 0;
        for earlier in File::open(&path).into_iter().flat_map(|file| BufReader::new(file).lines()) {
            ensure!(
                listed < source.count() && earlier? == line(listed),
                "the data is not the one in {}; use a new output",
                path.display()
            );
            listed += 1;
        }
        if listed >= end {
            return Ok(());
        }
        files::write_with(&path, Readers::Owner, |file| {
            Ok((0..end).try_for_each(|index| writeln!(file, "{}", line(index)))?)
        })
    }

    /// The first few samples that any run, of any shard, has proved.
    pub(super) fn some_finished(&self, samples: usize) -> Vec<usize> {
        (0..samples).filter(|&index| self.output.join(name(index)).is_file()).take(8).collect()
    }

    /// Whether this very sample has been proved.
    pub(super) fn holds(&self, sample: &Sample, model: &Model) -> Result<bool> {
        let path = self.output.join(name(sample.0));
        if path.exists() {
            self.check_same(
                files::parse(&path, Proof::from_bytes)?.statement(),
                std::slice::from_ref(sample),
                model,
            )?;
        }
        Ok(path.exists())
    }

    /// Fails unless an earlier run's statement and openings are about these samples.
    pub(super) fn check_same(
        &self,
        statement: &Statement,
        samples: &[Sample],
        model: &Model,
    ) -> Result<()> {
        let changed = |index| {
            format!("sample {index} is not the one that was proved before; use a new output")
        };
        ensure!(statement.claims.len() == samples.len(), SAMPLES_CHANGED);
        for (claim, (index, input)) in statement.claims.iter().zip(samples) {
            // The owner may have moved the secrets away. The class can still be compared.
            let path = self.opening_path(*index);
            let opening =
                path.exists().then(|| files::parse(&path, Opening::from_bytes)).transpose()?;
            let same_class = model.predict(input)?.class == usize::from(claim.class);
            ensure!(
                same_class && opening.is_none_or(|opening| opening.input() == input),
                changed(*index)
            );
        }
        Ok(())
    }

    pub(super) fn save(&self, proofs: Vec<(usize, Proved)>) -> Result<()> {
        let _lock = self.lock()?;
        for (index, Proved { proof, opening, .. }) in proofs {
            // Another run may have got there first.
            let path = self.output.join(name(index));
            if !path.exists() {
                self.publish(&path, &proof.to_bytes(), [index].into_iter().zip(&opening))?;
            }
        }
        Ok(())
    }

    /// Writes a proof and its samples' openings. The proof waits under a hidden name meanwhile,
    /// which tells the next run that an interrupted one's openings open nothing worth keeping.
    pub(super) fn publish<'a>(
        &self,
        path: &Path,
        proof: &[u8],
        openings: impl Iterator<Item = (usize, &'a Opening)>,
    ) -> Result<()> {
        let openings: Vec<_> =
            openings.map(|(index, opening)| (self.opening_path(index), opening)).collect();
        let staged = path
            .with_file_name(format!(".{}.staged", path.file_name().unwrap_or_default().display()));
        if !staged.exists() {
            openings.iter().try_for_each(|(path, _)| files::set_aside(path).map(drop))?;
        }
        files::write(&staged, proof, Readers::Anyone)?;
        for (path, opening) in openings {
            files::write(&path, &opening.to_bytes(), Readers::Owner)?;
        }
        fs::rename(staged, path).with_context(|| format!("cannot write {}", path.display()))
    }

    fn opening_path(&self, index: usize) -> PathBuf {
        self.secrets.join(name(index) + ".opening")
    }
}

impl Terms {
    fn describes(&self, statement: &Statement) -> bool {
        statement.model.to_string() == self.model
            && statement.variant() == self.variant
            && statement.message == self.disclosure.message
            && statement.claims.iter().all(|claim| claim.scores.is_some() == self.disclosure.scores)
    }
}

fn check_shareable(folder: &Path) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        ensure!(
            path.extension().is_none_or(|ending| ending != "opening" && ending != "openings"),
            "{} is secret, so its folder could not be shared; move it, or use a new output",
            path.display()
        );
    }
    Ok(())
}

fn name(index: usize) -> String {
    format!("{index:06}.proof")
}
