"""Pictures and text to vectors. A model's runtime is imported only when the model first has to run."""
