"""Lessons, which are Markdown files, and the grader for a learner's parser."""
