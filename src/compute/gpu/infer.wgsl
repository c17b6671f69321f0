// Batch inference: each thread runs one filter on one sample. Its CPU twin is model/infer.rs.
// The host gives the model's shape as constants. With JOINING, each thread instead works out one
// sample's conjunctions, for a later dispatch.

// Two 32-bit words, the less significant first.
alias U64 = vec2u;

// The host's `words` makes these.
struct Literal {
    // A conjunction's number, or a byte's index with that of one to take from it in the high half.
    source: u32,
    // From the lowest bit: whether it is negated, its kind, and in the high half its threshold.
    test: i32,
}
const DIFFERENCE = 1;
const CONJUNCTION = 2;

// Four bytes to a word.
@group(0) @binding(0) var<storage> inputs: array<u32>;
// The filters' wires, and then both literals of each conjunction.
@group(0) @binding(1) var<storage> wires: array<Literal>;
// The model's vote bits. Or else, for each filter, where its table starts, its first class and its
// number of classes; and then the tables of numbers.
@group(0) @binding(2) var<storage> votes: array<u32>;
// Each is one more than the score, so that zero shows a kernel that never ran.
@group(0) @binding(3) var<storage, read_write> scores: array<atomic<u32>>;
// JOINED_WORDS for each sample, with a bit for each conjunction.
@group(0) @binding(4) var<storage, read_write> joined: array<u32>;

var<workgroup> tallies: array<atomic<u32>, CLASSES>;

fn pooled(sample: u32, index: u32) -> u32 {
    let pixel = index / CHANNELS;
    let across = WIDTH / POOL_SIDE;
    let corner = (pixel / across * WIDTH + pixel % across) * POOL_SIDE;
    var lowest = 255u;
    var highest = 0u;
    var total = 0u;
    for (var i = 0u; i < POOL_SIDE * POOL_SIDE; i++) {
        let within = (corner + i / POOL_SIDE * WIDTH + i % POOL_SIDE) * CHANNELS + index % CHANNELS;
        let at = sample * INPUT_BYTES + within;
        let byte = extractBits(inputs[at / 4u], at % 4u * 8u, 8u);
        lowest = min(lowest, byte);
        highest = max(highest, byte);
        total += byte;
    }
    return select(select(total / (POOL_SIDE * POOL_SIDE), highest, POOL_MAX), lowest, POOL_MIN);
}

fn read(sample: u32, at: u32) -> u32 {
    let literal = wires[at];
    let kind = (literal.test >> 1u) & 3;
    let negated = u32(literal.test & 1);
    if kind == CONJUNCTION {
        let word = joined[sample * JOINED_WORDS + literal.source / 32u];
        return ((word >> (literal.source % 32u)) & 1u) ^ negated;
    }
    var value = i32(pooled(sample, literal.source & 0xffffu));
    if kind == DIFFERENCE {
        value -= i32(pooled(sample, literal.source >> 16u));
    }
    return u32(value >= (literal.test >> 16u)) ^ negated;
}

// A conjunction may read any before it, so they go in order.
fn join(sample: u32) {
    for (var number = 0u; number < CONJUNCTIONS; number++) {
        let at = FILTERS * FAN_IN + 2u * number;
        let bit = read(sample, at) & read(sample, at + 1u);
        joined[sample * JOINED_WORDS + number / 32u] |= bit << (number % 32u);
    }
}

fn bit_of(x: vec4u, place: u32) -> u32 {
    return (x[place / 32u] >> (place % 32u)) & 1u;
}

// a + b modulo MODULUS, which is below 2^63.
fn add_modulo(a: U64, b: U64) -> U64 {
    let sum = U64(a.x + b.x, a.y + b.y + u32(a.x + b.x < a.x));
    let less = U64(sum.x - MODULUS.x, sum.y - MODULUS.y - u32(sum.x < MODULUS.x));
    return select(less, sum, less.y >= 0x80000000u);
}

