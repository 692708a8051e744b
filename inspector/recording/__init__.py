"""The recording format: its records, reading and writing them, and keeping secrets out."""
