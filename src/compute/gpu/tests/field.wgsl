// Runs one operation of field.wgsl on each case. The host gives `operation`.

struct Case { x: Words, y: Words, k: i32 }
struct Answer { limbs: Field, words: Words }

@group(0) @binding(0) var<storage> cases: array<Case>;
@group(0) @binding(1) var<storage, read_write> answers: array<Answer>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&cases) {
        let given = cases[id.x];
        let result = operation(unpack(given.x), given.k, unpack(given.y));
        answers[id.x] = Answer(result, pack(result));
    }
}
