//! Opens a device in browsers that know fewer limits than wgpu does.
//!
//! wgpu names every limit that it knows, and WebGPU refuses a name that it does not, so the device
//! would not open in Chrome before 146 or Firefox before 151. The defaults are all that is needed.

use js_sys::{Array, Function, Object, Proxy, Reflect};
use wasm_bindgen::{JsCast, JsValue, closure::Closure};

/// For as long as `request` runs, `requestDevice` ignores its descriptor.
pub(super) fn naming_no_limits<T>(request: impl FnOnce() -> T) -> T {
    let name = JsValue::from("requestDevice");
    let get = |object: &JsValue, name: &JsValue| Reflect::get(object, name).unwrap_or_default();
    let prototype = get(&get(&js_sys::global(), &"GPUAdapter".into()), &"prototype".into());
    let original = get(&prototype, &name);
    if !original.is_function() {
        return request();
    }

    let call_bare = Closure::<dyn Fn(Function, JsValue) -> Result<JsValue, JsValue>>::new(
        |function: Function, adapter| function.apply(&adapter, &Array::new()),
    );
    let handler = Object::new();
    _ = Reflect::set(&handler, &"apply".into(), call_bare.as_ref().unchecked_ref());
    _ = Reflect::set(&prototype, &name, &Proxy::new(&original, &handler));
    let requested = request();
    _ = Reflect::set(&prototype, &name, &original);
    requested
}
