//! Settles a graph's input and output before tract sees it.

use tract_onnx::{
    pb::{
        GraphProto, ValueInfoProto, tensor_proto::DataType, tensor_shape_proto::dimension,
        type_proto,
    },
    prelude::*,
};

/// The size of each of the input's dimensions, unless it is named or left open.
pub(super) fn input_sizes(graph: &GraphProto) -> TractResult<Vec<Option<usize>>> {
    // Old files list their weights as inputs too.
    let is_weight = |name: &str| graph.initializer.iter().any(|weight| weight.name == name);
    let input = graph.input.iter().find(|input| !is_weight(&input.name));
    let shape = input.and_then(tensor_type).and_then(|tensor| tensor.shape.as_ref());
    let shape = shape.ok_or_else(|| TractError::msg("it does not give its input's shape"))?;
    let sizes = shape.dim.iter().map(|dimension| match dimension.value {
        Some(dimension::Value::DimValue(size)) => usize::try_from(size).ok(),
        _ => None,
    });
    Ok(sizes.collect())
}

/// Makes the classes' scores the one output, and leaves every shape but the input's to be inferred.
/// Those in the file may name the batch dimension, which then contradicts the size that it is given.
pub(super) fn keep_only_scores(graph: &mut GraphProto) -> TractResult<()> {
    let name = scores(graph).ok_or_else(|| TractError::msg("none of its outputs holds scores"))?;
    graph.output = vec![ValueInfoProto { name: name.clone(), ..Default::default() }];
    graph.value_info.clear();
    Ok(())
}

/// A label is whole numbers, or has no dimension for the classes.
fn scores(graph: &GraphProto) -> Option<&String> {
    let has_classes =
        |tensor: &type_proto::Tensor| tensor.shape.as_ref().is_none_or(|shape| shape.dim.len() > 1);
    let maker_of = |name: &String| graph.node.iter().find(|node| node.output.contains(name));
    let mut flat = None;
    for output in &graph.output {
        let Some(maker) = maker_of(&output.name) else { continue };
        // scikit-learn's exporter pairs the scores with their classes' names.
        if maker.op_type == "ZipMap" {
            return maker.input.first().filter(|name| maker_of(name).is_some());
        }
        match tensor_type(output) {
            Some(tensor) if tensor.elem_type != DataType::Float as i32 => {}
            Some(tensor) if !has_classes(tensor) => flat = Some(&output.name),
            _ => return Some(&output.name),
        }
    }
    // A network for one sample at a time may leave out the batch dimension.
    flat
}

fn tensor_type(port: &ValueInfoProto) -> Option<&type_proto::Tensor> {
    let type_proto::Value::TensorType(tensor) = port.r#type.as_ref()?.value.as_ref()?;
    Some(tensor)
}
