//! Proves the class of an image whose Poseidon hash is public, with halo2's own prover.
//!
//! It shows [`WnnChip`] inside another circuit. Run it with
//! `cargo run --release --example hashed_image`.

use getrandom::{SysRng, rand_core::UnwrapErr};
use halo2_gadgets::poseidon::{
    Hash, Pow5Chip, Pow5Config,
    primitives::{self as poseidon, ConstantLength, P128Pow5T3},
};
use halo2_proofs::{
    circuit::{AssignedCell, Layouter, SimpleFloorPlanner, Value},
    pasta::{EqAffine, Fp},
    plonk::{
        self, Advice, Circuit, Column, ConstraintSystem, Error, Instance, Selector, SingleVerifier,
    },
    poly::{Rotation, commitment::Params},
    transcript::{Blake2bRead, Blake2bWrite},
};
use std::sync::LazyLock;
use zkwnn::{
    circuit::{WnnChip, WnnConfig},
    input::{DRAWING_SIDE as SIDE, normalise_strokes},
    model::Model,
};

/// halo2's `configure` takes no arguments, so the model is fixed here.
static CHIP: LazyLock<WnnChip> = LazyLock::new(|| WnnChip::new(&Model::digits()).expect("it fits"));

type Cell = AssignedCell<Fp, Fp>;

/// The instance column holds the hash, then the class.
#[derive(Default)]
struct HashedImage(Value<Vec<u8>>);

#[derive(Clone)]
struct Config {
    network: WnnConfig,
    poseidon: Pow5Config<Fp, 3, 2>,
    pixel: Column<Advice>,
    packed: Column<Advice>,
    packing: Selector,
    public: Column<Instance>,
}

impl Circuit<Fp> for HashedImage {
    type Config = Config;
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self::default()
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Config {
        let [pixel, packed, sbox, a, b, c] = [(); 6].map(|()| meta.advice_column());
        let [first_constants, second_constants] =
            [(); 2].map(|()| [(); 3].map(|()| meta.fixed_column()));
        let (packing, public, constants) =
            (meta.selector(), meta.instance_column(), meta.fixed_column());
        meta.enable_constant(constants);
        meta.enable_equality(pixel);
        meta.enable_equality(packed);
        meta.enable_equality(public);
        // The chip checks that pixels are bytes, so a packed row stands for just one row.
        meta.create_gate("packing", |cells| {
            let [before, after] =
                [Rotation::cur(), Rotation::next()].map(|at| cells.query_advice(packed, at));
            [cells.query_selector(packing)
                * (before * Fp::from(256) + cells.query_advice(pixel, Rotation::cur()) - after)]
        });
        let poseidon = Pow5Chip::configure::<P128Pow5T3>(
            meta,
            [a, b, c],
            sbox,
            first_constants,
            second_constants,
        );
        Config { network: CHIP.configure(meta), poseidon, pixel, packed, packing, public }
    }

    fn synthesize(&self, config: Config, mut layouter: impl Layouter<Fp>) -> Result<(), Error> {
        let rows = (0..SIDE).map(|row| self.pack_row(&config, &mut layouter, row));
        let (pixels, packed): (Vec<_>, Vec<_>) =
            rows.collect::<Result<Vec<_>, _>>()?.into_iter().unzip();

        let chip = Pow5Chip::construct(config.poseidon);
        let hasher = Hash::<_, _, P128Pow5T3, ConstantLength<SIDE>, 3, 2>::init(
            chip,
            layouter.namespace(|| "sponge"),
        )?;
        let hash = hasher.hash(
            layouter.namespace(|| "hash"),
            packed.try_into().map_err(|_| Error::Synthesis)?,
        )?;
        let outputs =
            CHIP.assign(&config.network, layouter.namespace(|| "network"), &pixels.concat())?;

        layouter.constrain_instance(hash.cell(), config.public, 0)?;
        layouter.constrain_instance(outputs.class.cell(), config.public, 1)
    }
}

impl HashedImage {
    /// One row's pixels, and the row as one number.
    fn pack_row(
        &self,
        config: &Config,
        layouter: &mut impl Layouter<Fp>,
        row: usize,
    ) -> Result<(Vec<Cell>, Cell), Error> {
        layouter.assign_region(
            || "row",
            |mut region| {
                let mut packed =
                    region.assign_advice_from_constant(|| "zero", config.packed, 0, Fp::zero())?;
                let mut pixels = Vec::new();
                for x in 0..SIDE {
                    let byte = self.0.as_ref().map(|image| image[row * SIDE + x]);
                    config.packing.enable(&mut region, x)?;
                    pixels.push(region.assign_advice(
                        || "pixel",
                        config.pixel,
                        x,
                        || byte.map(|byte| append(Fp::zero(), &byte)),
                    )?);
                    let next =
                        packed.value().zip(byte).map(|(&packed, byte)| append(packed, &byte));
                    packed = region.assign_advice(|| "packed", config.packed, x + 1, || next)?;
                }
                Ok((pixels, packed))
            },
        )
    }
}

fn append(packed: Fp, byte: &u8) -> Fp {
    packed * Fp::from(256) + Fp::from(u64::from(*byte))
}

fn hash(image: &[u8]) -> Fp {
    let rows =
        std::array::from_fn(|row| image[row * SIDE..][..SIDE].iter().fold(Fp::zero(), append));
    poseidon::Hash::<_, P128Pow5T3, ConstantLength<SIDE>, 3, 2>::init().hash(rows)
}

fn seven() -> Vec<u8> {
    normalise_strokes(&[vec![[0.0, 0.0], [60.0, 0.0], [20.0, 100.0]]]).expect("it is not blank")
}

fn main() -> Result<(), Error> {
    let params = Params::<EqAffine>::new(CHIP.rows().ilog2());
    let verifying_key = plonk::keygen_vk(&params, &HashedImage::default())?;
    let key = plonk::keygen_pk(&params, verifying_key, &HashedImage::default())?;

    let public = [hash(&seven()), Fp::from(7)];
    let mut transcript = Blake2bWrite::init(Vec::new());
    plonk::create_proof(
        &params,
        &key,
        &[HashedImage(Value::known(seven()))],
        &[&[&public]],
        UnwrapErr(SysRng),
        &mut transcript,
    )?;
    let proof = transcript.finalize();

    let strategy = SingleVerifier::new(&params);
    plonk::verify_proof(
        &params,
        key.get_vk(),
        strategy,
        &[&[&public]],
        &mut Blake2bRead::init(proof.as_slice()),
    )?;
    println!("{} bytes prove that the image with hash {:?} is a 7", proof.len(), public[0]);
    Ok(())
}

#[test]
fn it_proves_and_verifies() {
    main().unwrap();
}

#[test]
fn another_class_or_hash_fails() {
    let holds = |hash, class| {
        let (circuit, public) =
            (HashedImage(Value::known(seven())), vec![vec![hash, Fp::from(class)]]);
        halo2_proofs::dev::MockProver::run(CHIP.rows().ilog2(), &circuit, public)
            .unwrap()
            .verify()
            .is_ok()
    };
    assert!(holds(hash(&seven()), 7));
    assert!(!holds(hash(&seven()), 1) && !holds(hash(&[0; SIDE * SIDE]), 7));
}
