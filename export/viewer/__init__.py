"""The personal model as an interactive graph, served to one browser on this machine."""
