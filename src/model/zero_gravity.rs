//! Reads the HDF5 files of Zero Gravity's BTHOWeN models.

use super::{
    Bloom, Filter, Hash, MAX_CLASSES, Model, ModelError, Parts, Pooling, Votes, Wire, pack_votes,
    parts::{MAX_ENTRIES, MAX_VOTE_BITS},
    require, within,
};
use crate::input::{DRAWING_SIDE, InputKind};
use hdf5_pure::{Dataset, File};

pub(super) const SIGNATURE: &[u8] = b"\x89HDF\r\n\x1a\n";
/// The most thresholds, and so the most wires, that a file may declare.
const MAX_BITS: usize = 1 << 22;

impl From<hdf5_pure::Error> for ModelError {
    fn from(error: hdf5_pure::Error) -> Self {
        Self::Invalid(format!("the HDF5 file is damaged, or is not Zero Gravity's: {error}"))
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<Model, ModelError> {
    let file = File::from_bytes(bytes.to_vec())?;
    let attributes = file.root().attrs()?;
    let attribute = |name: &str| {
        let value = attributes.get(name).and_then(|value| value.as_u64());
        value.ok_or_else(|| {
            ModelError::Invalid(format!("`{name}` is missing or not a whole number"))
        })
    };
    let size = |name| attribute(name).map(|value| usize::try_from(value).unwrap_or(usize::MAX));
    let classes = size("num_classes")?;
    let pixels = size("num_inputs")?;
    let levels = size("bits_per_input")?;
    let fan_in = size("num_filter_inputs")?;
    let entries = size("num_filter_entries")?;
    let bits = pixels.saturating_mul(levels);
    within("classes", classes, 1..=MAX_CLASSES)?;
    within("input bits", bits, 1..=MAX_BITS)?;
    within("inputs to a filter", fan_in, 1..=MAX_BITS)?;
    require(entries.is_power_of_two(), "`num_filter_entries` is not a power of two")?;
    let filters = bits.div_ceil(fan_in);
    within("table entries", filters.saturating_mul(entries), 1..=MAX_ENTRIES)?;
    within("vote bits", (classes * filters).saturating_mul(entries), 1..=MAX_VOTE_BITS)?;

    let shape = file.dataset("binarization_thresholds")?.shape()?;
    let height = shape.first().map_or(1, |&rows| rows.clamp(1, pixels as u64) as usize);
    let width = pixels / height;
    require(width * height == pixels, "`binarization_thresholds` does not match `num_inputs`")?;
    let thresholds =
        shaped(&file, "binarization_thresholds", &[height, width, levels])?.read_f32()?;
    require(
        thresholds.len() == bits && !thresholds.iter().any(|t| t.is_nan()),
        "a threshold is not a number",
    )?;

    let order = shaped(&file, "input_order", &[bits])?.read_u64()?;
    let mut sorted = order.clone();
    sorted.sort_unstable();
    require(sorted.into_iter().eq(0..bits as u64), "`input_order` is not a permutation")?;
    let wire = |&bit: &u64| {
        // The order numbers bits level by level, but the thresholds lie pixel by pixel.
        let level = bit as usize / pixels;
        let pixel = bit as usize % pixels;
        let threshold = (thresholds[pixel * levels + level] * 255.0).ceil().clamp(0.0, 256.0);
        Wire::Threshold { index: pixel as u32, threshold: threshold as u16 }
    };
    let wires = order.iter().map(wire).chain(std::iter::repeat(Wire::NEVER));

    let tables = shaped(&file, "bloom_filters", &[classes, filters, entries])?.read_raw()?;
    require(tables.len() == classes * filters * entries, "`bloom_filters` does not hold booleans")?;
    // The file has a table for each class, where a model keeps an entry's votes together.
    let by_class = |entry| tables[entry..].iter().step_by(filters * entries).map(|&vote| vote != 0);

    // A side that is too long becomes zero, which `Model::new` refuses.
    let side = |side: usize| u16::try_from(side).unwrap_or(0);
    Model::new(Parts {
        input: match (width, height) {
            (DRAWING_SIDE, DRAWING_SIDE) => InputKind::Drawing,
            _ => InputKind::Picture { width: side(width), height: side(height), colour: false },
        },
        pooling: Pooling::NONE,
        labels: (0..classes).map(|class| class.to_string()).collect(),
        filter: Filter::Bloom(Bloom {
            hash: Hash::MishMash { modulus: attribute("p")? },
            hashes: size("num_filter_hashes")?,
            entry_bits: entries.ilog2() as usize,
        }),
        fan_in,
        wires: wires.take(filters * fan_in).collect(),
        conjunctions: Vec::new(),
        votes: Votes::Bits(pack_votes((0..filters * entries).flat_map(by_class))),
    })
}

/// A data set, once its shape is known to be the one that the attributes imply.
fn shaped(file: &File, name: &str, expected: &[usize]) -> Result<Dataset, ModelError> {
    let dataset = file.dataset(name)?;
    let shape = dataset.shape()?;
    let matches = shape.iter().copied().eq(expected.iter().map(|&size| size as u64));
    require(
        matches,
        &format!("`{name}` has shape {shape:?}, but the attributes imply {expected:?}"),
    )?;
    Ok(dataset)
}

#[cfg(test)]
mod tests {
    use super::*;
    use hdf5_pure::{AttrValue, FileBuilder};

    /// Two classes and three pixels, in two filters of two inputs and four entries.
    fn file(modulus: i64, order: [u64; 3], classes: u64) -> Vec<u8> {
        let mut file = FileBuilder::new();
        let attributes = [
            ("num_classes", 2),
            ("num_inputs", 3),
            ("bits_per_input", 1),
            ("num_filter_inputs", 2),
            ("num_filter_entries", 4),
            ("num_filter_hashes", 1),
            ("p", modulus),
        ];
        for (name, value) in attributes {
            file.set_attr(name, AttrValue::I64(value));
        }
        let votes: Vec<_> = (0..8 * classes).map(|index| u8::from(index == 11)).collect();
        file.create_dataset("bloom_filters").with_u8_data(&votes).with_shape(&[classes, 2, 4]);
        file.create_dataset("binarization_thresholds")
            .with_f32_data(&[-1.0, 0.5, 2.0])
            .with_shape(&[1, 3, 1]);
        file.create_dataset("input_order").with_u64_data(&order).with_shape(&[3]);
        file.finish().unwrap()
    }

    #[test]
    fn thresholds_order_and_padding_are_read() {
        let model = Model::from_bytes(&file(5, [1, 2, 0], 2)).unwrap();
        let wire = |(index, threshold)| Wire::Threshold { index, threshold };
        assert_eq!(model.parts().wires, [(1, 128), (2, 256), (0, 0), (0, 256)].map(wire));
        assert!(model.vote(0, 3, 1) && !model.vote(0, 3, 0));
    }

    #[test]
    fn each_fault_is_named() {
        let whole = file(5, [1, 2, 0], 2);
        let cases = [
            (file(5, [1, 2, 0], 3), "`bloom_filters` has shape [3, 2, 4]"),
            (file(5, [1, 1, 0], 2), "not a permutation"),
            (file(8, [1, 2, 0], 2), "modulus 8 is not between"),
            (file(-5, [1, 2, 0], 2), "`p` is missing or not a whole number"),
            (whole[..whole.len() / 2].to_vec(), "damaged"),
        ];
        for (bytes, cause) in cases {
            let error = Model::from_bytes(&bytes).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
