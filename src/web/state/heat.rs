//! Keeps the map of the pixels that decide in step with the pad.

use super::{Effect, State, Ticket, Trusted};
use crate::prover::Backend;
use std::rc::Rc;

/// A heat map classifies one input for each byte, so its size grows with the square of this.
const MAX_INPUT_BYTES: usize = 4096;

/// For each input byte, how far changing it alone cuts the winner's lead.
pub struct Heat {
    pub losses: Vec<i32>,
    /// The back end that really ran.
    pub backend: Backend,
}

/// What a map is of.
#[derive(PartialEq)]
struct Subject {
    model: Rc<Trusted>,
    input: Vec<u8>,
    backend: Backend,
}

#[derive(Default)]
pub(super) struct HeatMap {
    /// One request is out at a time. When it is answered, the newest input goes next.
    asked: Option<(Ticket, Subject)>,
    /// A failure is an answer too, or it would be asked for again without end.
    answered: Option<(Subject, Option<Heat>)>,
}

impl HeatMap {
    pub(super) fn shown(&self) -> Option<&Heat> {
        self.answered.as_ref()?.1.as_ref()
    }

    pub(super) fn receive(&mut self, ticket: Ticket, heat: Option<Heat>) {
        if let Some((_, subject)) = self.asked.take_if(|(asked, _)| *asked == ticket) {
            self.answered = Some((subject, heat));
        }
    }

    /// The worker has been stopped, so no answer will come.
    pub(super) fn abandon_request(&mut self) {
        self.asked = None;
    }
}

impl State {
    pub(super) fn update_heat(&mut self) {
        let reading = self.pad.reading.as_ref().filter(|_| !self.reads_rows());
        let Some(reading) = reading.filter(|reading| reading.input.len() <= MAX_INPUT_BYTES) else {
            self.heat.answered = None;
            return;
        };
        let wanted = Subject {
            model: self.models.current().clone(),
            input: reading.input.clone(),
            backend: self.proving.backend,
        };
        if self.heat.answered.as_ref().is_some_and(|(subject, _)| *subject == wanted) {
            return;
        }
        // Under a moving pen, a map that is a moment behind is better than a flicker.
        if !self.pad.is_pen_down {
            self.heat.answered = None;
        }
        if self.heat.asked.is_none() {
            let ticket = self.outbox.ticket();
            let Subject { model, input, backend } = &wanted;
            self.outbox.push(Effect::Heat(ticket, model.clone(), input.clone(), *backend));
            self.heat.asked = Some((ticket, wanted));
        }
    }
}
