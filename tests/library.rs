//! The library, as a program that depends on it sees it.

use std::{error::Error, ops::ControlFlow};

type Outcome = Result<(), Box<dyn Error>>;

/// The crate's first example is run as a documentation test.
#[test]
fn the_readme_shows_the_crates_first_example() {
    let (_, example) = include_str!("../README.md").split_once("```rust\n").unwrap();
    let (example, _) = example.split_once("```").unwrap();
    let documented = include_str!("../src/lib.rs").replace("//! ", "").replace("//!", "");
    assert!(documented.contains(example));
}

#[test]
fn threads_share_a_prover_and_a_verifier() -> Outcome {
    let model = zkwnn::Model::digits();
    let seven = model.input().read(include_bytes!("fixtures/seven.png"))?;
    let prover = zkwnn::Prover::new(&model)?;
    let verifier = zkwnn::Verifier::new(&model);
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                let proved = prover.prove(&seven, &Default::default()).unwrap();
                let verified = verifier.verify(&proved.proof, &Default::default()).unwrap();
                assert_eq!(verified.claims()[0].label, "7");
            });
        }
    });
    Ok(())
}

#[test]
fn an_async_proof_can_move_to_another_thread() -> Outcome {
    use zkwnn::{circuit::Variant, prover::*};

    let proving = async {
        let prover = Prover::new(&zkwnn::Model::digits(), Variant::default(), Backend::Cpu).await?;
        prover.prove(&[0; 784], &Disclosure::default()).await
    };
    let proved = std::thread::spawn(|| pollster::block_on(proving)).join().unwrap()?;
    assert!(proved.opening.is_some());
    Ok(())
}

/// The examples of 0.1.0's documentation. Programs like these must go on working as they are.
mod released {
    use super::*;

    #[test]
    fn proving() -> Outcome {
        use zkwnn::{circuit::Variant, input, model::Model, prover::*, verifier::*};

        pollster::block_on(async {
            let model = Model::digits();
            let seven = input::normalise_strokes(&[vec![[0.0, 0.0], [60.0, 0.0], [20.0, 100.0]]])?;

            let prover = Prover::new(&model, Variant::default(), Backend::Cpu).await?;
            let proved = prover.prove(&seven, &Disclosure::default()).await?;

            let verified = Verifier::new(&model).verify(&proved.proof, &Requirements::default())?;
            assert_eq!(verified.claims()[0].label, "7");
            Ok(())
        })
    }

    #[test]
    fn verifying() -> Outcome {
        use zkwnn::{
            proof::{Key, link::Link},
            verifier::*,
        };

        let Link { proof, .. } = Link::parse(include_str!("fixtures/v1/builtin.link"))?;
        let verifier = Verifier::from_key(Key::digits());

        let wanting = |class| Requirements { class: Some(class), ..Default::default() };
        assert!(verifier.verify(&proof, &wanting(7)).is_ok());
        assert_eq!(verifier.verify(&proof, &wanting(1)).unwrap_err(), Rejection::OtherClass);
        Ok(())
    }

    #[test]
    fn training() -> Outcome {
        use zkwnn::{input::*, train::*};

        let kind = InputKind::Picture { width: 2, height: 1, colour: false };
        let labels = ["left", "right"].map(String::from).to_vec();
        let datasets = [Dataset::new(kind, vec![255, 0, 0, 255], labels).unwrap()];
        let recipe = Recipe { filters: 20, fan_in: 2, ..Recipe::default() };

        let training =
            Training { datasets: &datasets, recipe: &recipe, seed: 0, teacher: None, start: None };
        let model = training.run(|_| ControlFlow::Continue(()))?.model;
        assert_eq!(model.predict(&[10, 200])?.class, 1);
        Ok(())
    }
}
