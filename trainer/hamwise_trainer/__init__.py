"""Mail in, verdict out."""
