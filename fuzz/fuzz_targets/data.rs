//! Reads the bytes as IDX, strokes or a table. Drawing strokes is slow, so this target stands apart.

#![no_main]

use std::io::Write;
use zkwnn::input::{Dataset, Source, Split, TableOptions};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    if let Ok(kind) = Source::suitable_kind(
        file.path(),
        &TableOptions { label: Some("last".into()), ignore: Vec::new() },
    ) {
        _ = Dataset::load_unlabelled(file.path(), Split::Train, &kind);
        _ = Dataset::load(file.path(), Split::Train, &kind);
        _ = kind.read(bytes);
    }
});
