"""The one mail reader: bytes or files in, `Message` out."""
