// One pass of some MSM plans: thread (x, y) adds up group x of plan y. Its CPU twin is cpu_msm.rs.
//
// Points are projective, so scaling all three coordinates changes nothing. Plain integers read as
// Montgomery form are such a scaling, and so no conversion is needed on the way in or out.

struct Point { x: Field, y: Field, z: Field }

const NEGATED = 0x80000000u;
// Three times the b of y² = x³ + b.
const B3 = 15;

@group(0) @binding(0) var<storage> table: array<array<Words, 2>>;
@group(0) @binding(1) var<storage, read_write> sums: array<array<Words, 3>>;
// As schedule.rs lays it out.
@group(0) @binding(2) var<storage> work: array<u32>;

fn load(source: u32, own_sums: u32) -> Point {
    let index = source & ~NEGATED;
    var words: array<Words, 3>;
    if index < arrayLength(&table) {
        words = array(table[index][0], table[index][1], pack(RAW_ONE));
    } else {
        words = sums[own_sums + index - arrayLength(&table)];
    }
    let sign = select(1, -1, source >= NEGATED);
    return Point(unpack(words[0]), combine(Field(), sign, unpack(words[1])), unpack(words[2]));
}

// a₁b₂ + a₂b₁, given a₁a₂ and b₁b₂.
fn cross_term(a1: Field, b1: Field, a2: Field, b2: Field, aa: Field, bb: Field) -> Field {
    return combine(multiply(combine(a1, 1, b1), combine(a2, 1, b2)), -1, plus_multiple(aa, 1, bb));
}

// The complete formula of Renes, Costello and Batina: right for any two points.
fn add(p: Point, q: Point) -> Point {
    let xx = multiply(p.x, q.x);
    let yy = multiply(p.y, q.y);
    let zz = multiply(p.z, q.z);
    let xy = cross_term(p.x, p.y, q.x, q.y, xx, yy);
    let yz = cross_term(p.y, p.z, q.y, q.z, yy, zz);
    let xz = combine(Field(), B3, cross_term(p.x, p.z, q.x, q.z, xx, zz));
    let above = combine(yy, B3, zz);
    let below = combine(yy, -B3, zz);
    let xx3 = combine(xx, 2, xx);
    return Point(
        combine(multiply(xy, below), -1, multiply(yz, xz)),
        combine(multiply(above, below), 1, multiply(xx3, xz)),
        combine(multiply(yz, above), 1, multiply(xx3, xy)),
    );
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let share = work[id.y];
    let own_sums = work[share];
    let first_result = work[share + 1u];
    let groups = work[share + 2u];
    let bounds = share + 3u;
    let sources = bounds + groups + 1u;
    if id.x >= groups {
        return;
    }
    let start = work[bounds + id.x];
    var sum = Point(Field(), RAW_ONE, Field());
    for (var at = start; at < work[bounds + id.x + 1u]; at++) {
        let point = load(work[sources + at], own_sums);
        if at == start {
            sum = point;
        } else {
            sum = add(sum, point);
        }
    }
    sums[first_result + id.x] = array(pack(sum.x), pack(sum.y), pack(sum.z));
}
