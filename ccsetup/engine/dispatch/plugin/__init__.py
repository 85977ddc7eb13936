"""What only an exported plugin runs. Its root plays the part of a `.claude` folder."""
