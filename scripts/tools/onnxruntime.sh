# ONNX Runtime's shared library, from its makers' wheel.
python3 -m venv "$folder"
"$folder/bin/pip" install --quiet --no-deps --target "$folder/wheel" onnxruntime==1.32.0
ln -sf "$folder"/wheel/onnxruntime/capi/libonnxruntime.*1.32.0* "$folder/library"
