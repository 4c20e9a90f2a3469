"""The network's operations as an ONNX graph. The weights are named in it, and supplied when it is loaded."""

from onnx import TensorProto, helper, parser

from sevwatch.reading.encoder.base import HEADS, LAYERS, WIDTH, Base
from sevwatch.reading.encoder.network import GRAPH, constants

_GRAPH = """<ir_version: 8, opset_import: ["": 17, "com.microsoft": 1]>
encoder (float[1, n, {width}] tokens) => (float[1, n, {width}] x{layers}) {{
    x0 = LayerNormalization<epsilon=1e-12>(tokens, norm_weight, norm_bias)
    {body}
}}"""
_LAYER = """
    qkv{n} = {dense}(x{n}, qkv{n}_weight, qkv{n}_scale, "", qkv{n}_bias)
    q{n}, k{n}, v{n} = Split<axis=2>(qkv{n})
    heard{n} = com.microsoft.MultiHeadAttention<num_heads={heads}>(q{n}, k{n}, v{n})
    mix{n} = {dense}(heard{n}, mix{n}_weight, mix{n}_scale, "", mix{n}_bias)
    mixed{n} = Add(mix{n}, x{n})
    y{n} = {norm}(mixed{n}, first{n}_weight, first{n}_bias)
    up{n} = {dense}(y{n}, up{n}_weight, up{n}_scale, "", up{n}_bias)
    bent{n} = com.microsoft.Gelu(up{n})
    down{n} = {dense}(bent{n}, down{n}_weight, down{n}_scale, "", down{n}_bias)
    sum{n} = Add(down{n}, y{n})
    x{next} = {norm}(sum{n}, second{n}_weight, second{n}_bias)
"""
_OPERATORS = {
    "dense": "com.microsoft.DynamicQuantizeMatMul",
    "norm": "LayerNormalization<epsilon=1e-12>",
}


def write_graph(base: Base) -> None:
    body = "".join(_LAYER.format(n=n, next=n + 1, heads=HEADS, **_OPERATORS) for n in range(LAYERS))
    model = parser.parse_model(_GRAPH.format(width=WIDTH, layers=LAYERS, body=body))
    for name, array in constants(base, {}).items():
        model.graph.initializer.add(
            name=name,
            dims=array.shape,
            data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
            data_location=TensorProto.EXTERNAL,
        ).external_data.add(key="location", value="supplied")
    GRAPH.write_bytes(model.SerializeToString())
