"""Pictures and text to vectors. torch is imported only when a model first has to run."""
