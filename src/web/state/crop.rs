//! Cropping an uploaded picture, by dragging a box over it on the pad.

use super::{Edit, Effect, Picture, Place, State, Ticket, notice::sentence};

/// Pixels along the square that shows the whole picture.
pub const PREVIEW_SIDE: u32 = 420;
/// A smaller box is a click.
const LEAST_SIDE: f32 = 0.02;

/// Opposite ones, from 0 to 1 across the pad.
pub type Corners = [[f32; 2]; 2];

/// The last picture file, for as long as the pad is about that.
pub(super) struct Upload {
    file: Vec<u8>,
    /// While it is being cropped.
    pub(super) preview: Option<Picture>,
    pub(super) drag: Option<Corners>,
}

impl Upload {
    pub(super) fn new(file: Vec<u8>) -> Self {
        Self { file, preview: None, drag: None }
    }
}

impl State {
    pub(super) fn toggle_crop(&mut self) {
        let Some(upload) = &mut self.upload else { return };
        if upload.preview.take().is_none() {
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

    /// While a picture is being cropped, the pen drags the box. Any other edit ends the upload.
    pub(super) fn edit(&mut self, edit: Edit) {
        let cropping = self.upload.as_mut().filter(|upload| upload.preview.is_some());
        match (edit, cropping) {
            (Edit::PenDown(point), Some(upload)) => upload.drag = Some([point; 2]),
            (Edit::PenMove(point), Some(upload)) => {
                upload.drag = upload.drag.map(|[start, _]| [start, point])
            }
            (Edit::PenUp, Some(upload)) => {
                let is_box = |[from, to]: &Corners| {
                    (0..2).all(|axis| (to[axis] - from[axis]).abs() >= LEAST_SIDE)
                };
                let Some(corners) = upload.drag.take().filter(is_box) else { return };
                let ticket = self.outbox.ticket();
                let model = self.models.current().clone();
                upload.preview = None;
                self.pad.loading = Some(ticket);
                self.outbox.push(Effect::ReadCrop(ticket, model, upload.file.clone(), corners));
            }
            _ => {
                self.upload = None;
                self.pad.edit(edit);
            }
        }
    }
}
