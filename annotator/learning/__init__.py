"""Fine-tuning the model on a release, comparing it with the old one, and choosing. See docs/learning.md."""
