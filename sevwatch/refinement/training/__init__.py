"""Labelled tickets, and training the second opinion on them. Only `training` needs the `learn` extra."""
