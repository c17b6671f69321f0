//! Reads the bytes as IDX, strokes or a table. Drawing strokes is slow, so this target stands apart.

#![no_main]

use std::io::Write;
use zkwnn::input::{DataOptions, Dataset, Split, Suited};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    let last = DataOptions { label: Some("last".into()), ..DataOptions::default() };
    for options in [DataOptions::default(), last] {
        let Ok(Suited { kind, .. }) = options.suit(&[file.path()], None) else { continue };
        _ = Dataset::load_unlabelled(file.path(), Split::Train, &kind, options.charset());
        _ = Dataset::load(file.path(), Split::Train, &kind, options.charset());
        _ = kind.read(bytes);
    }
});
