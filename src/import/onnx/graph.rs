//! Follows a graph from its input, through the trees, to its answer.
//!
//! Exporters wrap the trees in operators that change little or nothing. Those are understood one by
//! one, and any other is refused, since skipping it would prove a different model.

use super::{
    attributes::Attributes,
    comparison::Precision,
    exporter::Exporter,
    proto::{self, Dimension, Graph, Operator, Port, Shape, Tensor, TensorType, Type, decode},
};
use crate::import::{
    ImportError,
    error::{malformed, shown, unsupported},
};
use std::collections::HashMap;

pub(super) const CLASSIFIER: &str = "TreeEnsembleClassifier";
const REGRESSOR: &str = "TreeEnsembleRegressor";
/// Exporters write a handful, or two for each part of an ensemble that they were asked to split.
const MAX_OPERATORS: usize = 2048;
/// How many kinds of operator an error lists.
const KINDS_SHOWN: usize = 5;

/// What a graph computes.
pub(super) struct Flow {
    /// The number of features, if the input declares it.
    pub(super) width: Option<usize>,
    /// The ensembles that are added up, each with the precision in which it gets the input.
    pub(super) ensembles: Vec<(Operator, Precision)>,
    pub(super) tail: Tail,
}

/// What is done to the trees' result, in this order.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Tail {
    pub(super) factor: f64,
    /// Whether it is divided by the number of trees.
    pub(super) averages: bool,
    pub(super) sigmoid: bool,
}

impl Tail {
    pub(super) const NONE: Self = Self { factor: 1.0, averages: false, sigmoid: false };
}

/// What is known of a value in the graph.
#[derive(Clone, PartialEq)]
enum Value {
    Input(Precision),
    /// A constant that is one real number.
    Number(f64),
    OtherConstant,
    Label,
    /// The sum of the ensembles with these numbers.
    Scores(Vec<usize>, Tail),
}

/// Requires that there are trees at all.
pub(super) fn check_for_trees(graph: &Graph) -> Result<(), ImportError> {
    let mut kinds = Vec::new();
    for operator in &graph.operators {
        let kind = decode::<Operator>(operator)?.kind;
        if kind.starts_with("TreeEnsemble") {
            return Ok(());
        } else if kinds.len() < KINDS_SHOWN && !kinds.contains(&shown(&kind)) {
            kinds.push(shown(&kind));
        }
    }
    if kinds.is_empty() {
        malformed("it has no operators")
    } else {
        Err(ImportError::NoTrees(kinds))
    }
}

pub(super) fn follow(graph: &Graph, exporter: Exporter) -> Result<Flow, ImportError> {
    let lists = [&graph.operators, &graph.constants, &graph.inputs, &graph.outputs];
    if lists.iter().any(|list| list.len() > MAX_OPERATORS) {
        return unsupported(format!("a graph of more than {MAX_OPERATORS} operators or values"));
    }
    let mut walk = Walk { exporter, values: HashMap::new(), ensembles: Vec::new() };
    for constant in &graph.constants {
        walk.add_constant(decode(constant)?);
    }
    let mut widths = Vec::new();
    for input in &graph.inputs {
        let input: Port = decode(input)?;
        // Old files list their constants as inputs too.
        if !walk.values.contains_key(&input.name) {
            widths.push(walk.add_input(input)?);
        }
    }
    for operator in &graph.operators {
        walk.apply(decode(operator)?)?;
    }
    let [width] = widths[..] else { return unsupported("a graph with several inputs") };
    let tail = walk.tail_of_answer(graph)?;
    Ok(Flow { width, ensembles: walk.ensembles, tail })
}

struct Walk {
    exporter: Exporter,
    values: HashMap<String, Value>,
    ensembles: Vec<(Operator, Precision)>,
}

impl Walk {
    fn add_constant(&mut self, tensor: Tensor) {
        let value = match tensor.numbers().as_deref() {
            Ok(&[number]) => Value::Number(number),
            _ => Value::OtherConstant,
        };
        self.values.insert(tensor.name, value);
    }

    /// Gives the input's width.
    fn add_input(&mut self, input: Port) -> Result<Option<usize>, ImportError> {
        let tensor: TensorType = decode(&decode::<Type>(&input.kind)?.tensor)?;
        let is_double = tensor.element_type == proto::DOUBLE;
        let precision = if is_double { Precision::Double } else { Precision::Single };
        self.values.insert(input.name, Value::Input(precision));

        let shape: Shape = decode(&tensor.shape)?;
        let Some(last) = shape.dimensions.last() else { return Ok(None) };
        Ok(usize::try_from(decode::<Dimension>(last)?.size).ok().filter(|&size| size > 0))
    }

