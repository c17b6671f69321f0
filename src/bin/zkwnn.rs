//! x
use zkwnn::{circuit::Variant, input::*, model::Model, proof::Key, train::*};
fn main() {
    match std::env::args().nth(1).unwrap().as_str() {
        "a" => {
            for k in 8..=13 {
                let mut b = vec![];
                halo2_proofs::poly::commitment::Params::<pasta_curves::EqAffine>::new(k)
                    .write(&mut b)
                    .unwrap();
                std::fs::write(format!("assets/params/{k}.bin"), b).unwrap();
            }
            let l = |p: &str, s| Dataset::load(p.as_ref(), s, &InputKind::Drawing).unwrap();
            let d = [
                l("../shared/data/mnist", Split::Train),
                l("../shared/data/pen-strokes/train.jsonl.gz", Split::Train),
            ];
            std::fs::write(
                "assets/digits.wnn",
                train(&d, &Recipe::named("digits").unwrap(), 0, |_| ()).unwrap().to_bytes(),
            )
            .unwrap();
        }
        _ => std::fs::write(
            "assets/digits.key",
            Key::new(&Model::digits(), &Variant::all().take(2).collect::<Vec<_>>())
                .unwrap()
                .to_bytes(),
        )
        .unwrap(),
    }
}
