//! A batch's files. A proof is written after its opening, so one that exists can be opened.

use super::{
    error::BatchError,
    place,
    samples::{Sample, Samples},
    terms::Terms,
};
use crate::{
    disk::{self, At, Destination, DiskError, Holds, Outputs, Staged, index_in, proof_name},
    format::Digest,
    proof::{Opening, Proof},
};
use serde_json::json;
use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
};

pub(super) struct Store {
    pub(super) terms: Terms,
    /// The folder of proofs, or the aggregate's file.
    pub(super) output: PathBuf,
    /// Where an aggregate goes in the end.
    pub(super) destination: Option<Destination>,
    pub(super) secrets: PathBuf,
}

impl Store {
    pub(super) fn open(output: &Path, data: &Path, terms: Terms) -> Result<Self, BatchError> {
        let (output, destination) = if terms.variant.aggregate {
            let destination = Outputs::new([data]).reserve(output, Holds::Public)?;
            place::check_secrets(output)?;
            (output.to_owned(), Some(destination))
        } else {
            (place::make_folder(output, data)?, None)
        };
        let store = Self { terms, secrets: disk::secrets_of(&output), output, destination };
        let record = store.secrets.join(disk::JOB_FILE);
        if !store.has_record(&record)? {
            store.check_no_other_work()?;
        }

        disk::create_secret_folder(&store.secrets)?;
        let _lock = store.lock()?;
        if !store.has_record(&record)? {
            store.keep_damaged(&record)?;
            Staged::new(&record, Holds::Secret, &store.terms.to_json())?.create()?;
        }
        store.remove_partial_files()?;
        Ok(store)
    }

    /// Shards may share a folder. Every write happens under this lock, which ends with its holder.
    pub(super) fn lock(&self) -> Result<File, DiskError> {
        let path = self.secrets.join(".lock");
        let file = File::create(&path).writing(&path)?;
        file.lock().writing(&path)?;
        Ok(file)
    }

    /// Whether the job's record is there and can be read. Another job's is an error.
    fn has_record(&self, record: &Path) -> Result<bool, BatchError> {
        match read(record)?.and_then(|json| self.terms.are_in(&json)) {
            Some(true) => Ok(true),
            Some(false) => Err(BatchError::OtherJob(record.to_owned())),
            None => Ok(false),
        }
    }

    /// Moves a record that is about to be written again out of the way, if it is there.
    pub(super) fn keep_damaged(&self, record: &Path) -> Result<(), DiskError> {
        if record.exists() {
            self.set_aside(record, &record.file_name().unwrap_or_default().to_string_lossy())?;
        }
        Ok(())
    }

    /// Without a record that the output is this job's, nothing of another's may be moved.
    fn check_no_other_work(&self) -> Result<(), BatchError> {
        let paths = if self.output.is_dir() {
            self.proved()?.into_iter().map(|index| self.proof_path(index)).collect()
        } else {
            Vec::from_iter(self.has_aggregate().then(|| self.output.clone()))
        };
        for path in paths {
            if !read_proof(&path)?.is_some_and(|proof| self.terms.describes(proof.statement())) {
                return Err(BatchError::Occupied(path));
            }
        }
        Ok(())
    }

    /// An empty file, such as `mktemp` makes, is none.
    pub(super) fn has_aggregate(&self) -> bool {
        self.output.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
    }

    fn remove_partial_files(&self) -> Result<(), DiskError> {
        for folder in [&self.output, &self.secrets].into_iter().filter(|path| path.is_dir()) {
            for name in names_in(folder)?.iter().filter(|name| name.starts_with(disk::PARTIAL)) {
                let path = folder.join(name);
                fs::remove_file(&path).writing(&path)?;
            }
        }
        Ok(())
    }

    /// Lists where samples came from. Every shard writes the same list, and it never shrinks.
    pub(super) fn write_manifest(&self, samples: &Samples) -> Result<(), BatchError> {
        let _lock = self.lock()?;
        let path = self.secrets.join("manifest.jsonl");
        let line = |index| {
            let source = samples.source.name(index);
            json!({ "index": index, "name": proof_name(index), "source": source }).to_string()
        };
        let mut listed = 0;
        if path.exists() {
            for earlier in BufReader::new(File::open(&path).reading(&path)?).split(b'\n') {
                let earlier = earlier.reading(&path)?;
                if listed < samples.source.count() && earlier == line(listed).as_bytes() {
                    listed += 1;
                } else if is_manifest_line(&earlier, listed) {
                    return Err(BatchError::OtherData(path));
                } else {
                    self.keep_damaged(&path)?;
                    listed = 0;
                    break;
                }
            }
        }
        if listed < samples.end {
            let staged = Staged::filled(&path, Holds::Secret, |file| {
                (0..samples.end)
                    .try_for_each(|index| writeln!(file, "{}", line(index)))
                    .writing(&path)
            });
            staged?.replace()?;
        }
        Ok(())
    }

