// A Pasta field as twenty 13-bit limbs, in Montgomery form with R = 2^260. The host gives ORDER.
//
// Every value is below 3p and every limb below 2^13. A column of a product then sums at most 29
// terms below 2^26, which fits an i32 with no carry in between. Its CPU twin is packed/limbs.rs.

struct Field { a: vec4i, b: vec4i, c: vec4i, d: vec4i, e: vec4i }

// Eight 32-bit words, the least significant first.
alias Words = array<u32, 8>;

const LIMB_BITS = 13u;
const LIMB_MASK = 0x1fff;
// The place of 2^254 in the top limb.
const TOP_BIT = 7u;
const RAW_ONE = Field(vec4i(1, 0, 0, 0), vec4i(), vec4i(), vec4i(), vec4i());

// x + k·y, limb by limb.
fn plus_multiple(x: Field, k: i32, y: Field) -> Field {
    return Field(x.a + k * y.a, x.b + k * y.b, x.c + k * y.c, x.d + k * y.d, x.e + k * y.e);
}

// Drops the lowest limb. Shifting keeps every index constant, so limbs stay in registers.
fn shifted(x: Field) -> Field {
    return Field(
        vec4i(x.a.yzw, x.b.x), vec4i(x.b.yzw, x.c.x), vec4i(x.c.yzw, x.d.x),
        vec4i(x.d.yzw, x.e.x), vec4i(x.e.yzw, 0),
    );
}

// Four limbs, each with the carry from below added and its own not yet removed.
fn with_carries(below: i32, limbs: vec4i) -> vec4i {
    let x = limbs.x + (below >> LIMB_BITS);
    let y = limbs.y + (x >> LIMB_BITS);
    let z = limbs.z + (y >> LIMB_BITS);
    return vec4i(x, y, z, limbs.w + (z >> LIMB_BITS));
}

// Narrows signed limbs whose total is not negative.
fn carried(x: Field) -> Field {
    let a = with_carries(0, x.a);
    let b = with_carries(a.w, x.b);
    let c = with_carries(b.w, x.c);
    let d = with_carries(c.w, x.d);
    let e = with_carries(d.w, x.e);
    let mask = vec4i(LIMB_MASK);
    return Field(a & mask, b & mask, c & mask, d & mask, e & mask);
}

// x + k·y in the field, for k within ±15. The top limb shows which multiple of p to take off.
fn combine(x: Field, k: i32, y: Field) -> Field {
    let sum = plus_multiple(x, k, y);
    return carried(plus_multiple(sum, 1 - (sum.e.w >> TOP_BIT), ORDER));
}

fn multiply(x: Field, y: Field) -> Field {
    var total = Field();
    var rest = y;
    for (var i = 0; i < 20; i++) {
        total = plus_multiple(total, rest.a.x, x);
        // The order is 1 modulo 2^13, so this multiple of it clears the lowest limb.
        total = plus_multiple(total, -total.a.x & LIMB_MASK, ORDER);
        let carry = total.a.x >> LIMB_BITS;
        total = shifted(total);
        total.a.x += carry;
        rest = shifted(rest);
    }
    return carried(total);
}

// The four limbs in 64 bits that start `skip` bits into `low`.
fn four_limbs(low: u32, middle: u32, high: u32, skip: u32) -> vec4i {
    let first = (low >> skip) | ((middle << 1u) << (31u - skip));
    let second = (middle >> skip) | ((high << 1u) << (31u - skip));
    let limbs = vec4u(first, first >> 13u, (first >> 26u) | (second << 6u), second >> 7u);
    return vec4i(limbs & vec4u(LIMB_MASK));
}

fn unpack(w: Words) -> Field {
    return Field(
        four_limbs(w[0], w[1], w[2], 0u), four_limbs(w[1], w[2], w[3], 20u),
        four_limbs(w[3], w[4], w[5], 8u), four_limbs(w[4], w[5], w[6], 28u),
        four_limbs(w[6], w[7], 0u, 16u),
    );
}

// The 32 bits that start `skip` bits into four limbs.
fn word(limbs: vec4i, skip: u32) -> u32 {
    let l = vec4u(limbs);
    let upper = l.z | (l.w << LIMB_BITS);
    return ((l.x | (l.y << LIMB_BITS)) >> skip) | (upper << (2u * LIMB_BITS - skip));
}

fn pack(x: Field) -> Words {
    return Words(
        word(x.a, 0u), word(vec4i(x.a.zw, x.b.xy), 6u), word(x.b, 12u), word(vec4i(x.b.w, x.c.xyz), 5u),
        word(vec4i(x.c.yzw, x.d.x), 11u), word(x.d, 4u), word(vec4i(x.d.zw, x.e.xy), 10u),
        word(vec4i(x.e.yzw, 0), 3u),
    );
}
