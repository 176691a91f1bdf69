"""Plain text: characters, languages, stop words, sentences and tokenizers."""
