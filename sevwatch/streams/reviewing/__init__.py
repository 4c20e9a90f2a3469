"""Reviewing a deployment's tickets: what each person may see, what they are asked, and their answers."""
