//! An evolved classifier, to and from its file.

use super::{
    Evolved, Genome,
    chain::Chain,
    network::{Network, Node},
    primitive::Primitive::{self, *},
};
use crate::{
    format::{FileKind, FormatError, Stored, require_same, v1, v2},
    input::InputKind,
};

/// A stored function is its place in this list, so new ones may only be added at the end.
const NUMBERED: [Primitive; 16] = [
    Cos,
    Sin,
    Tan,
    Log,
    RunningSum,
    RunningAverage,
    DiscreteAverage,
    Abs,
    Inverse,
    NegativeStep,
    PositiveStep,
    MaxPool,
    Sigmoid,
    Linear,
    Power,
    Convolve,
];

pub(super) fn encode(Evolved { input, labels, genome }: &Evolved) -> Vec<u8> {
    let genome = match genome {
        Genome::Chain(Chain(functions)) => v1::Genome::Chain { functions: numbers(functions) },
        Genome::Network(Network { weight, nodes }) => {
            let store = |Node { pixels, functions }: &Node| v1::Node {
                pixels: pixels.clone(),
                functions: numbers(functions),
            };
            let nodes_by_class = nodes.iter().map(|nodes| nodes.iter().map(store).collect());
            v1::Genome::Network { weight: *weight, nodes_by_class: nodes_by_class.collect() }
        }
    };
    let labels = labels.clone();
    match input.to_v1() {
        Some(input) => v1::Evolved { input, labels, genome }.encode(),
        None => v2::Evolved { input: input.to_v2(), labels, genome }.encode(),
    }
}

/// The result has not been validated.
pub(super) fn decode(bytes: &[u8]) -> Result<Evolved, FormatError> {
    if !v2::Evolved::is_in(bytes) {
        return load(<v1::Evolved>::decode(bytes)?);
    }
    let evolved = load(v2::Evolved::decode(bytes)?)?;
    require_same(FileKind::Evolved, bytes, &encode(&evolved))?;
    Ok(evolved)
}

fn load(stored: v1::Evolved<impl Into<InputKind>>) -> Result<Evolved, FormatError> {
    let v1::Evolved { input, labels, genome } = stored;
    let genome = match genome {
        v1::Genome::Chain { functions } => Genome::Chain(Chain(primitives(&functions)?)),
        v1::Genome::Network { weight, nodes_by_class } => {
            let load = |v1::Node { pixels, functions }| {
                Ok(Node { pixels, functions: primitives(&functions)? })
            };
            let nodes =
                nodes_by_class.into_iter().map(|nodes| nodes.into_iter().map(load).collect());
            Genome::Network(Network { weight, nodes: nodes.collect::<Result<_, _>>()? })
        }
    };
    Ok(Evolved { input: input.into(), labels, genome })
}

fn numbers(functions: &[Primitive]) -> Vec<u8> {
    let number = |function| NUMBERED.iter().position(|known| known == function);
    functions.iter().map(|function| number(function).expect("each is listed") as u8).collect()
}

fn primitives(numbers: &[u8]) -> Result<Vec<Primitive>, FormatError> {
    let known = numbers.iter().map(|&number| NUMBERED.get(usize::from(number)).copied());
    known.collect::<Option<_>>().ok_or(FormatError::Damaged(FileKind::Evolved))
}