    fn apply(&mut self, operator: Operator) -> Result<(), ImportError> {
        if operator.inputs.len() > MAX_OPERATORS {
            return malformed("an operator has too many inputs");
        }
        let inputs = operator.inputs.iter().map(|name| self.value(name));
        let inputs = inputs.collect::<Result<Vec<_>, _>>()?;
        let scores = Value::Scores(vec![self.ensembles.len()], Tail::NONE);
        let (results, precision) = match (operator.kind.as_str(), &inputs[..]) {
            (CLASSIFIER, [Value::Input(precision)]) => {
                (vec![Value::Label, scores], Some(*precision))
            }
            (REGRESSOR, [Value::Input(precision)]) => (vec![scores], Some(*precision)),
            _ => match self.result_of(&operator, &inputs)? {
                Some(result) => (vec![result], None),
                None => return refuse(&operator, &inputs),
            },
        };
        self.values.extend(operator.outputs.iter().cloned().zip(results));
        if let Some(precision) = precision {
            self.ensembles.push((operator, precision));
        }
        Ok(())
    }

    /// For any operator but the trees. `None` if it is not understood.
    fn result_of(
        &self,
        operator: &Operator,
        inputs: &[&Value],
    ) -> Result<Option<Value>, ImportError> {
        use Value::{Number, Scores};
        let with = |sum: &[usize], tail| Some(Scores(sum.to_vec(), tail));
        Ok(match (operator.kind.as_str(), inputs) {
            ("Identity", &[value])
            | ("ZipMap" | "Reshape" | "Squeeze", &[value @ (Scores(..) | Value::Label), ..])
            | ("Mul", &[value @ Scores(..), Number(1.0)]) => Some(value.clone()),
            ("Cast", [value]) => cast(value, Attributes::of(operator)?.int("to")),
            (_, [Scores(_, Tail { sigmoid: true, .. }), ..]) => None,
            ("Sigmoid", [Scores(sum, tail)]) => with(sum, Tail { sigmoid: true, ..*tail }),
            ("Mul", [Scores(sum, tail), Number(factor)]) => {
                with(sum, Tail { factor: tail.factor * factor, ..*tail })
            }
            // It means to average LightGBM's forest, but divides by 100 however many trees there are.
            ("Div", [Scores(sum, tail), Number(100.0)])
                if self.exporter == Exporter::OnnxMlTools =>
            {
                with(sum, Tail { averages: true, ..*tail })
            }
            ("Div", [Scores(sum, tail), Number(divisor)]) => {
                with(sum, Tail { factor: tail.factor / divisor, ..*tail })
            }
            ("Sum" | "Add", terms) => add_up(terms),
            _ => None,
        })
    }

    /// The answer is the one output that holds scores. A label beside it is that of the best score.
    fn tail_of_answer(&self, graph: &Graph) -> Result<Tail, ImportError> {
        let mut answers = Vec::new();
        let mut has_label = false;
        for output in &graph.outputs {
            match self.value(&decode::<Port>(output)?.name)? {
                Value::Scores(sum, tail) => answers.push((sum.len(), *tail)),
                value => has_label |= *value == Value::Label,
            }
        }
        answers.dedup();
        match answers[..] {
            [] if has_label && self.ensembles.len() == 1 => Ok(Tail::NONE),
            [] => malformed("no output comes from the trees"),
            [(terms, tail)] if terms == self.ensembles.len() => Ok(tail),
            _ => unsupported("several answers from one graph"),
        }
    }

    fn value(&self, name: &str) -> Result<&Value, ImportError> {
        match self.values.get(name) {
            Some(value) => Ok(value),
            None => malformed(format!("the value {} is read before it is made", shown(name))),
        }
    }
}

fn cast(value: &Value, to: Option<i64>) -> Option<Value> {
    match (value, to?) {
        (Value::Input(_), proto::FLOAT) => Some(Value::Input(Precision::Single)),
        (Value::Label, _) | (_, proto::FLOAT | proto::DOUBLE) => Some(value.clone()),
        _ => None,
    }
}

/// The sum of different ensembles, to which nothing has been done yet.
fn add_up(terms: &[&Value]) -> Option<Value> {
    let mut all = Vec::new();
    for term in terms {
        let Value::Scores(sum, tail) = term else { return None };
        if *tail != Tail::NONE || sum.iter().any(|ensemble| all.binary_search(ensemble).is_ok()) {
            return None;
        }
        all.extend(sum);
        all.sort_unstable();
    }
    Some(Value::Scores(all, Tail::NONE))
}

fn refuse<T>(operator: &Operator, inputs: &[&Value]) -> Result<T, ImportError> {
    let kind = shown(&operator.kind);
    if operator.kind == "TreeEnsemble" {
        unsupported(format!("the operator {kind}; export for version 3 of ai.onnx.ml, or older"))
    } else if inputs.iter().any(|input| matches!(input, Value::Scores(..) | Value::Label)) {
        unsupported(format!("the operator {kind} after the trees"))
    } else {
        unsupported(format!("the operator {kind} before the trees"))
    }
}
