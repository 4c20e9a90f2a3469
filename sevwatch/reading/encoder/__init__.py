"""The encoder: a small multilingual transformer that says how probable each kind of emergency is.

It is a public base model plus what this project trained on top, which is `trained.npz`. Only `supply`
touches the network. Everything else here is arithmetic, and gives the same answer for the same text.
"""

import os

# Unless this is set before it starts, ONNX Runtime keeps a device id on disk and reports to its makers.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
