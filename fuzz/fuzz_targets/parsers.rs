//! Gives the same bytes to the parsers of our own formats and of ONNX trees, and uses whatever
//! one accepts.

#![no_main]

use std::sync::LazyLock;
use zkwnn::{
    attest::{Credential, Issuer, IssuerSecret},
    classifier::Classifier,
    import::{self, Names},
    input::InputKind,
    proof::{Key, Opening, link::Link},
    train::RecipeFile,
    verifier::{Requirements, Verifier},
};

static VERIFIER: LazyLock<Verifier> = LazyLock::new(|| {
    Verifier::from_key(
        Key::from_bytes(include_bytes!("../../tests/fixtures/v1/bloom.key")).unwrap(),
    )
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(classifier) = Classifier::from_bytes(bytes) {
        classifier.scores(&vec![200; classifier.input().bytes()]).unwrap();
        _ = classifier.input().read(b"1,2,3,a");
    }
    if let Ok(imported) = import::from_onnx(bytes, &Names::default()) {
        let stored = Classifier::from_bytes(&imported.model.to_bytes()).unwrap();
        stored.scores(&vec![1; stored.input().bytes()]).unwrap();
        assert!(imported.error >= 0.0);
    }
    if let Ok(Link { proof, opening }) = Link::from_file(bytes)
        && let (Ok(verified), Some(opening)) =
            (VERIFIER.verify(&proof, &Requirements::default()), opening)
    {
        _ = verified.open(&opening);
    }
    if let Ok(key) = Key::from_bytes(bytes) {
        assert_eq!(key.to_bytes(), bytes);
    }
    if let Ok(opening) = Opening::from_bytes(bytes) {
        assert_eq!(opening.to_bytes(), bytes);
    }
    if let Ok(credential) = Credential::from_bytes(bytes) {
        assert_eq!(credential.to_bytes(), bytes);
    }
    if let Ok(secret) = IssuerSecret::from_bytes(bytes) {
        assert_eq!(secret.to_bytes(), bytes);
    }
    for issuer in Issuer::all_in(&String::from_utf8_lossy(bytes)).unwrap_or_default() {
        assert_eq!(Issuer::all_in(&issuer.to_text()).unwrap()[0].key, issuer.key);
    }
    if let Ok(recipe) = RecipeFile::parse(bytes) {
        _ = recipe.settings.to_recipe(&InputKind::Drawing);
    }
});
