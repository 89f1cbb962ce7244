"""`sketch_semparser`: logical forms, from a sketch to its details."""
