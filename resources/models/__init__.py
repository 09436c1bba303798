"""Model servers and the embedded labeller. Nothing here is imported until a model is configured."""