// a·b modulo MODULUS, where b has up to `bits` bits.
fn multiply_modulo(a: U64, b: vec4u, bits: u32) -> U64 {
    var product = U64();
    for (var place = bits; place > 0u; place--) {
        product = add_modulo(add_modulo(product, product), a * bit_of(b, place - 1u));
    }
    return product;
}

// MishMash and the small inverse are both x^EXPONENT modulo MODULUS.
fn power_modulo(x: vec4u) -> U64 {
    let base = multiply_modulo(U64(1u, 0u), x, FAN_IN);
    var power = base;
    for (var place = EXPONENT_BITS - 1u; place > 0u; place--) {
        power = multiply_modulo(power, vec4u(power, 0u, 0u), MODULUS_BITS);
        if bit_of(vec4u(EXPONENT, 0u, 0u), place - 1u) == 1u {
            power = multiply_modulo(power, vec4u(base, 0u, 0u), MODULUS_BITS);
        }
    }
    return power;
}

// The low bits of x^(p − 2). Read as Montgomery form x is x/R, so two factors of R come off last.
fn field_inverse(x: vec4u) -> U64 {
    let base = unpack(Words(x.x, x.y, x.z, x.w, 0u, 0u, 0u, 0u));
    var exponent = pack(carried(plus_multiple(ORDER, -2, RAW_ONE)));
    var power = base;
    for (var place = 253; place >= 0; place--) {
        power = multiply(power, power);
        if ((exponent[place / 32] >> u32(place % 32)) & 1u) == 1u {
            power = multiply(power, base);
        }
    }
    let inverse = pack(multiply(multiply(power, RAW_ONE), RAW_ONE));
    return U64(inverse[0], inverse[1]);
}

// 32 bits from position `start`.
fn window(low: u32, high: u32, start: u32) -> u32 {
    return (low >> start) | ((high << 1u) << (31u - start));
}

fn vote(sample: u32, number: u32) {
    var x = vec4u();
    for (var i = 0u; i < FAN_IN; i++) {
        let bit = read(sample, number * FAN_IN + i) << (i % 32u);
        // Direct3D's older compiler cannot store to a computed index of a vector.
        x |= select(vec4u(), vec4u(bit), vec4u(0u, 1u, 2u, 3u) == vec4u(i / 32u));
    }
    if HAS_NUMBERS {
        add_numbers(number, x.x);
    } else {
        add_bits(number, x);
    }
}

fn add_numbers(number: u32, entry: u32) {
    let first = votes[3u * number + 1u];
    let count = votes[3u * number + 2u];
    let start = votes[3u * number] + entry * count;
    for (var i = 0u; i < count; i++) {
        atomicAdd(&tallies[first + i], votes[start + i]);
    }
}

fn add_bits(number: u32, x: vec4u) {
    var hash = x.xy;
    if IN_FIELD {
        hash = field_inverse(x);
    } else if MODULUS_BITS > 0u {
        hash = power_modulo(x);
    }

    for (var first = 0u; first < CLASSES; first += 32u) {
        var mask = 0xffffffffu;
        var digits = hash;
        for (var i = 0u; i < HASHES; i++) {
            let entry = digits.x & ((1u << ENTRY_BITS) - 1u);
            digits = U64(window(digits.x, digits.y, ENTRY_BITS), digits.y >> ENTRY_BITS);
            let at = ((number << ENTRY_BITS) + entry) * CLASSES + first;
            let next = min(at / 32u + 1u, arrayLength(&votes) - 1u);
            mask &= window(votes[at / 32u], votes[next], at % 32u);
        }
        for (var i = first; i < min(first + 32u, CLASSES); i++) {
            atomicAdd(&tallies[i], (mask >> (i - first)) & 1u);
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    if JOINING {
        if id.x < arrayLength(&scores) / CLASSES {
            join(id.x);
        }
        return;
    }
    if id.x < FILTERS {
        vote(id.y, id.x);
    }
    workgroupBarrier();
    for (var i = thread; i < CLASSES; i += WORKGROUP) {
        atomicAdd(&scores[id.y * CLASSES + i], atomicLoad(&tallies[i]) + u32(id.x < WORKGROUP));
    }
}
