"""all-MiniLM-L6-v2's sentence embeddings, for the benchmarks to judge by."""

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

NAME = "sentence-transformers/all-MiniLM-L6-v2"
MAX_TOKENS = 256  # as sentence-transformers runs it


class MiniLM:
    def __init__(self):
        self.tokenizer, self.model = AutoTokenizer.from_pretrained(NAME), AutoModel.from_pretrained(NAME).eval()
        self.known = {}

    @torch.inference_mode()
    def __call__(self, texts):
        new = sorted(set(texts) - self.known.keys(), key=lambda text: (len(text), text))
        for first in range(0, len(new), 16):
            part = new[first : first + 16]
            batch = self.tokenizer(part, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt")
            summed = (self.model(**batch)[0] * batch["attention_mask"][..., None]).sum(1)
            self.known.update(zip(part, torch.nn.functional.normalize(summed).numpy(), strict=True))
        return np.array([self.known[text] for text in texts])
