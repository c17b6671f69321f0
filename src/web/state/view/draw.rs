//! The pad, what the model makes of it, and the form that proves it.

use super::{
    super::{
        State, Timing,
        crop::Upload,
        notice::sentence,
        pad::Sheet,
        proving::{Ending, Proving},
    },
    Content, Node, Picture, View, row,
};
use crate::{
    circuit::Lookup,
    input::InputKind,
    model::{Model, Prediction},
    prover::{Backend, Stage},
    text,
};

/// Each back end, with the ids of its switch and of its time.
const BACKENDS: [(Backend, &str, &str); 3] = [
    (Backend::Auto, "backend-auto", "time-auto"),
    (Backend::Cpu, "backend-cpu", "time-cpu"),
    (Backend::Gpu, "backend-gpu", "time-gpu"),
];

pub(super) fn all(state: &State, view: &mut View) {
    match state.models.current().model.input() {
        InputKind::Table(schema) => row::form(state, schema, view),
        _ => pad(state, view),
    }
    insight(state, view);
    form(state, view);
    row::bound(state, view);
    expert_options(&state.proving, view);
    status(&state.proving, view);
}

fn pad(state: &State, view: &mut View) {
    let current = state.models.current();
    let reading = state.pad.reading.as_ref();
    let seen = reading.map(|reading| Picture::of_input(&current.model, &reading.input));
    let preview = state.upload.as_ref().and_then(|upload| upload.preview.clone());
    let (strokes, picture) = match (&state.pad.sheet, preview) {
        (Sheet::Strokes(strokes), None) => (strokes.clone(), None),
        (_, preview) => (Vec::new(), preview.or_else(|| seen.clone())),
    };
    // Half a digit is often none, so this waits for the pen to lift.
    view.show_if("no-digit", state.is_no_digit() && !state.pad.is_pen_down);
    if let Some(upload) = &state.upload {
        crop(upload, view);
    }
    if state.pad.loading.is_some() {
        view.show("pad-loading");
    } else if strokes.is_empty() && picture.is_none() {
        view.show("hint");
        view.text("hint", if current.is_built_in() { "Draw a digit here" } else { "Draw here" });
    }
    view.set("canvas", Content::Pad(strokes, picture));
    if let Some(seen) = seen {
        view.set("seen", Content::Picture(seen));
    }

    // Given a list of types, an iPhone converts its HEIC pictures to one of them.
    view.attribute(
        "picture-file",
        "accept",
        "image/png,image/jpeg,image/webp,image/gif,image/bmp,.credential",
    );
    view.text("upload-text", "Upload a picture");
}

fn crop(upload: &Upload, view: &mut View) {
    let is_cropping = upload.preview.is_some();
    view.show("crop");
    let press = match upload.placed {
        Some(_) => "Use this box",
        None if is_cropping => "Stop cropping",
        None => "Crop",
    };
    view.text("crop", press);
    view.show_if("crop-hint", is_cropping);
    if let Some(corners) = upload.drag.or(upload.placed) {
        let [[x, y], [far_x, far_y]] = corners.map(|corner| corner.map(|at| (1000.0 * at) as u32));
        view.attribute("crop-box", "d", &format!("M{x} {y}H{far_x}V{far_y}H{x}Z"));
    }
}

fn insight(state: &State, view: &mut View) {
    let model = &state.models.current().model;
    let reading = state.pad.reading.as_ref();
    view.children("scores", scores(model, reading.map(|reading| &reading.prediction)));
    let Some(reading) = reading else { return };
    let Prediction { class, scores } = &reading.prediction;
    match model.readout().value(scores) {
        Some(value) => view.text("prediction", &text::rounded(value)),
        None => view.text("prediction", &model.labels()[*class]),
    }
    if let Some(heat) = state.heat.shown() {
        view.set("heat", Content::Picture(Picture::of_heat(model, &reading.input, &heat.losses)));
        view.attribute("heat", "data-backend", name(heat.backend));
        view.show_if("heat-backend", heat.backend == Backend::Gpu);
    }
}

