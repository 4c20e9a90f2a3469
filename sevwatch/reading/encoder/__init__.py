"""The encoder: a small multilingual transformer that says how probable each kind of emergency is.

It is a public base model plus what this project trained on top, which is `trained.npz`. Only `supply`
touches the network. Everything else here is arithmetic, and gives the same answer for the same text.
"""
