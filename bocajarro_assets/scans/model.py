"""The neural network: PP-OCRv6's small recognizer, which the RapidOCR package ships.

It is run directly, and trimmed as it is loaded. RapidOCR's own pipeline pads each phrase to 320
pixels or more, and chooses among 18,000 characters where Spanish has a hundred.
"""

import string
from functools import cache
from importlib.metadata import distribution

import numpy as np
import onnx
import onnxruntime
from onnx import numpy_helper

from bocajarro_assets.scans.ink import Pixels

STRIDE = 8
"""It gives the odds of each character, and of none, for each stride along a line."""
CHARACTERS = [
    "",
    *string.ascii_letters,
    *string.digits,
    *"áéíóúüñçÁÉÍÓÚÜÑÇàèòïäöÄÖºª°²³¿€«»“”‘’–—•·§±×!\"#$%&'()*+,-./:;<=>?@[]_",
    " ",
]
_FILE = "rapidocr/models/PP-OCRv6_rec_small.onnx"
_ROWS_IN_ONE = 16


def character_odds(line: Pixels) -> Pixels:
    """A row for each stride, and a column for each of `CHARACTERS`. The line is 32 or 48 high."""
    batch = np.repeat((1 - line.astype(np.float32) / 127.5)[None, None], 3, axis=1)
    odds: Pixels = _session(len(line)).run(None, {"x": batch})[0][0]
    return odds


@cache
def _session(height: int) -> onnxruntime.InferenceSession:
    model = onnx.load(str(distribution("rapidocr").locate_file(_FILE)))
    _set_height(model.graph, height)
    _keep_spanish(model)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Pictures are read side by side instead.
    options.enable_mem_pattern = False  # Each line has another width.
    onnxruntime.disable_telemetry_events()
    return onnxruntime.InferenceSession(
        model.SerializeToString(), options, providers=["CPUExecutionProvider"]
    )


def _set_height(graph: onnx.GraphProto, height: int) -> None:
    """The file is made for 48 pixels, but only the layer that averages the rows depends on that."""
    graph.input[0].type.tensor_type.shape.dim[2].dim_value = height
    del graph.value_info[:]
    [pooling] = (node for node in graph.node if node.op_type == "AveragePool")
    for attribute in pooling.attribute:
        if attribute.name in ("kernel_shape", "strides"):
            attribute.ints[0] = height // _ROWS_IN_ONE


def _keep_spanish(model: onnx.ModelProto) -> None:
    [listed] = (each.value for each in model.metadata_props if each.key == "character")
    known = ["", *listed.splitlines(), " "]
    columns = [known.index(character) for character in CHARACTERS]
    for weights in model.graph.initializer:
        if weights.dims[-1:] == [len(known)]:
            kept = numpy_helper.to_array(weights)[..., columns]
            weights.CopyFrom(numpy_helper.from_array(kept, weights.name))
    model.graph.output[0].type.tensor_type.shape.dim[2].dim_value = len(columns)
