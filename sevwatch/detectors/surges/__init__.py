"""Many customers writing about one thing at once.

- `feed` is what the detector may ask about tickets, and `sketches` what it makes of each.
- `usual` is the baseline, `crowds` holds the two tests against it, and `watch` follows a surge to its end.
- `label` says what a surge is about, when it is shown.

All that lasts of a surge is its `Surge`, which holds ticket ids and no words. The rest is worked out from the
feed, so a restart loses nothing, and an erasure has nothing more to reach.
"""
