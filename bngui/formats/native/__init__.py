"""The `.bngui` format."""