fn scores(model: &Model, prediction: Option<&Prediction>) -> Vec<Node> {
    if model.readout().is_value() {
        return Vec::new();
    }
    let scores = prediction.map_or(&[][..], |prediction| &prediction.scores);
    let probabilities = prediction.and_then(|_| model.readout().probabilities(scores));
    let low = scores.iter().copied().min().unwrap_or(0);
    let high = scores.iter().copied().max().unwrap_or(0);
    let row = |(class, label): (usize, &String)| {
        let (length, amount) = match (&probabilities, scores.get(class)) {
            (_, None) => (0, String::new()),
            (Some(each), _) => ((100.0 * each[class]).round() as u32, text::percent(each[class])),
            // These bars start at the lowest score, since every class gets many votes.
            (None, Some(score)) => {
                (3 + 97 * (score - low) / (high - low).max(1), score.to_string())
            }
        };
        let bar = Node::text("progress", "").with("max", "100").with("value", &length.to_string());
        let cells = vec![
            Node::text("bdi", label),
            bar.with("aria-hidden", "true"),
            Node::text("data", &amount),
        ];
        let is_winner = prediction.is_some_and(|prediction| prediction.class == class);
        Node::around("li", cells).with("class", if is_winner { "winner" } else { "" })
    };
    model.labels().iter().enumerate().map(row).collect()
}

fn form(state: &State, view: &mut View) {
    view.set("message", Content::Value(state.message()));
    if state.challenge_to_answer().is_some() {
        view.attribute("message", "readonly", "");
    }
    view.set("reveal-scores", Content::Checked(state.proving.disclosure.scores));
    if state.proving.job.is_some() {
        // Unlike `disabled`, this leaves the focus where it is.
        view.attribute("prove", "aria-disabled", "true");
    } else if !state.can_prove() {
        view.attribute("prove", "disabled", "");
    }
}

fn expert_options(proving: &Proving, view: &mut View) {
    let is_unsealed = !proving.variant.sealed;
    let is_residue = proving.variant.lookup == Lookup::Residue;
    view.show("options");
    view.set("unsealed", Content::Checked(is_unsealed));
    view.set("residue", Content::Checked(is_residue));
    // These switches are far from Prove, so it has its own reminders of them.
    view.show_if("unsealed-on", is_unsealed);
    view.show_if("residue-on", is_residue);

    for (backend, switch, time) in BACKENDS {
        view.set(switch, Content::Checked(proving.backend == backend));
        let mut timings = proving.timings.iter().rev();
        let latest = timings.find(|(asked, timing)| [*asked, timing.backend].contains(&backend));
        let Some((_, timing)) = latest else { continue };
        let milliseconds = timing.milliseconds;
        let text = match (backend, timing.backend) {
            (Backend::Auto, Backend::Gpu) => format!("{milliseconds} ms, GPU"),
            (Backend::Auto, _) => format!("{milliseconds} ms, CPU"),
            (asked, ran) if asked == ran => format!("{milliseconds} ms"),
            _ => "unavailable".to_owned(),
        };
        view.text(time, &text);
    }
}

fn status(proving: &Proving, view: &mut View) {
    if let Some(job) = &proving.job {
        view.show("busy");
        view.text("status", stage(job.stage));
    }
    match proving.ending.as_ref().map(|(ending, _)| ending) {
        None => {}
        Some(Ending::Proved(timing)) => {
            view.text("status", &time_and_place(timing));
            view.attribute("status", "data-backend", name(timing.backend));
        }
        Some(Ending::Overtaken { is_kept: false }) => view.text(
            "status",
            "You changed something while it was being proved, and this browser has no room to \
             keep that earlier proof. It is under “Your proofs” only until you close this page.",
        ),
        Some(Ending::Overtaken { is_kept: true }) => view.text(
            "status",
            "You changed something while it was being proved. That earlier proof is under \
             “Your proofs”; press Prove for one of what you see now.",
        ),
        Some(Ending::Cancelled) => view.text("status", "Cancelled."),
        Some(Ending::Failed(error)) => {
            view.text("status", &sentence(&format!("no proof: {error}")))
        }
    }
}

/// Of a back end that ran. Its `Display` would add Unicode's tables of case to the download.
fn name(backend: Backend) -> &'static str {
    if backend == Backend::Gpu { "gpu" } else { "cpu" }
}

fn stage(stage: Option<Stage>) -> &'static str {
    match stage {
        None => "Setting up the prover…",
        Some(Stage::Witness) => "Step 1 of 4: running the model…",
        Some(Stage::Commitments) => "Step 2 of 4: sealing your input…",
        Some(Stage::Constraints) => "Step 3 of 4: checking every step…",
        Some(Stage::Opening) => "Step 4 of 4: compressing the proof…",
    }
}

fn time_and_place(timing: &Timing) -> String {
    let place = match (&timing.adapter, timing.threads) {
        (Some(adapter), _) => format!("WebGPU: {adapter}"),
        (None, 1) => "the CPU, with one thread".to_owned(),
        (None, threads) => format!("the CPU, with {threads} threads"),
    };
    let mut text = format!("Proved in {} ms on {place}.", timing.milliseconds);
    if let Some(why) = &timing.fallback {
        text += &format!(" WebGPU was not used, since {why}.");
    }
    text
}
