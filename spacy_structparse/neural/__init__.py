"""Torch layers that the components share, and the one bridge from torch to Thinc."""
