"""The HTTP API and the console. Thin: decisions are made elsewhere."""
