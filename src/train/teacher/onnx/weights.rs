//! Finds the files beside a network that hold its weights.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};
use tract_onnx::{pb::GraphProto, prelude::*};

/// Every file that the network names. Each must be an ordinary one, in `folder` or below it, since
/// a stranger's network could otherwise put any of the user's files into the student.
pub(in crate::train::teacher) fn files(
    mut network: &[u8],
    folder: &Path,
) -> TractResult<Vec<PathBuf>> {
    let network = tract_onnx::onnx().proto_model_for_read(&mut network)?;
    let mut names = BTreeSet::new();
    if let Some(graph) = &network.graph {
        add_names(graph, &mut names);
    }
    names.into_iter().map(|name| resolve(name, folder)).collect()
}

fn add_names<'a>(graph: &'a GraphProto, names: &mut BTreeSet<&'a str>) {
    let mut tensors: Vec<_> = graph.initializer.iter().collect();
    for attribute in graph.node.iter().flat_map(|node| &node.attribute) {
        tensors.extend(attribute.t.iter().chain(&attribute.tensors));
        for inner in attribute.g.iter().chain(&attribute.graphs) {
            add_names(inner, names);
        }
    }
    let entries = tensors.into_iter().flat_map(|tensor| &tensor.external_data);
    names.extend(entries.filter(|entry| entry.key == "location").map(|entry| entry.value.as_str()));
}

fn resolve(name: &str, folder: &Path) -> TractResult<PathBuf> {
    let fault = |why: &str| {
        TractError::msg(format!("its weights are in {}, {why}", crate::text::quoted(name)))
    };
    let file = folder.join(name).canonicalize().map_err(|_| fault("which is not beside it"))?;
    if !file.starts_with(folder.canonicalize()?) {
        return Err(fault("which is outside its folder"));
    } else if !file.is_file() {
        return Err(fault("which is not an ordinary file"));
    }
    Ok(file)
}
