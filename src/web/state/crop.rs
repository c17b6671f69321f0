//! Cropping an uploaded picture, by dragging a box over it on the pad, or with the arrow keys.

use super::{Edit, Effect, Picture, Place, State, Ticket, notice::sentence};

/// Pixels along the square that shows the whole picture.
pub const PREVIEW_SIDE: u32 = 420;
/// A smaller box is a click.
const LEAST_SIDE: f32 = 0.02;
/// Where the arrow keys' box starts.
const MIDDLE: Corners = [[0.25; 2], [0.75; 2]];
/// How far one press moves a side.
const STEP: f32 = 0.05;

/// Opposite ones, from 0 to 1 across the pad.
pub type Corners = [[f32; 2]; 2];

/// A press of an arrow key.
#[derive(Clone, Copy)]
pub struct Nudge {
    /// 0 is across, and 1 is down.
    pub axis: usize,
    /// Right or down.
    pub is_forward: bool,
    /// Whether it moves the right or lower side alone.
    pub resizes: bool,
}

impl Nudge {
    /// The box stays on the pad, and at least one step wide.
    fn applied_to(self, [mut near, mut far]: Corners) -> Corners {
        let Self { axis, is_forward, resizes } = self;
        let step = if is_forward { STEP } else { -STEP };
        if resizes {
            far[axis] = (far[axis] + step).max(near[axis] + STEP).min(1.0);
        } else {
            let step = step.max(-near[axis]).min(1.0 - far[axis]);
            near[axis] += step;
            far[axis] += step;
        }
        [near, far]
    }
}

/// The last picture file, for as long as the pad is about that.
pub(super) struct Upload {
    file: Vec<u8>,
    /// While it is being cropped.
    pub(super) preview: Option<Picture>,
    pub(super) drag: Option<Corners>,
    /// The box that the arrow keys have placed.
    pub(super) placed: Option<Corners>,
}

impl Upload {
    pub(super) fn new(file: Vec<u8>) -> Self {
        Self { file, preview: None, drag: None, placed: None }
    }
}

impl State {
    pub(super) fn toggle_crop(&mut self) {
        let Some(upload) = &mut self.upload else { return };
        if let Some(corners) = upload.placed {
            self.read_crop(corners);
        } else if upload.preview.take().is_none() {
            let ticket = self.outbox.ticket();
            self.pad.loading = Some(ticket);
            self.outbox.push(Effect::Preview(
                ticket,
                self.models.current().clone(),
                upload.file.clone(),
            ));
        }
    }

    pub(super) fn receive_preview(&mut self, ticket: Ticket, pixels: Result<Vec<u8>, String>) {
        let asked = self.pad.loading.take_if(|awaited| *awaited == ticket);
        let (Some(_), Some(upload)) = (asked, &mut self.upload) else { return };
        match pixels {
            Ok(pixels) => upload.preview = Some(Picture { width: PREVIEW_SIDE, pixels }),
            Err(error) => self.notify(Place::Pad, &sentence(&error)),
        }
    }

    pub(super) fn nudge_crop(&mut self, nudge: Nudge) {
        if let Some(upload) = self.upload.as_mut().filter(|upload| upload.preview.is_some()) {
            upload.placed = Some(nudge.applied_to(upload.placed.unwrap_or(MIDDLE)));
        }
    }

    fn read_crop(&mut self, corners: Corners) {
        let Some(upload) = &mut self.upload else { return };
        upload.preview = None;
        upload.placed = None;
        let ticket = self.outbox.ticket();
        let model = self.models.current().clone();
        self.pad.loading = Some(ticket);
        self.outbox.push(Effect::ReadCrop(ticket, model, upload.file.clone(), corners));
    }

    /// While a picture is being cropped, the pen drags the box. Any other edit ends the upload.
    pub(super) fn edit(&mut self, edit: Edit) {
        let cropping = self.upload.as_mut().filter(|upload| upload.preview.is_some());
        match (edit, cropping) {
            (Edit::PenDown(point), Some(upload)) => {
                upload.placed = None;
                upload.drag = Some([point; 2]);
            }
            (Edit::PenMove(point), Some(upload)) => {
                upload.drag = upload.drag.map(|[start, _]| [start, point])
            }
            (Edit::PenUp, Some(upload)) => {
                let is_box = |[from, to]: &Corners| {
                    (0..2).all(|axis| (to[axis] - from[axis]).abs() >= LEAST_SIDE)
                };
                if let Some(corners) = upload.drag.take().filter(is_box) {
                    self.read_crop(corners);
                }
            }
            _ => {
                self.upload = None;
                self.pad.edit(edit);
            }
        }
    }
}
