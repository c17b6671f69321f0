//! Draws on canvases.

use super::dom::document;
use crate::{
    input::Stroke,
    web::state::{PEN, Picture},
};
use wasm_bindgen::{Clamped, JsCast, UnwrapThrowExt};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};

pub(super) fn cleared(canvas: &HtmlCanvasElement) -> CanvasRenderingContext2d {
    let context: CanvasRenderingContext2d =
        canvas.get_context("2d").ok().flatten().unwrap_throw().unchecked_into();
    context.clear_rect(0.0, 0.0, canvas.width().into(), canvas.height().into());
    context
}

/// Sizes a canvas to a picture, and fills it.
pub(super) fn picture(canvas: &HtmlCanvasElement, Picture { width, pixels }: &Picture) {
    // A restored opening is unchecked, and may not fill whole rows.
    let Ok(image) = ImageData::new_with_u8_clamped_array(Clamped(pixels), *width) else { return };
    canvas.set_width(image.width());
    canvas.set_height(image.height());
    _ = cleared(canvas).put_image_data(&image, 0.0, 0.0);
}

pub(super) fn pad(canvas: &HtmlCanvasElement, strokes: &[Stroke], upload: Option<&Picture>) {
    let context = cleared(canvas);
    let size = f64::from(canvas.width());
    if let Some(upload) = upload {
        let small = document().create_element("canvas").unwrap_throw().unchecked_into();
        picture(&small, upload);
        _ = context.draw_image_with_html_canvas_element_and_dw_and_dh(&small, 0.0, 0.0, size, size);
    }
    context.set_stroke_style_str("#fff");
    context.set_line_width(f64::from(PEN) * size);
    context.set_line_cap("round");
    context.set_line_join("round");
    context.begin_path();
    for stroke in strokes {
        let mut points = stroke.iter().map(|point| point.map(|at| f64::from(at) * size));
        let Some([mut x, mut y]) = points.next() else { continue };
        // A line of no length would leave no dot.
        context.move_to(x, y + 0.01);
        // Curves from midpoint to midpoint round the corners that sampling leaves.
        for [next_x, next_y] in points {
            context.quadratic_curve_to(x, y, x.midpoint(next_x), y.midpoint(next_y));
            [x, y] = [next_x, next_y];
        }
        context.line_to(x, y);
    }
    context.stroke();
}
