"""Training the shipped encoder. `python -m training` does all of it; docs/detection.md credits the data.

It takes about an hour of one core, and it alone needs PyTorch.

1. The first pass, which ranks a message's sentences, is fitted on all training messages.
2. Low-rank changes to the base's upper eight layers are trained in rounds, until the validation source
   (the cloud storage reviews) stops improving. A last round learns from that source too.
3. The probabilities are calibrated on one row in eight of each real source, which nothing learns from.

The shipped weights were made in steps (`--start`), with messages added for the errors in between. So a
rebuild gives a similar model and not the same one: score it before you ship it.

`labels/` keeps the model-labelled public text by its hash, without the text. `written/` holds model-written
posts and tickets, for the kinds and languages that the real sources lack.
"""
