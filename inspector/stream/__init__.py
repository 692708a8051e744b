"""The pipeline: records in; events, blocks, timing, findings and a verdict out."""