    /// The samples that have a file in the folder of proofs, from any shard, in order.
    pub(super) fn proved(&self) -> Result<Vec<usize>, DiskError> {
        let mut indices: Vec<_> =
            names_in(&self.output)?.iter().filter_map(|name| index_in(name)).collect();
        indices.sort_unstable();
        Ok(indices)
    }

    pub(super) fn proof_path(&self, index: usize) -> PathBuf {
        self.output.join(proof_name(index))
    }

    /// `None` if it is missing or damaged.
    pub(super) fn opening(&self, index: usize) -> Result<Option<Opening>, DiskError> {
        Ok(read(&self.opening_path(index))?.and_then(|bytes| Opening::from_bytes(&bytes).ok()))
    }

    /// Whether an unsealed proof was made of another input than this, if that is on record.
    pub(super) fn has_changed(&self, sample: &Sample) -> Result<Option<bool>, DiskError> {
        let record = read(&self.digest_path(sample.index))?.unwrap_or_default();
        Ok(match record.as_chunks() {
            ([digest, copy], []) if digest == copy => Some(*digest != Digest::of(&sample.input).0),
            _ => None,
        })
    }

    /// Writes a proof and its samples' secrets. The proof waits under a hidden name meanwhile,
    /// which tells the next run that an interrupted one's openings open nothing worth keeping.
    pub(super) fn publish(
        &self,
        path: &Path,
        proof: &[u8],
        samples: &[Sample],
        openings: &[Opening],
    ) -> Result<(), DiskError> {
        let name = path.file_name().unwrap_or_default().display();
        let waiting = path.with_file_name(format!(".{name}.staged"));
        if !waiting.exists() {
            for sample in samples {
                disk::set_aside(&self.opening_path(sample.index))?;
            }
        }
        Staged::new(&waiting, Holds::Public, proof)?.replace()?;
        for (number, sample) in samples.iter().enumerate() {
            let (path, secret) = match openings.get(number) {
                Some(opening) => (self.opening_path(sample.index), opening.to_bytes()),
                // With no opening, a digest tells changed data. Its copy tells a damaged digest.
                None => (self.digest_path(sample.index), Digest::of(&sample.input).0.repeat(2)),
            };
            Staged::new(&path, Holds::Secret, &secret)?.replace()?;
        }
        disk::rename_new(&waiting, path)
    }

    /// Moves a bad file in among the secrets, as `NAME.1` or the like. An opening of that name
    /// follows, as `NAME.1.opening`.
    pub(super) fn set_aside(&self, file: &Path, name: &str) -> Result<PathBuf, DiskError> {
        let opening_of = |path: &Path| disk::with_suffix(path, ".opening");
        let mut numbered = (1..).map(|number| self.secrets.join(format!("{name}.{number}")));
        let is_free = |path: &PathBuf| !path.exists() && !opening_of(path).exists();
        let kept_as = numbered.find(is_free).expect("numbers do not run out");

        // The output may be on another disk than the secrets, so it is copied.
        Staged::copy_of(file, &kept_as, Holds::Secret)?.create()?;
        fs::remove_file(file).writing(file)?;
        let opening = opening_of(&self.secrets.join(name));
        if opening.exists() {
            disk::rename_new(&opening, &opening_of(&kept_as))?;
        }
        Ok(kept_as)
    }

    fn opening_path(&self, index: usize) -> PathBuf {
        self.secrets.join(proof_name(index) + ".opening")
    }

    fn digest_path(&self, index: usize) -> PathBuf {
        self.secrets.join(format!("{index:06}.digest"))
    }
}

/// Whether a line is sound, whatever source it names.
fn is_manifest_line(line: &[u8], index: usize) -> bool {
    serde_json::from_slice::<serde_json::Value>(line).is_ok_and(|line| {
        line["index"] == index && line["name"] == proof_name(index) && line["source"].is_string()
    })
}

/// `None` if it is missing or damaged.
pub(super) fn read_proof(path: &Path) -> Result<Option<Proof>, DiskError> {
    Ok(read(path)?.and_then(|bytes| Proof::from_bytes(&bytes).ok()))
}

/// `None` if it is missing. A file that the system will not read is an error, and not damage.
pub(super) fn read(path: &Path) -> Result<Option<Vec<u8>>, DiskError> {
    path.exists().then(|| disk::read_ordinary(path)).transpose()
}

fn names_in(folder: &Path) -> Result<Vec<String>, DiskError> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).reading(folder)? {
        names.push(entry.reading(folder)?.file_name().to_string_lossy().into_owned());
    }
    Ok(names)
}
