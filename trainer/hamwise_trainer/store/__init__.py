"""What is kept on disk: the examples, and the model derived from them."""
