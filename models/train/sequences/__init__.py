"""The BiLSTM-attention model: its embeddings, its training, and the set-up of its paper."""
