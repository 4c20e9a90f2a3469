"""Labelled tickets, and training the second opinion on them. Only `fitting` needs the `learn` extra."""
