//! The chip and an instance column, as a whole halo2 circuit.

use super::{
    columns::Layout,
    config::WnnConfig,
    placement::{Advice, Structure},
};
use crate::field::Fp;
use halo2_proofs::{
    circuit::{Layouter, SimpleFloorPlanner, Value},
    pasta::EqAffine,
    plonk::{self, Column, ConstraintSystem, Error, Instance, VerifyingKey},
    poly::commitment::Params,
};

// halo2's `configure` takes no arguments, so the layout reaches it this way. halo2 calls it on
// the thread that called halo2.
scoped_tls::scoped_thread_local!(static LAYOUT: Layout);

#[derive(Clone, Copy)]
pub(crate) struct Standalone<'a> {
    pub(crate) structure: &'a Structure,
    pub(crate) advice: Value<&'a Advice>,
}

impl Layout {
    /// Runs halo2 functions on a [`Standalone`] of this layout.
    pub(crate) fn enter<T>(self, halo2: impl FnOnce() -> T) -> T {
        LAYOUT.set(&self, halo2)
    }
}

impl Structure {
    /// halo2's own key generation.
    pub(crate) fn verifying_key(&self, params: &Params<EqAffine>) -> VerifyingKey<EqAffine> {
        let circuit = Standalone { structure: self, advice: Value::unknown() };
        let key = self.layout.enter(|| plonk::keygen_vk(params, &circuit));
        key.expect("a structure fits its layout")
    }
}

impl plonk::Circuit<Fp> for Standalone<'_> {
    type Config = (WnnConfig, Column<Instance>);
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self { advice: Value::unknown(), ..*self }
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Self::Config {
        let chip = LAYOUT.with(|&layout| WnnConfig::new(meta, layout));
        let instance = meta.instance_column();
        meta.enable_equality(instance);
        (chip, instance)
    }

    fn synthesize(
        &self,
        (chip, instance): Self::Config,
        mut layouter: impl Layouter<Fp>,
    ) -> Result<(), Error> {
        let public = chip.assign(&mut layouter, self.structure, self.advice, |_, cells| {
            let public = self.structure.public.iter();
            Ok(public.map(|(at, row)| (cells[at.column][at.row].cell(), *row)).collect::<Vec<_>>())
        })?;
        for (cell, row) in public {
            layouter.constrain_instance(cell, instance, row)?;
        }
        Ok(())
    }
}
