//! The drawing pad.

use super::{
    App,
    dom::{self, by_id, on, on_click},
};
use crate::input::{InputKind, Stroke, normalise_grey, normalise_strokes};
use std::cell::{Cell, RefCell};
use wasm_bindgen::UnwrapThrowExt;
use web_sys::{Event, HtmlCanvasElement, PointerEvent};

/// The pen's width on the screen, as a share of the pad. The model's own pen scales with a drawing.
const PEN: f64 = 0.04;

/// Each example's button and strokes, in hundredths of the pad.
const EXAMPLES: [(&str, &[&[[u8; 2]]]); 4] = [
    (
        "example-2",
        &[&[
            [32, 34],
            [38, 22],
            [52, 18],
            [64, 25],
            [65, 38],
            [56, 53],
            [42, 68],
            [30, 80],
            [31, 80],
            [50, 79],
            [72, 79],
        ]],
    ),
    (
        "example-3",
        &[&[
            [34, 24],
            [48, 18],
            [62, 22],
            [64, 34],
            [54, 45],
            [45, 48],
            [58, 51],
            [67, 62],
            [63, 76],
            [48, 82],
            [33, 76],
        ]],
    ),
    (
        "example-4",
        &[
            &[[42, 18], [35, 38], [28, 58], [29, 58], [50, 58], [73, 57]],
            &[[61, 24], [60, 52], [59, 83]],
        ],
    ),
    ("example-7", &[&[[29, 22], [50, 21], [70, 20], [70, 21], [58, 46], [49, 66], [43, 83]]]),
];

#[derive(Default)]
pub(super) struct Pad {
    /// From 0 to 1 across the pad.
    strokes: RefCell<Vec<Stroke>>,
    /// The pointer that is drawing. A second finger is ignored.
    pointer: Cell<Option<i32>>,
}

impl App {
    pub(super) fn connect_pad(&'static self) {
        let (pad, canvas) = (&self.pad, canvas());
        on(&canvas, "pointerdown", move |event: PointerEvent| {
            if event.button() == 0 && pad.pointer.get().is_none() {
                _ = self::canvas().set_pointer_capture(event.pointer_id());
                pad.pointer.set(Some(event.pointer_id()));
                self.edit(|strokes| strokes.push(vec![place(&event)]));
            }
        });
        on(&canvas, "pointermove", move |event: PointerEvent| {
            if pad.pointer.get() == Some(event.pointer_id()) {
                self.edit(|strokes| {
                    strokes.last_mut().into_iter().for_each(|stroke| stroke.push(place(&event)))
                });
            }
        });
        for end in ["pointerup", "pointercancel", "lostpointercapture"] {
            on(&canvas, end, move |event: PointerEvent| {
                pad.pointer.update(|drawing| drawing.filter(|&id| id != event.pointer_id()))
            });
        }
        on(&canvas, "contextmenu", move |event: Event| {
            pad.pointer.get().into_iter().for_each(|_| event.prevent_default())
        });
        on_click("undo", || self.edit(|strokes| _ = strokes.pop()));
        on_click("clear", || self.edit(Vec::clear));
        for (button, example) in EXAMPLES {
            let scaled = |stroke: &&[[u8; 2]]| {
                stroke.iter().map(|point| point.map(|at| f32::from(at) / 100.0)).collect()
            };
            on_click(button, move || {
                self.edit(|strokes| *strokes = example.iter().map(scaled).collect())
            });
        }
    }

    fn edit(&'static self, change: impl FnOnce(&mut Vec<Stroke>)) {
        change(&mut self.pad.strokes.borrow_mut());
        self.redraw();
    }

    /// Draws the strokes, and classifies them.
    pub(super) fn redraw(&'static self) {
        let (strokes, canvas) = (self.pad.strokes.borrow(), canvas());
        let (context, size) = (cleared(&canvas), f64::from(canvas.width()));
        context.set_stroke_style_str("#fff");
        context.set_line_width(PEN * size);
        context.set_line_cap("round");
        context.set_line_join("round");
        context.begin_path();
        for stroke in strokes.iter() {
            // Curves from midpoint to midpoint round the corners that sampling leaves.
            let points: Vec<_> =
                stroke.iter().map(|point| point.map(|at| f64::from(at) * size)).collect();
            context.move_to(points[0][0], points[0][1] + 0.01);
            for pair in points.windows(2) {
                context.quadratic_curve_to(
                    pair[0][0],
                    pair[0][1],
                    pair[0][0].midpoint(pair[1][0]),
                    pair[0][1].midpoint(pair[1][1]),
                );
            }
            context.line_to(points[points.len() - 1][0], points[points.len() - 1][1]);
        }
        context.stroke();

        let kind = self.model.borrow().input().clone();
        let input = match kind {
            _ if strokes.is_empty() => None,
            InputKind::Drawing => normalise_strokes(&strokes).ok(),
            InputKind::Picture { width, height, colour } => {
                let pixels = context.get_image_data(0.0, 0.0, size, size).unwrap_throw().data().0;
                let grey = pixels.iter().skip(3).step_by(4).copied().collect();
                let picture = image::GrayImage::from_raw(canvas.width(), canvas.height(), grey)
                    .unwrap_throw();
                Some(normalise_grey(&picture, width, height, colour))
            }
            InputKind::Table(_) => {
                super::notify(
                    "This model reads a table's row, not a drawing. Upload a file with one row.",
                );
                None
            }
        };
        dom::show("hint", strokes.is_empty());
        self.set_input(input);
    }

    /// Puts a picture, as the model sees it, in the strokes' place.
    pub(super) fn show_picture(&'static self, input: Vec<u8>) {
        self.pad.strokes.take();
        self.set_input(Some(input));
        let (canvas, seen) = (canvas(), by_id::<HtmlCanvasElement>("seen"));
        let size = canvas.width().into();
        _ = cleared(&canvas)
            .draw_image_with_html_canvas_element_and_dw_and_dh(&seen, 0.0, 0.0, size, size);
        dom::show("hint", false);
        super::notify("");
    }
}

fn canvas() -> HtmlCanvasElement {
    by_id("canvas")
}

fn cleared(canvas: &HtmlCanvasElement) -> web_sys::CanvasRenderingContext2d {
    let context = dom::context(canvas);
    context.clear_rect(0.0, 0.0, canvas.width().into(), canvas.height().into());
    context
}

/// A pointer that leaves the pad slides along its edge, so that the model sees what is drawn.
fn place(event: &PointerEvent) -> [f32; 2] {
    let bounds = canvas().get_bounding_client_rect();
    let x = (f64::from(event.client_x()) - bounds.left()) / bounds.width();
    let y = (f64::from(event.client_y()) - bounds.top()) / bounds.height();
    [x, y].map(|at| at.clamp(0.0, 1.0) as f32)
}
