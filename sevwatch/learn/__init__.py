"""Training the second opinion. Needs the `learn` extra; using a trained model does not."""
