"""Widgets that draw rows. They read a view, and post a message to move its cursor."""
