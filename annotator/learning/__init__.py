"""Fine-tunes the model on a release, compares it with the old one, and switches models. See docs/learning.md."""
