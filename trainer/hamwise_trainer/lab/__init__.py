"""The classic spam classifiers, side by side, on scikit-learn."""
