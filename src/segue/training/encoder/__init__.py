"""Fine-tunes the encoder of `accurate`, which reads across sentences."""
