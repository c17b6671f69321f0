"""From a fitted CatBoost model to a verified proof. It writes trees.onnx in the current folder."""

import zkwnn
from catboost import CatBoostClassifier
from sklearn.datasets import load_breast_cancer

X, y = load_breast_cancer(return_X_y=True, as_frame=True)
trees = CatBoostClassifier(iterations=200, verbose=0, allow_writing_files=False).fit(X, y)
trees.save_model("trees.onnx", format="onnx")

model = zkwnn.Model.from_onnx("trees.onnx", columns=X.columns, classes=["malignant", "benign"])
proved = zkwnn.prove(X.iloc[19], model=model, at_most=0.05, of="malignant")
print(zkwnn.verify(proved.proof, model=model, at_most=0.05, of="malignant").result)
