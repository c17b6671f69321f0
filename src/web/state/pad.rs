//! The drawing pad: what is on it, what was before, and what the model makes of it.

use super::{Ticket, Trusted};
use crate::{
    input::{InputKind, Stroke, normalise_grey, normalise_strokes},
    model::{Model, Prediction, winner},
};
use image::{GrayImage, Luma};
use std::{mem, rc::Rc};

/// The pen's width on the screen, as a share of the pad. The model's own pen scales with a drawing.
pub const PEN: f32 = 0.04;
const MAX_UNDO_STEPS: usize = 100;
/// Pixels along the pad, for a model that reads it as a whole picture.
const RASTER_SIDE: u32 = 280;

/// Each example's digit and strokes, in hundredths of the pad.
#[rustfmt::skip]
const EXAMPLES: [(u8, &[&[[u8; 2]]]); 4] = [
    (2, &[&[[32, 34], [38, 22], [52, 18], [64, 25], [65, 38], [56, 53], [42, 68], [30, 80],
            [31, 80], [50, 79], [72, 79]]]),
    (3, &[&[[34, 24], [48, 18], [62, 22], [64, 34], [54, 45], [45, 48], [58, 51], [67, 62],
            [63, 76], [48, 82], [33, 76]]]),
    (4, &[&[[42, 18], [35, 38], [28, 58], [29, 58], [50, 58], [73, 57]],
          &[[61, 24], [60, 52], [59, 83]]]),
    (7, &[&[[29, 22], [50, 21], [70, 20], [70, 21], [58, 46], [49, 66], [43, 83]]]),
];

/// A change to the pad. Points are from 0 to 1 across it.
#[derive(Clone, Copy)]
pub enum Edit {
    PenDown([f32; 2]),
    PenMove([f32; 2]),
    PenUp,
    Undo,
    Clear,
    Example(u8),
}

/// What can be on the pad.
#[derive(Default)]
pub(super) enum Sheet {
    #[default]
    Blank,
    Strokes(Vec<Stroke>),
    /// A file, as one model's input. To any other model it is blank.
    Upload(Rc<Trusted>, Vec<u8>),
}

/// The pad, as the current model reads it.
pub(super) struct Reading {
    pub(super) input: Vec<u8>,
    pub(super) prediction: Prediction,
}

#[derive(Default)]
pub(super) struct Pad {
    pub(super) sheet: Sheet,
    earlier: Vec<Sheet>,
    pub(super) is_pen_down: bool,
    /// The file that is on its way to the pad. Any edit is newer, and calls it off.
    pub(super) loading: Option<Ticket>,
    pub(super) reading: Option<Reading>,
    /// The model that `reading` is by. `None` once the sheet has changed.
    reader: Option<Rc<Trusted>>,
}

impl Pad {
    pub(super) fn edit(&mut self, edit: Edit) {
        match edit {
            Edit::PenDown(point) => {
                let mut strokes = match &self.sheet {
                    Sheet::Strokes(strokes) => strokes.clone(),
                    _ => Vec::new(),
                };
                strokes.push(vec![point]);
                self.replace(Sheet::Strokes(strokes));
                self.is_pen_down = true;
            }
            Edit::PenMove(point) => {
                if let (true, Sheet::Strokes(strokes)) = (self.is_pen_down, &mut self.sheet)
                    && let Some(stroke) = strokes.last_mut()
                {
                    stroke.push(point);
                    self.reader = None;
                }
            }
            Edit::PenUp => self.is_pen_down = false,
            Edit::Undo => {
                // With a file on its way, that is the step to undo.
                if self.loading.take().is_none() {
                    let earlier = self.earlier.pop().unwrap_or_default();
                    self.put(earlier);
                }
            }
            Edit::Clear => self.replace(Sheet::Blank),
            Edit::Example(digit) => self.replace(Sheet::Strokes(example(digit))),
        }
    }

    /// A step that can be undone.
    pub(super) fn replace(&mut self, sheet: Sheet) {
        let earlier = self.put(sheet);
        if !matches!((&earlier, &self.sheet), (Sheet::Blank, Sheet::Blank)) {
            self.earlier.push(earlier);
        }
        if self.earlier.len() > MAX_UNDO_STEPS {
            self.earlier.remove(0);
        }
    }

    fn put(&mut self, sheet: Sheet) -> Sheet {
        self.is_pen_down = false;
        self.loading = None;
        self.reader = None;
        mem::replace(&mut self.sheet, sheet)
    }

    /// Brings `reading` up to date.
    pub(super) fn read(&mut self, trusted: &Rc<Trusted>) {
        if self.reader.as_ref() == Some(trusted) {
            return;
        }
        self.reader = Some(trusted.clone());
        self.reading = self.sheet.input(trusted).map(|input| Reading::new(&trusted.model, input));
    }
}

impl Reading {
    /// As [`Model::predict`], which would link a pool of threads into the page's download.
    fn new(model: &Model, input: Vec<u8>) -> Self {
        let mut scores = vec![0; model.classes()];
        model.score(&model.block(&input), &mut scores);
        Self { input, prediction: Prediction { class: winner(&scores), scores } }
    }
}

impl Sheet {
    fn input(&self, trusted: &Rc<Trusted>) -> Option<Vec<u8>> {
        match (self, trusted.model.input()) {
            (Self::Upload(reader, input), _) if reader == trusted => Some(input.clone()),
            (Self::Strokes(strokes), InputKind::Drawing) => normalise_strokes(strokes).ok(),
            (Self::Strokes(strokes), &InputKind::Picture { width, height, colour }) => {
                Some(normalise_grey(&rasterise(strokes), width, height, colour))
            }
            _ => None,
        }
    }
}

fn example(digit: u8) -> Vec<Stroke> {
    let found = EXAMPLES.iter().find(|(example, _)| *example == digit);
    let scale = |point: &[u8; 2]| point.map(|at| f32::from(at) / 100.0);
    let strokes = found.map_or(&[][..], |(_, strokes)| strokes);
    strokes.iter().map(|stroke| stroke.iter().map(scale).collect()).collect()
}

/// The pad as it looks: white on black, with nothing cropped or centred.
fn rasterise(strokes: &[Stroke]) -> GrayImage {
    let mut picture = GrayImage::new(RASTER_SIDE, RASTER_SIDE);
    for stroke in strokes {
        let mut from = stroke[0];
        for &to in stroke {
            let length = (to[0] - from[0]).abs().max((to[1] - from[1]).abs());
            let steps = (length * RASTER_SIDE as f32) as u32 + 1;
            for step in 1..=steps {
                let along = step as f32 / steps as f32;
                dab(&mut picture, [0, 1].map(|axis| from[axis] + along * (to[axis] - from[axis])));
            }
            from = to;
        }
    }
    picture
}

/// Presses the pen on one point.
fn dab(picture: &mut GrayImage, point: [f32; 2]) {
    let radius = PEN * RASTER_SIDE as f32 / 2.0;
    let [x, y] = point.map(|at| at * RASTER_SIDE as f32);
    let around =
        |centre: f32| (centre - radius) as u32..RASTER_SIDE.min((centre + radius) as u32 + 1);
    for row in around(y) {
        for column in around(x) {
            let [across, down] = [column as f32 + 0.5 - x, row as f32 + 0.5 - y];
            if across * across + down * down <= radius * radius {
                picture.put_pixel(column, row, Luma([255]));
            }
        }
    }
}
