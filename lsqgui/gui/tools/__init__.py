"""The tool tabs that open below the plot."""
