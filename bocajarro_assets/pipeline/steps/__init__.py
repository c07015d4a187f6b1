"""What each step does. `pipeline/graph.py` declares them."""
