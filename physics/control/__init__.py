"""Driving a robot: a mission and its rules, traction control, and the controllers."""
