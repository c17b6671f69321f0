//! A table model's form: what is typed in it, and what the model makes of that.
//!
//! Reading a cell takes tables of Unicode and of dates, so the prover's worker does it.

use super::{Effect, Place, State, Ticket, Trusted, notice::sentence, pad::Sheet};
use crate::input::{InputKind, ShownCell};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::rc::Rc;

/// A row, as a visitor gives it.
#[derive(Serialize, Deserialize)]
pub enum GivenRow {
    /// One for each of the model's columns.
    Cells(Vec<String>),
    File(ByteBuf),
}

/// A row, as the model reads it.
#[derive(Default, Serialize, Deserialize)]
pub struct ReadRow {
    /// `None` if there are faults.
    pub input: Option<ByteBuf>,
    pub shown: Vec<ShownCell>,
    /// Each with its column's position.
    pub faults: Vec<(usize, String)>,
}

#[derive(Default)]
pub(super) struct Form {
    /// The model whose columns these are.
    model: Option<Rc<Trusted>>,
    pub(super) cells: Vec<String>,
    /// The latest request, until it is answered.
    asked: Option<Ticket>,
    pub(super) read: ReadRow,
}

impl State {
    pub(super) fn reads_rows(&self) -> bool {
        self.models.current().reads_rows()
    }

    /// Another model gets an empty form.
    pub(super) fn follow_model_with_form(&mut self) {
        if self.form.model.as_ref() != Some(self.models.current()) {
            self.clear_form();
        }
    }

    pub(super) fn clear_form(&mut self) {
        let current = self.models.current();
        let mut cells = Vec::new();
        if let InputKind::Table(schema) = current.model.input() {
            cells.resize(schema.features.len(), String::new());
            self.pad.replace(Sheet::Blank);
            self.upload = None;
        }
        self.form = Form { model: Some(current.clone()), cells, ..Form::default() };
    }

    pub(super) fn fill(&mut self, field: usize, text: String) {
        if let Some(cell) = self.form.cells.get_mut(field) {
            *cell = text;
            self.read_row(GivenRow::Cells(self.form.cells.clone()));
        }
    }

    /// The file takes the place of all that was typed.
    pub(super) fn upload_row(&mut self, file: Vec<u8>) {
        self.clear_form();
        self.read_row(GivenRow::File(file.into()));
    }

    /// The worker has been stopped, so no answer will come.
    pub(super) fn read_form_again(&mut self) {
        if self.form.asked.is_some() {
            self.read_row(GivenRow::Cells(self.form.cells.clone()));
        }
    }

    /// Until the answer comes there is no input, so that an earlier one cannot be proved.
    fn read_row(&mut self, row: GivenRow) {
        let ticket = self.outbox.ticket();
        self.form.asked = Some(ticket);
        self.pad.replace(Sheet::Blank);
        self.outbox.push(Effect::ReadRow(ticket, self.models.current().clone(), row));
    }

    pub(super) fn receive_row(&mut self, ticket: Ticket, outcome: Result<ReadRow, String>) {
        let asked = self.form.asked.take_if(|asked| *asked == ticket);
        let (Some(_), Some(model)) = (asked, self.form.model.clone()) else { return };
        self.form.read = outcome.unwrap_or_else(|error| {
            self.notify(Place::Pad, &sentence(&error));
            ReadRow::default()
        });
        if let Some(input) = self.form.read.input.take() {
            self.pad.replace(Sheet::Upload(model, input.into_vec()));
        }
    }
}
