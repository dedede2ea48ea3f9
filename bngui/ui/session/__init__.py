"""The per-window models: document, selection, lesson, query and inference. No widgets."""
