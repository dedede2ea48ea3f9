"""Mouse interactions. Each previews its effect during a drag, and commits it on release."""
