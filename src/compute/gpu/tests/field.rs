//! field.wgsl against `pasta_curves`, on the integers that its limbs hold, up to its bound of 3p.

use crate::{
    compute::{
        gpu::device::{Dispatch, Gpu, LIMB_BITS, WORKGROUP},
        packed::Pasta,
        tests::edge_values,
    },
    field::{self, Words},
};
use pasta_curves::{Fp, Fq};
use pollster::block_on;

const LIMBS: usize = 20;
/// `combine` promises to work for k within plus or minus this.
const MAX_K: i32 = 15;

/// The kernel's `Case`.
#[derive(Clone, Copy, Debug)]
struct Case {
    x: Words,
    y: Words,
    k: i32,
}

/// The kernel's `Answer`: the limbs, and then eight packed words.
type Answer = [u32; LIMBS + 8];

#[test]
fn unpack_and_pack_keep_every_bit() {
    let cases: Vec<_> = operands::<Fq>().into_iter().map(|x| Case { x, y: x, k: 0 }).collect();
    for (case, result) in cases.iter().zip(run::<Fq>("x", &cases)) {
        assert_eq!(result, case.x);
    }
}

#[test]
fn multiply_vs_pasta() {
    multiply_conforms::<Fp>();
    multiply_conforms::<Fq>();
}

#[test]
fn combine_vs_pasta() {
    combine_conforms::<Fp>();
    combine_conforms::<Fq>();
}

fn multiply_conforms<F: Pasta>() {
    let one_over_r = F::TWO_INV.pow_vartime([(LIMBS * LIMB_BITS) as u64]);
    let cases = pairs(&operands::<F>(), || 0);
    for (case, result) in cases.iter().zip(run::<F>("multiply(x, y)", &cases)) {
        let expected = F::from_integer(case.x) * F::from_integer(case.y) * one_over_r;
        assert_eq!(F::from_integer(result), expected, "{case:x?}");
    }
}

fn combine_conforms<F: Pasta>() {
    // Every pair of operands gets some k, and every pair of extremes gets each.
    let mut every_k = (-MAX_K..=MAX_K).cycle();
    let mut cases = pairs(&operands::<F>(), || every_k.next().unwrap());
    for k in -MAX_K..=MAX_K {
        cases.extend(pairs(&extremes::<F>(), || k));
    }
    for (case, result) in cases.iter().zip(run::<F>("combine(x, k, y)", &cases)) {
        let size = F::from(case.k.unsigned_abs().into());
        let k = if case.k < 0 { -size } else { size };
        let expected = F::from_integer(case.x) + k * F::from_integer(case.y);
        assert_eq!(F::from_integer(result), expected, "{case:x?}");
    }
}

/// The ends of the range, and the numbers with the fullest and the emptiest limbs.
fn extremes<F: Pasta>() -> Vec<Words> {
    let mut all = unreduced([F::ZERO, -F::ONE]);
    for multiple in 1..=3 {
        let top = multiple << 62;
        all.push([0, 0, 0, top]);
        all.push([u64::MAX, u64::MAX, u64::MAX, top - 1]);
    }
    all
}

fn operands<F: Pasta>() -> Vec<Words> {
    [extremes::<F>(), unreduced(edge_values::<F>())].concat()
}

/// All three integers below 3p that stand for each element.
fn unreduced<F: Pasta>(elements: impl IntoIterator<Item = F>) -> Vec<Words> {
    let mut all = Vec::new();
    for element in elements {
        all.extend((0..3).map(|times| plus_orders::<F>(field::words(element), times)));
    }
    all
}

fn plus_orders<F: Pasta>(mut words: Words, times: u128) -> Words {
    let mut carry = 0;
    for (word, order) in words.iter_mut().zip(F::ORDER) {
        let sum = u128::from(*word) + times * u128::from(order) + carry;
        *word = sum as u64;
        carry = sum >> 64;
    }
    words
}

fn pairs(operands: &[Words], mut next_k: impl FnMut() -> i32) -> Vec<Case> {
    let mut cases = Vec::new();
    for &x in operands {
        for &y in operands {
            cases.push(Case { x, y, k: next_k() });
        }
    }
    cases
}

/// Evaluates a WGSL expression in x, k and y. Each result must be a good operand in its turn.
fn run<F: Pasta>(expression: &str, cases: &[Case]) -> Vec<Words> {
    let bound = plus_orders::<F>([0; 4], 3);
    let mut results = Vec::new();
    for (case, answer) in cases.iter().zip(dispatch::<F>(&super::gpu(), expression, cases)) {
        let (limbs, packed) = answer.split_at(LIMBS);
        let words: Words = bytemuck::pod_read_unaligned(bytemuck::cast_slice(packed));
        for (index, &limb) in limbs.iter().enumerate() {
            let narrow = field::bits(&words, index * LIMB_BITS, LIMB_BITS);
            assert_eq!(u64::from(limb), narrow, "limb {index} of {case:x?}");
        }
        assert!(words.iter().rev().lt(bound.iter().rev()), "not below 3p: {case:x?}");
        results.push(words);
    }
    results
}

fn dispatch<F: Pasta>(gpu: &Gpu, expression: &str, cases: &[Case]) -> Vec<Answer> {
    let operation =
        format!("fn operation(x: Field, k: i32, y: Field) -> Field {{ return {expression}; }}\n");
    let kernel = gpu.kernel::<F>(&operation, include_str!("field.wgsl"));

    let mut encoded: Vec<u32> = Vec::new();
    for &Case { x, y, k } in cases {
        encoded.extend(bytemuck::cast_slice::<Words, u32>(&[x, y]));
        encoded.push(k.cast_unsigned());
    }
    let bytes = cases.len() * size_of::<Answer>();
    let given = gpu.upload(&encoded).unwrap();
    let answers = gpu.buffer(bytes).unwrap();
    let workgroups = [cases.len().div_ceil(WORKGROUP), 1];
    let dispatch = Dispatch { kernel: &kernel, buffers: vec![&given, &answers], workgroups };
    block_on(gpu.run(&[dispatch], &answers, 0..bytes)).unwrap()
}
