//! Writes ONNX files.

use crate::import::{
    ImportError, Imported, Names, from_onnx,
    onnx::proto::{self, *},
    tests::answer,
};
use prost::{Message, bytes::Bytes};

/// One tree operator, which reads `x` and makes `y`, and whatever is around it.
pub(super) struct File {
    pub(super) producer: &'static str,
    pub(super) metadata: Vec<Property>,
    pub(super) element_type: i64,
    pub(super) width: i64,
    pub(super) kind: &'static str,
    attributes: Vec<Attribute>,
    before: Vec<Operator>,
    after: Vec<Operator>,
    constants: Vec<Tensor>,
}

impl File {
    /// A regressor that gives 1 if its first feature makes the comparison true, and else 0.
    pub(super) fn stump(mode: &str, threshold: f32) -> Self {
        let empty = Self {
            producer: "",
            metadata: Vec::new(),
            element_type: proto::FLOAT,
            width: 2,
            kind: "TreeEnsembleRegressor",
            attributes: Vec::new(),
            before: Vec::new(),
            after: Vec::new(),
            constants: Vec::new(),
        };
        let nodes = [(mode, threshold, [1, 2]), ("LEAF", 0.0, [0, 0]), ("LEAF", 0.0, [0, 0])];
        empty.nodes(&nodes).weights(&[(1, 0, 1.0)])
    }

    /// A classifier on the same split, at 0.
    pub(super) fn classifier(classes: i64, transform: &str, weights: &[(i64, i64, f32)]) -> Self {
        let file = Self { kind: "TreeEnsembleClassifier", ..Self::stump("BRANCH_GT", 0.0) };
        let labels: Vec<_> = (0..classes).collect();
        file.weights(weights).ints("classlabels_int64s", &labels).text("post_transform", transform)
    }

    /// One tree: each node's mode, threshold, and true and false children.
    pub(super) fn nodes(self, nodes: &[(&str, f32, [i64; 2])]) -> Self {
        let child = |side: usize| nodes.iter().map(|node| node.2[side]).collect::<Vec<_>>();
        let texts = nodes.iter().map(|node| node.0.to_owned().into()).collect();
        self.with(Attribute { texts, ..named("nodes_modes") })
            .ints("nodes_treeids", &vec![0; nodes.len()])
            .ints("nodes_nodeids", &(0..nodes.len() as i64).collect::<Vec<_>>())
            .ints("nodes_featureids", &vec![0; nodes.len()])
            .floats("nodes_values", &nodes.iter().map(|node| node.1).collect::<Vec<_>>())
            .ints("nodes_truenodeids", &child(0))
            .ints("nodes_falsenodeids", &child(1))
    }

    /// Each is a node, a class and a weight.
    pub(super) fn weights(self, weights: &[(i64, i64, f32)]) -> Self {
        let prefix = if self.kind.ends_with("Classifier") { "class" } else { "target" };
        let (nodes, classes, weights): (Vec<_>, Vec<_>, Vec<_>) = weights.iter().copied().collect();
        self.ints(&format!("{prefix}_treeids"), &vec![0; weights.len()])
            .ints(&format!("{prefix}_nodeids"), &nodes)
            .ints(&format!("{prefix}_ids"), &classes)
            .floats(&format!("{prefix}_weights"), &weights)
    }

    pub(super) fn int(self, name: &str, int: i64) -> Self {
        self.with(Attribute { int, ..named(name) })
    }

    pub(super) fn ints(self, name: &str, ints: &[i64]) -> Self {
        self.with(Attribute { ints: ints.to_vec(), ..named(name) })
    }

    pub(super) fn floats(self, name: &str, floats: &[f32]) -> Self {
        self.with(Attribute { floats: floats.to_vec(), ..named(name) })
    }

    pub(super) fn doubles(self, name: &str, doubles: &[f64]) -> Self {
        let raw = doubles.iter().flat_map(|double| double.to_le_bytes()).collect();
        let tensor = encode(&Tensor { element_type: proto::DOUBLE, raw, ..Tensor::default() });
        self.with(Attribute { tensor, ..named(&format!("{name}_as_tensor")) })
    }

    pub(super) fn text(self, name: &str, text: &str) -> Self {
        self.with(Attribute { text: text.to_owned().into(), ..named(name) })
    }

    fn with(mut self, attribute: Attribute) -> Self {
        self.attributes.retain(|other| other.name != attribute.name);
        self.attributes.push(attribute);
        self
    }

    /// Passes the input through an operator.
    pub(super) fn preceded_by(mut self, kind: &str) -> Self {
        self.before.push(operator(kind, &["x"], &["x"]));
        self
    }

    /// Passes the result through an operator, whose other inputs are `y` again or numbers.
    pub(super) fn followed_by(mut self, kind: &str, others: &[&str]) -> Self {
        for (name, number) in others.iter().filter_map(|&name| Some((name, name.parse().ok()?))) {
            let constant = Tensor { name: name.into(), floats: vec![number], ..Tensor::default() };
            self.constants.push(Tensor { element_type: proto::FLOAT, ..constant });
        }
        self.after.push(operator(kind, &[&["y"], others].concat(), &["y"]));
        self
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let outputs: &[_] =
            if self.kind.ends_with("Classifier") { &["label", "y"] } else { &["y"] };
        let attributes = self.attributes.iter().map(encode).collect();
        let trees = Operator { attributes, ..operator(self.kind, &["x"], outputs) };
        let dimensions = [0, self.width].map(|size| encode(&Dimension { size })).to_vec();
        let shape = encode(&Shape { dimensions });
        let tensor = encode(&TensorType { element_type: self.element_type, shape });
        let port = |name: &&str| encode(&Port { name: name.to_string(), ..Port::default() });
        let graph = Graph {
            operators: self.before.iter().chain([&trees]).chain(&self.after).map(encode).collect(),
            constants: self.constants.iter().map(encode).collect(),
            inputs: vec![encode(&Port { name: "x".into(), kind: encode(&Type { tensor }) })],
            outputs: outputs.iter().map(port).collect(),
        };
        let metadata = self.metadata.iter().map(encode).collect();
        Model { producer_name: self.producer.into(), graph: encode(&graph), metadata }
            .encode_to_vec()
    }

    pub(super) fn import(&self) -> Result<Imported, ImportError> {
        from_onnx(&self.to_bytes(), &Names::default())
    }

    /// For this cell as the first feature.
    pub(super) fn answer(&self, cell: &str) -> Vec<f64> {
        answer(&self.import().unwrap().model, &format!("{cell},0"))
    }

    #[track_caller]
    pub(super) fn is_refused(&self, cause: &str) {
        let error = self.import().map(|_| ()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

fn named(name: &str) -> Attribute {
    Attribute { name: name.into(), ..Attribute::default() }
}

fn operator(kind: &str, inputs: &[&str], outputs: &[&str]) -> Operator {
    let names = |names: &[&str]| names.iter().map(|name| name.to_string()).collect();
    let attributes = Vec::new();
    Operator { kind: kind.into(), inputs: names(inputs), outputs: names(outputs), attributes }
}

fn encode(message: &impl Message) -> Bytes {
    message.encode_to_vec().into()
}
